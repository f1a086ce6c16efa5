"""What executing a variant set can touch, and what about it cannot be taken back."""

import hashlib
from collections.abc import Iterator
from typing import Any

from .errors import Refusal
from .hierarchy import without_discarded
from .targets import SCENE, locate
from .values import Json
from .variant_model import State, VariantSet
from .variant_outcome import taking_effect
from .vred import kernel, vrCameraService, vrNodeService, vrScenegraphService
from .watch import Slot, Watch
from .wire import Execution, SetEdit

RESTORABLE = {"Scenegraph", "Transform", "Light", "Material", "Annotation", "Sceneplate"}
SKIPPABLE = {"Viewpoint", "Animation"}


def with_references(variant_set: VariantSet) -> list[VariantSet]:
    found = {variant_set.getObjectId(): variant_set}
    waiting = [variant_set]
    while waiting:
        for other in waiting.pop().references():
            if found.setdefault(other.getObjectId(), other) is other:
                waiting.append(other)
    return list(found.values())


def state_slots(state: State) -> Iterator[Slot]:
    for item in state.items if state.type in RESTORABLE else []:
        if state.type == "Material":
            yield Slot("material", item, "chosen")
        elif state.type == "Annotation":
            yield Slot("annotation", item, "visible")
        elif state.type == "Sceneplate":
            yield from (Slot("sceneplate", item, name) for name in ("visible", "chosen"))
        else:
            # Only the scene-graph node of a light can be found again by its id.
            root = vrNodeService.getRootNode()
            shared = item.getSharedNodes() if state.type == "Light" and not item.hasParent(root) else []
            for node in shared or [item]:
                yield from (Slot("node", node, name) for name in ("visible", "chosen", "transform", "light"))
            if state.type == "Scenegraph":
                yield from [Slot("node", item, "isolated")] if state.isolates else []
                yield from (Slot("node", child, "visible") for child in item.getChildren())


def slots(variant_set: VariantSet) -> list[Slot]:
    states = [state for each in with_references(variant_set) for state in each.states()]
    found = [slot for state in states + variant_set.unlisted_states() for slot in state_slots(state)]
    return [slot for slot in found if slot.read() is not None] + [Slot("scene", SCENE, "clipping")]


def hazards(variant_set: VariantSet) -> Json:
    """`code` and `unlisted` run only when asked for; `certain` cannot be avoided or undone."""
    code: list[str] = []
    unlisted, certain = variant_set.unlisted_hazards()
    relative: list[str] = []
    for each in with_references(variant_set):
        name, states = each.getName(), each.states()
        runs = [f"the script of '{name}'"] if each.has_script() else []
        runs += [f"the animation '{state.target}'" for state in states if state.type == "Animation"]
        # Whether the no-scripts flag reaches a referenced set is not confirmed.
        (code if each is variant_set and each.can_skip_scripts else certain).extend(runs)
        certain += [
            f"the {state.type.lower()} '{state.target}'"
            for state in states
            if state.type not in RESTORABLE | SKIPPABLE
            or (state.type == "Material" and not all(is_switch_material(item) for item in state.items))
        ]
        # VRED does not tell what is isolated, so only a view with nothing isolated can be put back.
        certain += [
            f"the isolation of '{state.target}'"
            for state in states
            if state.isolates and (state.type != "Scenegraph" or vrScenegraphService.isIsolateViewActive())
        ]
        relative += [state.target for state in states if state.relative and state.type not in SKIPPABLE]
    return {"code": code, "unlisted": unlisted, "certain": certain, "relative": relative}


def is_switch_material(item: Any) -> bool:
    return item.isType(kernel.vrdSwitchMaterial)


def shown_nodes(variant_set: VariantSet) -> list[Any]:
    """The nodes that the set may bring into view."""
    nodes: list[Any] = []
    for state in (state for each in with_references(variant_set) for state in each.states()):
        for node in state.items if state.type == "Scenegraph" else []:
            if node.isType(kernel.vrdSwitchNode):
                children = node.getChildren()
                nodes += [child for child in children if child.getName() == state.value] or children
            elif not node.getVisibilityFlag():
                nodes.append(node)
    return without_discarded(nodes)


def describe_states(variant_set: VariantSet) -> list[Json]:
    return [
        {
            "type": state.type,
            "target": state.target,
            "value": state.value,
            "valid": state.valid,
            "ids": [item.getObjectId() for item in state.items],
        }
        for state in variant_set.states()
    ]


def definition(variant_set: VariantSet) -> str:
    """Equal while the set and those that it refers to hold the same."""
    states = [describe_states(each) for each in with_references(variant_set)]
    return hashlib.sha256(ascii(states).encode()).hexdigest()[:16]


def describe_slots(variant_set: VariantSet) -> list[SetEdit]:
    return [
        slot.edit(before=slot.read()) for slot in {slot.key: slot for slot in slots(variant_set)}.values()
    ]


def execute(order: Execution, watch: Watch, is_trial: bool = False) -> None:
    """Executes sets in turn, with all that they can touch under watch. A trial judges them itself."""
    variant_sets: list[VariantSet] = [locate(target) for target in order["sets"]]
    scripts, defaults = order.get("scripts", False), order.get("defaults", False)
    for variant_set in variant_sets:
        found = hazards(variant_set)
        risks = found["certain"] + (found["code"] if scripts or defaults else [])
        risks += found["unlisted"] if scripts else []
        if unconfirmed := [risk for risk in risks if risk not in order.get("confirmed", [])]:
            raise Refusal("CONFLICT", f"The variant set has changed, and now involves {unconfirmed[0]}.")
        watch.add(slots(variant_set))
        if defaults or any(state.value is None for state in variant_set.states()):
            # Which states it sets is not known, and one may isolate.
            watch.add([Slot("node", vrNodeService.getRootNode(), "isolated")])
    for variant_set in variant_sets:
        if defaults:
            # This call has no way to leave viewpoints out.
            watch.add(
                Slot("camera", vrCameraService.getActiveCamera(), name) for name in ("camera", "camera_look")
            )
        # Defaults cannot be read, and a script may overrule any state.
        parts = [] if is_trial or defaults or order.get("confirmed") else with_references(variant_set)
        with taking_effect(variant_set.getName(), [state for each in parts for state in each.states()]):
            variant_set.execute(scripts, defaults)
