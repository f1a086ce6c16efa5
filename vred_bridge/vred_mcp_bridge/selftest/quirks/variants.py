"""How variant sets find their targets, and name their values."""

from ...vred import kernel
from ..probes import service_set
from ..scratch import Scratch
from . import probe


@probe("pin-falls-back-to-name", "Does a state that is pinned to a node without a UUID reach its namesake?")
def pin_falls_back_to_name(scratch: Scratch) -> bool:
    variant_set = service_set(scratch, "set")
    types = kernel.vrVariantTypes
    node, _ = scratch.node("namesake"), scratch.node("namesake")
    state = variant_set.node.addState(types.TargetType.Scenegraph, node, "", types.SearchMethod.Uuid)
    return len(state.getVariant().resolveTargets()) > 1


@probe("state-values-are-indexes", "Does a state pick a switch's child by something other than its name?")
def state_values_are_indexes(scratch: Scratch) -> bool:
    state = service_set(scratch, "set").add_state("Scenegraph", scratch.switch(), "!None")
    return scratch.name("second") not in state.getVariant().getAvailableStates()


@probe("rename-updates-states", "Does a state that finds a node by name follow when the node is renamed?")
def rename_updates_states(scratch: Scratch) -> bool:
    node = scratch.node("old")
    state = service_set(scratch, "set").add_state("Scenegraph", node.getName(), "!Disable", "Name")
    node.setName(scratch.name("new"))
    return bool(state.getVariant().resolveTargets())
