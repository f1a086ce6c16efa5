"""How variant sets find their targets."""

from ...variants import VARIANT_API, create_variant_set
from ..outcome import NotRun
from ..scratch import Scratch
from . import probe


@probe("pin-falls-back-to-name", "Does a state that is pinned to a new node reach its namesake too?")
def pin_falls_back_to_name(scratch: Scratch) -> bool:
    if VARIANT_API == "v1":
        raise NotRun("this VRED has no vrVariantService")
    node, _ = scratch.node("namesake"), scratch.node("namesake")
    (state,) = create_variant_set(scratch.name("set"), None, [("Scenegraph", node, "!Disable")]).states()
    return len(state.items) > 1
