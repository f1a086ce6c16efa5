"""Finds out what a variant set does by executing it, and puts the scene back."""

from typing import Any, cast

from .errors import Refusal
from .switches import choices
from .targets import describe, locate
from .transforms import get_poses
from .values import Json, same
from .variant_effects import execute, with_references
from .watch import Slot, Watch, separate_visibility, write_all
from .wire import Execution, TryVariantSetsArgs, TryVariantSetsResult

STATE_TYPES = {"chosen": "Scenegraph", "visible": "Scenegraph", "transform": "Transform"}


def candidates(variant_set: Any) -> list[Slot]:
    """The v1 API does not tell which of a node's values a state is for."""
    slots: list[Slot] = []
    for state in (state for each in with_references(variant_set) for state in each.states()):
        if state.type == "Material":
            slots += [Slot("material", item, "chosen") for item in state.items]
        elif state.type in STATE_TYPES.values():
            slots += [Slot("node", item, name) for item in state.items for name in STATE_TYPES]
    return [slot for slot in slots if slot.read() is not None]


def another_value(slot: Slot, value: Any) -> Any:
    if slot.name == "visible":
        return not value
    if slot.name == "transform":
        has_poses = bool(get_poses(slot.item))
        return value | {"rotation": [angle + 1 for angle in value["rotation"]]} if has_poses else None
    if slot.kind == "node":
        return "all" if value == "none" else "none"
    count = len(choices(slot.item) or [])
    return {"index": (slot.item.getChoice() + 1) % count} if count else None


def state_value(slot: Slot, value: Any) -> list[str]:
    """The values of a state that would give this. Several poses may be alike."""
    if slot.name == "visible":
        return ["!Enable" if value else "!Disable"]
    if slot.name == "chosen":
        return [f"!{value.title()}" if isinstance(value, str) else value["name"]]
    posed = {key: part for key, part in value.items() if key != "shear"}
    return [pose["name"] for pose in get_poses(slot.item) or [] if same(pose["transform"], posed)]


def outcome(order: Execution, watch: Watch) -> list[Json]:
    """A value counts as decided if the set arrives at it from two different starts."""
    slots = {slot.key: slot for target in order["sets"] for slot in candidates(locate(target))}.values()
    watch.add(slots)
    execute(order, watch, is_trial=True)
    reached = [(slot, slot.read()) for slot in slots]
    starts = [(slot, another_value(slot, value)) for slot, value in reached]
    write_all([(slot, start) for slot, start in starts if start is not None])
    execute(order, watch, is_trial=True)
    return [
        {
            "type": "Material" if slot.kind == "material" else STATE_TYPES[slot.name],
            "item": describe(slot.kind, slot.item),
            "values": state_value(slot, value),
        }
        for (slot, value), (_, start) in zip(reached, starts, strict=True)
        if start is not None and slot.holds(value)
    ]


def try_variant_sets(args: TryVariantSetsArgs) -> TryVariantSetsResult:
    """Each execution starts from the scene as it is."""
    outcomes: list[Any] = []
    with separate_visibility():
        for order in args["executions"]:
            watch = Watch()
            try:
                outcomes.append(outcome(order, watch))
            finally:
                if left := watch.put_back():
                    message = (
                        f"After trying the variant set, this could not be put back: {', '.join(left[:5])}."
                    )
                    raise Refusal("VRED_ERROR", message, not_restored=left[:20])
    return cast(TryVariantSetsResult, {"outcomes": outcomes})
