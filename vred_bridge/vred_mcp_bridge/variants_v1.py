"""Variant sets through the v1 modules, which know sets and their targets by name only."""

import zlib
from collections import defaultdict
from functools import cached_property
from typing import Any

from .variant_model import State, VariantSet
from .vred import vrMaterialPtr, vrMaterialService, vrNodePtr, vrNodeService, vrVariants, vrVariantSets


class Library:
    """Look-ups that the sets of one request share, since each searches the whole scene."""

    @cached_property
    def groups(self) -> dict[str, str]:
        grouped = vrVariantSets.getGroupedVariantSets()
        return {name: group for group, names in grouped.items() if group != "nogroup" for name in names}

    @cached_property
    def nodes(self) -> dict[str, list[Any]]:
        names = set(vrVariantSets.getNodeVariants())
        for name in vrVariantSets.getVariantSets():
            names.update(vrVariantSets.getVariantSet(name).getTargetNodeNames())
        by_name: dict[str, list[Any]] = defaultdict(list)
        for node in vrNodeService.findNodes(sorted(names)) if names else []:
            by_name[node.getName()].append(node)
        return by_name

    def states(self, node_names: list[str], material_names: list[str]) -> list[State]:
        found = [("Scenegraph", name, self.nodes[name]) for name in dict.fromkeys(node_names)]
        found += [("Material", name, vrMaterialService.findMaterials(name)) for name in material_names]
        return [State(kind, name, None, items, valid=bool(items)) for kind, name, items in found]


class NamedSet:
    can_skip_scripts = False

    def __init__(self, name: str, library: Library) -> None:
        self.name = name
        self.library = library

    def getObjectId(self) -> int:
        return zlib.crc32(self.name.encode("utf-8", "surrogatepass"))

    def getName(self) -> str:
        return self.name

    def group(self) -> str | None:
        return self.library.groups.get(self.name)

    def has_script(self) -> bool:
        return bool(vrVariantSets.getVariantSet(self.name).getScript().strip())

    def states(self) -> list[State]:
        nodes = vrVariantSets.getNodeVariants(self.name)
        nodes += vrVariantSets.getVariantSet(self.name).getTargetNodeNames()
        return [
            *self.library.states(nodes, vrVariantSets.getMaterialVariants(self.name)),
            *(State("Animation", name, None, []) for name in vrVariantSets.getVariantAnimations(self.name)),
            *(State("Viewpoint", name, None, []) for name in vrVariantSets.getVariantViewPoints(self.name)),
        ]

    def unlisted_states(self) -> list[State]:
        return self.library.states(list(self.library.nodes), vrVariantSets.getMaterialVariants())

    def references(self) -> list["NamedSet"]:
        return []

    def execute(self, scripts: bool) -> None:
        vrVariants.selectVariantSet(self.name, True)

    def delete(self, with_empty_group: bool) -> None:
        group = Library().groups.get(self.name)
        vrVariantSets.deleteVariantSet(self.name)
        if with_empty_group and group and group not in Library().groups.values():
            vrVariantSets.deleteVariantSetGroup(group)


def all_variant_sets() -> list[VariantSet]:
    library = Library()
    return [NamedSet(name, library) for name in vrVariantSets.getVariantSets()]


def count_variant_groups() -> int:
    return len(set(Library().groups.values()))


def create_variant_set(name: str, group: str | None, states: list[tuple[str, Any, str]]) -> VariantSet:
    created = vrVariantSets.createVariantSet(name)
    variant_set = NamedSet(created.getName(), Library())
    try:
        for target_type, item, value in states:
            if target_type == "Material":
                # source: Vperezmunoz/Vred skills/vred-python-api/data/19.2/blocks/vrMaterialPtr.txt
                created.addMaterial(vrMaterialPtr.toMaterial(item.getObjectId()), value)
            else:
                created.addGeometry(vrNodePtr.toNode(item.getObjectId()), value)
        if group:
            if group not in Library().groups.values():
                vrVariantSets.createVariantSetGroup(group)
            vrVariantSets.moveVariantSetToGroup(variant_set.name, group)
    except Exception:
        variant_set.delete(with_empty_group=False)
        raise
    return variant_set
