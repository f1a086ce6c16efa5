"""Whether what a variant set switches can be seen."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from . import hierarchy, materials
from .switches import choices
from .targets import type_of
from .values import Json
from .variant_effects import SKIPPABLE, is_switch_material, with_references
from .variant_model import State, VariantSet
from .variants import VARIANT_API, all_variant_sets
from .vred import kernel, vrMaterialService


class Reach:
    """Judges the scene as it is, or with `any_variant`, as any combination of its sets could make it."""

    def __init__(self, any_variant: bool) -> None:
        self.any_variant = any_variant
        self.nodes: dict[int, Any] = {}
        self.groups: dict[int, Any] = {}
        self.materials: dict[int, bool] = {}

    @cached_property
    def driven(self) -> set[tuple[int, bool]]:
        """The nodes that some set drives, each with whether it is their choice rather than their flag."""
        sets = all_variant_sets() if self.any_variant else []
        states = (state for each in sets for state in each.states() if state.type == "Scenegraph")
        return {(item.getObjectId(), picks_child(state, item)) for state in states for item in state.items}

    @cached_property
    def holders(self) -> dict[int, list[tuple[Any, int]]]:
        """The materials that each is a member of, with its index there."""
        found: dict[int, list[tuple[Any, int]]] = defaultdict(list)
        for holder in vrMaterialService.getAllMaterials():
            for index, member in enumerate(materials.members(holder)):
                found[member.getObjectId()].append((holder, index))
        return found

    def is_driven(self, node: Any) -> bool:
        return any((node.getObjectId(), by_choice) in self.driven for by_choice in (True, False))

    def is_let_through(self, node: Any, parent: Any) -> bool:
        return parent is None or hierarchy.is_chosen(node, parent) or self.is_driven(parent)

    def is_drawn(self, node: Any) -> bool:
        def step(child: Any, parent: Any, is_parent_drawn: bool | None) -> bool:
            is_on = child.getVisibilityFlag() or (child.getObjectId(), False) in self.driven
            return is_parent_drawn is not False and is_on and self.is_let_through(child, parent)

        return hierarchy.inherited(node, self.nodes, step)

    def displays_own_material(self, node: Any) -> bool:
        is_surface = hierarchy.is_geometry(node) or hierarchy.overrides_materials(node)
        return is_surface and self.is_drawn(node) and hierarchy.group_above(node, self.groups) is None

    def is_worn(self, material: Any) -> bool:
        key = material.getObjectId()
        if key not in self.materials:
            self.materials[key] = False  # Ends a cycle of switches.
            self.materials[key] = (
                material.isType(kernel.vrdEnvironmentSwitchMaterial)
                or any(
                    self.displays_own_material(node) and holds_content(node)
                    for node in vrMaterialService.findNodesWithMaterial(material)
                )
                or any(
                    (self.any_variant or not is_switch_material(holder) or holder.getChoice() == index)
                    and self.is_worn(holder)
                    for holder, index in self.holders[key]
                )
            )
        return self.materials[key]

    def shows(self, state: State, item: Any) -> bool:
        if state.type == "Material":
            return self.is_worn(item)
        if state.type not in ("Scenegraph", "Transform"):
            return True
        parent = hierarchy.parent_of(item)
        if state.type == "Transform" or picks_child(state, item) or parent is None:
            return self.is_drawn(item) and holds_content(item)
        # The state sets the node's own flag, and hiding a part shows too.
        return self.is_drawn(parent) and self.is_let_through(item, parent) and holds_content(item)

    def unseen(self, variant_set: VariantSet) -> Json:
        """The targets whose switching cannot be seen, and whether the set has no others."""
        sets = with_references(variant_set)
        states = [state for each in sets for state in each.states() if state.type not in SKIPPABLE]
        is_seen = [state.valid and any(self.shows(state, item) for item in state.items) for state in states]
        targets = [
            state.target for state, seen in zip(states, is_seen, strict=True) if state.valid and not seen
        ]
        return {
            "targets": list(dict.fromkeys(targets)),
            "all": bool(states) and not any(is_seen),
            # The v1 API does not list every state.
            "is_empty": not states and VARIANT_API == "v2",
        }


def picks_child(state: State, node: Any) -> bool:
    """The v1 API does not tell a state's value, and for a switch it is nearly always a child."""
    names = choices(node)
    return names is not None and (state.value is None or state.value in names)


def holds_content(root: Any) -> bool:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if hierarchy.is_geometry(node) or type_of(node) in ("Camera", "Environment"):
            return True
        if node.isType(kernel.vrdBaseLightNode):
            return True
        waiting += node.getChildren()
    return False
