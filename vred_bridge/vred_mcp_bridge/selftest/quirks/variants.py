"""How variant sets find their targets."""

from typing import Any

from ...variants import VARIANT_API, create_variant_set
from ...vred import kernel
from ..outcome import NotRun
from ..scratch import Scratch
from . import probe


@probe("pin-falls-back-to-name", "Does a state that is pinned to a node without a UUID reach its namesake?")
def pin_falls_back_to_name(scratch: Scratch) -> bool:
    if VARIANT_API == "v1":
        raise NotRun("this VRED has no vrVariantService")
    node, _ = scratch.node("namesake"), scratch.node("namesake")
    variant_set: Any = create_variant_set(scratch.name("set"), None, [])
    types = kernel.vrVariantTypes
    state = variant_set.node.addState(types.TargetType.Scenegraph, node, "", types.SearchMethod.Uuid)
    return len(state.getVariant().resolveTargets()) > 1
