"""Variant sets through the v1 modules, which know sets and their targets by name only."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from .errors import Refusal
from .features import find_nodes
from .variant_model import State, VariantSet
from .vred import (
    vrAnnotationService,
    vrLightService,
    vrMaterialPtr,
    vrMaterialService,
    vrNodePtr,
    vrNodeService,
    vrSceneplateService,
    vrVariants,
    vrVariantSets,
)

TEMPORARY_GROUP = "vred-mcp ungrouping"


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
        for node in find_nodes(sorted(names), vrNodeService.getRootNode(), match_case=True) if names else []:
            by_name[node.getName()].append(node)
        return by_name

    @cached_property
    def scripts(self) -> dict[str, str]:
        scripts = {name: script_of(name) for name in vrVariantSets.getVariantSets()}
        return {name: script for name, script in scripts.items() if script.strip()}

    @cached_property
    def unstoppable(self) -> dict[str, str]:
        """What cannot be held back if a set is reached through a reference."""
        counts = Counter(vrVariantSets.getVariantSets())
        animated = {
            name: f"the animations of '{name}'" for name in counts if vrVariantSets.getVariantAnimations(name)
        }
        # Only the first set of a name can be read.
        return animated | {name: f"any script of a second '{name}'" for name in counts if counts[name] > 1}

    def states(self, node_names: list[str], material_names: list[str]) -> list[State]:
        found = [("Scenegraph", name, self.nodes[name]) for name in dict.fromkeys(node_names)]
        found += [("Material", name, vrMaterialService.findMaterials(name)) for name in material_names]
        return [State(kind, name, None, items, valid=bool(items)) for kind, name, items in found]


def script_of(name: str) -> str:
    return vrVariantSets.getVariantSet(name).getScript()


def set_script(name: str, script: str) -> bool:
    """Whether addScript replaces a script or adds to it is not confirmed, so the result is read back."""
    for _ in range(3):
        with suppress(Exception):
            if script_of(name).strip() != script.strip():
                vrVariantSets.getVariantSet(name).addScript(script)
            if script_of(name).strip() == script.strip():
                return True
    return False


@contextmanager
def scripts_held_back(scripts: dict[str, str]) -> Iterator[None]:
    """Empties the scripts of sets for the length of one call."""
    emptied: list[str] = []
    try:
        for name in scripts:
            emptied.append(name)
            if not set_script(name, ""):
                raise Refusal(
                    "CONFLICT",
                    f"The set may refer to '{name}', whose script this VRED would not hold back. "
                    "Pass run_scripts: true to be asked whether it may run.",
                )
        yield
    finally:
        lost = {name: scripts[name] for name in emptied if not set_script(name, scripts[name])}
        if lost:
            message = (
                f"VRED would not take back the script of '{next(iter(lost))}'. Paste it in from `scripts`."
            )
            raise Refusal(
                "VRED_ERROR", message, scripts=lost, not_restored=[f"the script of '{name}'" for name in lost]
            )


def if_referred_to(hazard: str) -> str:
    return f"{hazard} (if the set refers to that one, which this VRED does not tell)"


# A renamed set swaps ids with its new name, so that the journal still finds it.
renamed_ids: dict[str, int] = {}
new_names: dict[int, str] = {}


def id_of(name: str) -> int:
    return renamed_ids.get(name) or zlib.crc32(name.encode("utf-8", "surrogatepass"))


class NamedSet:
    can_skip_scripts = False

    def __init__(self, name: str, library: Library) -> None:
        self.id, self.listed_as = id_of(name), name
        self.library = library

    @property
    def name(self) -> str:
        return new_names.get(self.id, self.listed_as)

    def getObjectId(self) -> int:
        return self.id

    def getName(self) -> str:
        return self.name

    def setName(self, name: str) -> None:
        if name in vrVariantSets.getVariantSets():
            raise Refusal("CONFLICT", f"A variant set named '{name}' already exists.")
        vrVariantSets.getVariantSet(self.name).setName(name)
        if name in vrVariantSets.getVariantSets():
            swapped = {name: self.id, self.name: id_of(name)}
            renamed_ids.update(swapped)
            new_names.update({set_id: each for each, set_id in swapped.items()})

    def group(self) -> str | None:
        return self.library.groups.get(self.name)

    def index(self) -> int:
        """The order of sets cannot be set, so it is not read."""
        return -1

    def move(self, group: str | None, index: int, kept_groups: list[str] | None) -> None:
        left = Library().groups.get(self.name)
        if group == left:
            return
        try:
            # The only way out of all groups is to be in one that is deleted.
            move_to_group(self.name, group or TEMPORARY_GROUP)
        finally:
            if group is None:
                vrVariantSets.deleteVariantSetGroup(TEMPORARY_GROUP)
        if left and kept_groups is not None and left not in kept_groups + group_paths():
            vrVariantSets.deleteVariantSetGroup(left)

    def has_script(self) -> bool:
        return self.name in self.library.scripts

    def states(self) -> list[State]:
        nodes = vrVariantSets.getNodeVariants(self.name)
        nodes += vrVariantSets.getVariantSet(self.name).getTargetNodeNames()
        return [
            *self.library.states(nodes, vrVariantSets.getMaterialVariants(self.name)),
            *(State("Animation", name, None, []) for name in vrVariantSets.getVariantAnimations(self.name)),
            *(State("Viewpoint", name, None, []) for name in vrVariantSets.getVariantViewPoints(self.name)),
        ]

    def other_scripts(self) -> dict[str, str]:
        return {name: script for name, script in self.library.scripts.items() if name != self.name}

    def unlisted_hazards(self) -> tuple[list[str], list[str]]:
        return (
            [if_referred_to(f"the script of '{name}'") for name in self.other_scripts()],
            [if_referred_to(what) for name, what in self.library.unstoppable.items() if name != self.name],
        )

    def unlisted_states(self) -> list[State]:
        # No call tells whether any set has a state for these.
        unreadable = {
            "Light": vrLightService.getAllLights(True),
            "Annotation": vrAnnotationService.getAnnotations(),
            "Sceneplate": vrSceneplateService.getAllNodes(),
        }
        states = self.library.states(list(self.library.nodes), vrVariantSets.getMaterialVariants())
        return states + [State(kind, "", None, items) for kind, items in unreadable.items()]

    def references(self) -> list["NamedSet"]:
        return []

    def execute(self, scripts: bool, defaults: bool = False) -> None:
        with scripts_held_back({} if scripts else self.other_scripts()):
            if defaults:
                vrVariantSets.selectVariantSetDefault(self.name)
            else:
                vrVariants.selectVariantSet(self.name, True)

    def delete(self, empty_groups: int) -> None:
        group = Library().groups.get(self.name)
        vrVariantSets.deleteVariantSet(self.name)
        if empty_groups and group and group not in Library().groups.values():
            vrVariantSets.deleteVariantSetGroup(group)


def all_variant_sets() -> list[VariantSet]:
    library = Library()
    return [NamedSet(name, library) for name in vrVariantSets.getVariantSets()]


def group_paths() -> list[str]:
    return sorted(set(Library().groups.values()))


def move_to_group(name: str, group: str) -> None:
    """Empty groups are not listed, so only a move tells whether the group is there."""
    with suppress(Exception):
        vrVariantSets.moveVariantSetToGroup(name, group)
    if group in group_paths():
        if Library().groups.get(name) != group:
            raise Refusal("VRED_ERROR", f"VRED did not move '{name}' to the variant group '{group}'.")
        return
    vrVariantSets.createVariantSetGroup(group)
    try:
        vrVariantSets.moveVariantSetToGroup(name, group)
    finally:
        if group not in group_paths():
            vrVariantSets.deleteVariantSetGroup(group)


def create_variant_set(name: str, group: str | None, states: list[tuple[str, Any, str]]) -> VariantSet:
    created = vrVariantSets.createVariantSet(name)
    variant_set = NamedSet(created.getName(), Library())
    try:
        for target_type, item, value in states:
            if target_type == "Material":
                # source: Vperezmunoz/Vred skills/vred-python-api/data/19.2/blocks/vrMaterialPtr.txt
                created.addMaterial(vrMaterialPtr.toMaterial(item.getObjectId()), value)
            elif target_type == "Viewpoint":
                created.addView(item.getName())
            elif target_type == "Transform":
                created.addTransform(vrNodePtr.toNode(item.getObjectId()), value)
            else:
                created.addGeometry(vrNodePtr.toNode(item.getObjectId()), value)
        if group:
            move_to_group(variant_set.name, group)
    except Exception:
        variant_set.delete(0)
        raise
    return variant_set
