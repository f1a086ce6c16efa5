"""The v1 variant modules, over the same sets as vrVariantService. Here a script always runs."""

from .. import variants
from ..model import SWITCH_KINDS, Item, Node, new_state
from ..quirks import Quirk
from ..session import session
from .objects import NULL
from .strict import Module
from .v1 import Pointer

SCRIPTS_APPEND = Quirk("add-script-appends")


def _find(name: str, kind: str = "set") -> Node | None:
    return next((n for n in session.scene.set_root.walk() if n.kind == kind and n.props.name == name), None)


def _target_names(name: str | None, *kinds: str) -> list[str]:
    sets = variants.all_sets() if name is None else filter(None, [_find(name)])
    states = (state.props for each in sets for state in each.props.members)
    return list(dict.fromkeys(state.name for state in states if state.target_type in kinds))


def _targets(kind: str, name: str) -> list[Item]:
    return variants.targets(new_state(kind, name, ""))


def _current(kind: str, name: str) -> str:
    return next((variants.current(kind, target) for target in _targets(kind, name)), "")


class VariantSet(Module):
    def __init__(self, node: Node = NULL) -> None:
        self._node = node

    def _set(self, key: str, value: object) -> None:
        if self._node.alive:
            session.scene.set(self._node.props, key, value)

    def _add(self, kind: str, target: str, state: str) -> None:
        self._set("members", (*self._node.props.members, new_state(kind, target, state)))

    def getName(self) -> str:
        return self._node.props.name

    def setName(self, name: str) -> None:
        self._set("name", name)

    def getScript(self) -> str:
        return self._node.props.script

    def addScript(self, script: str) -> None:
        self._set("script", f"{self._node.props.script}\n{script}".strip() if SCRIPTS_APPEND else script)

    def getTargetNodeNames(self) -> list[str]:
        return _target_names(self._node.props.name, "Scenegraph", "Transform", "Light")

    def addGeometry(self, node: Pointer, state: str) -> None:
        self._add("Scenegraph", node._item.props.name, state)

    def addMaterial(self, material: Pointer, state: str) -> None:
        self._add("Material", material._item.props.name, state)

    def addTransform(self, node: Pointer, state: str) -> None:
        self._add("Transform", node._item.props.name, state)

    def addView(self, viewpoint: str) -> None:
        self._add("Viewpoint", viewpoint, "!Fly")


class vrVariantSets(Module):
    def getVariantSets(self) -> list[str]:
        return [each.props.name for each in variants.all_sets()]

    def getVariantSet(self, name: str) -> VariantSet:
        return VariantSet(_find(name) or NULL)

    def getGroupedVariantSets(self, skipHidden: bool = False) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for each in variants.all_sets():
            group = each.parent.props.name if each.parent and each.parent.kind == "set_group" else "nogroup"
            groups.setdefault(group, []).append(each.props.name)
        return groups

    def getNodeVariants(self, name: str | None = None) -> list[str]:
        return _target_names(name, "Scenegraph")

    def getMaterialVariants(self, name: str | None = None) -> list[str]:
        if name is None:
            return [each.props.name for each in session.scene.materials if each.kind in SWITCH_KINDS]
        return _target_names(name, "Material")

    def getVariantViewPoints(self, name: str) -> list[str]:
        return _target_names(name, "Viewpoint")

    def getVariantAnimations(self, name: str) -> list[str]:
        return _target_names(name, "Animation")

    def getNodeVariantCurrent(self, name: str) -> str:
        return _current("Scenegraph", name)

    def getMaterialVariantCurrent(self, name: str) -> str:
        return _current("Material", name)

    def createVariantSet(self, name: str) -> VariantSet:
        return VariantSet(session.scene.attach(session.scene.set_root, Node("set", name)))

    def createVariantSetGroup(self, name: str) -> None:
        session.scene.attach(session.scene.set_root, Node("set_group", name))

    def moveVariantSetToGroup(self, set_name: str, group_name: str) -> None:
        if (node := _find(set_name)) and (group := _find(group_name, "set_group")):
            session.scene.attach(group, node)

    def deleteVariantSetGroup(self, name: str) -> None:
        if group := _find(name, "set_group"):
            for member in group.children:
                session.scene.attach(session.scene.set_root, member)
            variants.delete([group])

    def selectVariantSetDefault(self, name: str) -> None:
        """A simulated variant's default is its first state."""
        for state in (_find(name) or NULL).props.members:
            kind = state.props.target_type
            for target in variants.targets(state) if kind not in ("Viewpoint", "Animation") else []:
                for default in variants.available(kind, target)[:1]:
                    variants.apply(kind, target, default)

    def deleteVariantSet(self, name: str) -> None:
        if node := _find(name):
            variants.delete([node])


class vrVariants(Module):
    def selectVariantSet(self, name: str, exclude_viewpoint: bool = False) -> None:
        if node := _find(name):
            variants.execute(node, viewpoints=not exclude_viewpoint, scripts=True)
