"""vrMaterialService."""

from .. import variants
from ..model import Item, Node
from ..session import session
from ..storage import materials_of
from .enums import MaterialType
from .materials import vrdEnvironmentSwitchMaterial, vrdMaterial
from .nodes import NO_NODE, apply_material, vrdNode
from .objects import by_id, first_named, unwrap, wrap, wrap_all
from .strict import Service


def _unused() -> list[Item]:
    scene = session.scene
    used = set(materials_of([nodes[0] for nodes in scene.users().values()]))
    return [material for material in scene.materials if material not in used]


def _create(material: Item) -> vrdMaterial:
    session.scene.add_materials([material])
    return wrap(material)


class vrMaterialService(Service):
    def getAllMaterials(self) -> list[vrdMaterial]:
        return wrap_all(session.scene.materials)

    def getMaterials(self, root: vrdNode) -> list[vrdMaterial]:
        return wrap_all(materials_of(session.scene.nodes(root._item)))

    def getMaterialFromId(self, material_id: int) -> vrdMaterial:
        item = session.scene.items.get(material_id)
        return by_id(None if not item or isinstance(item, Node) or item.kind.islower() else item, vrdMaterial)

    def findMaterial(self, name: str) -> vrdMaterial:
        return first_named(session.scene.materials, name, vrdMaterial)

    def findMaterials(self, name: str) -> list[vrdMaterial]:
        return wrap_all(material for material in session.scene.materials if material.props.name == name)

    def findNodesWithMaterial(self, material: vrdMaterial) -> list[vrdNode]:
        return wrap_all(session.scene.users().get(material._item, []))

    def findUnusedMaterials(self) -> list[vrdMaterial]:
        return wrap_all(_unused())

    def findMaterialsUsedInVariants(self, root: vrdNode = NO_NODE) -> list[vrdMaterial]:
        states = (state for each in variants.all_sets() for state in each.props.members)
        switches = (
            m for state in states if state.props.target_type == "Material" for m in variants.targets(state)
        )
        return wrap_all(dict.fromkeys(m for switch in switches for m in (switch, *switch.props.members)))

    def getMaterialSelection(self) -> list[vrdMaterial]:
        return wrap_all(session.scene.material_selection)

    def setMaterialSelection(self, materials: list[vrdMaterial], scrollTo: bool = False) -> None:
        session.scene.set(session.scene, "material_selection", unwrap(materials))

    def getDefaultEnvironmentSwitchMaterial(self) -> vrdEnvironmentSwitchMaterial:
        return wrap(session.scene.environment)

    def applyMaterialToNodes(self, material: vrdMaterial, nodes: list[vrdNode]) -> None:
        for node in unwrap(nodes):
            apply_material(node, material)

    def createMaterial(self, name: str, kind: MaterialType, materialGroup: vrdNode = NO_NODE) -> vrdMaterial:
        roughness = 0.0 if kind.name.endswith("Carpaint") else 0.5
        return _create(Item(kind.name, name, color=(0.5, 0.5, 0.5), roughness=roughness))

    def mergeDuplicateMaterials(self) -> None:
        """By default, materials must agree in name too, and switches are left out."""
        scene = session.scene
        firsts: dict[str, Item] = {}
        kept: dict[Item | None, Item] = {}
        for material in scene.materials:
            values = sorted(material.props.own_values().items())
            if (first := firsts.setdefault(repr([material.kind, values]), material)) is not material:
                kept[material] = first
        for props in [node.props for node in scene.nodes() if node.props.material in kept]:
            scene.set(props, "material", kept.get(props.material, props.material))
        for props in [each.props for each in scene.materials if kept.keys() & set(each.props.members)]:
            scene.set(props, "members", tuple(kept.get(member, member) for member in props.members))
        self.deleteMaterials(wrap_all(each for each in kept if each))

    def deleteMaterials(self, materials: list[vrdMaterial], keepVariants: bool = False) -> None:
        scene = session.scene
        for material in set(unwrap(materials)).intersection(_unused()):
            scene.delete(material)
        scene.set(scene, "materials", [material for material in scene.materials if material.alive])
        for props in (material.props for material in scene.materials):
            if not all(member.alive for member in props.members):
                scene.set(props, "members", tuple(member for member in props.members if member.alive))
