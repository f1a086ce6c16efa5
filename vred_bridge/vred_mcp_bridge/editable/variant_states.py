"""The states of a variant set as one value. Only vrVariantService can read and remove them."""

from difflib import SequenceMatcher
from typing import Any

from ..errors import Refusal
from ..targets import describe, locate
from ..values import Json, Part, read_parts, same, write_parts
from ..variant_model import State
from ..variants import VARIANT_API
from ..vred import vrVariantService
from ..wire import Kind, Target

KINDS: dict[str, Kind] = {
    "Scenegraph": "node",
    "Transform": "node",
    "Material": "material",
    "Viewpoint": "viewpoint",
}
DETAILS = {
    "options": Part("getOptions", "setOptions"),
    "exclude": Part("getExclude", "setExclude"),
    "sequence": Part("getSequenceIndex", "setSequenceIndex"),
}
# The other methods take an expression, which VRED might evaluate.
WRITABLE_SEARCHES = ("Name", "Tag", "Uuid")


def pinned_item(state: State) -> Target | None:
    is_one = state.is_pinned and len(state.items) == 1 and state.type in KINDS
    return describe(KINDS[state.type], state.items[0]) if is_one else None


def get_states(variant_set: Any) -> list[Json] | None:
    if VARIANT_API == "v1":
        return None
    found: list[Json] = []
    for state, handle in zip(variant_set.states(), variant_set.node.getStates(), strict=True):
        search = {"method": handle.getVariant().getSearchMethod().name, "text": state.target}
        target = {"item": item} if (item := pinned_item(state)) else {"search": search}
        found.append(
            {"type": state.type, **target, "value": state.value, "details": read_parts(handle, DETAILS)}
        )
    return found


def same_states(a: list[Json] | None, b: list[Json] | None) -> bool:
    """A state that is only planned has no details yet."""

    def agree(one: Json, other: Json) -> bool:
        keys = (one.keys() | other.keys()) - {"details"} | (one.keys() & other.keys())
        return all(same(one.get(key), other.get(key)) for key in keys)

    return a == b if a is None or b is None else len(a) == len(b) and all(map(agree, a, b))


def identity(state: Json) -> tuple[str, Any]:
    if "item" in state:
        return state["type"], state["item"]["id"]
    if "search" not in state:
        raise Refusal("CONFLICT", "The target of one of the set's states is no longer in the scene.")
    return state["type"], (state["search"]["method"], state["search"]["text"])


def add_state(variant_set: Any, state: Json, index: int) -> None:
    if "item" in state:
        variant_set.add_state(state["type"], locate(state["item"]), state["value"], "Uuid", index)
    else:
        search = state["search"]
        variant_set.add_state(state["type"], search["text"], state["value"], search["method"], index)


def set_states(variant_set: Any, wanted: list[Json]) -> None:
    """States that keep their target stay the same objects, with all that VRED does not show of them."""
    node, present = variant_set.node, get_states(variant_set) or []
    handles = node.getStates()
    matcher = SequenceMatcher(None, [*map(identity, present)], [*map(identity, wanted)], autojunk=False)
    spans = [span for tag, *span in matcher.get_opcodes() if tag != "equal"]
    for start, end, first, last in spans:
        for state in present[start:end] + wanted[first:last]:
            if "search" in state and state["search"]["method"] not in WRITABLE_SEARCHES:
                message = "A state that is a search can be edited only in VRED."
                raise Refusal("UNSUPPORTED_OPERATION", message, feature="search-states")
    for start, end, first, last in reversed(spans):
        for offset, state in enumerate(wanted[first:last]):
            add_state(variant_set, state, end + offset)
        if end > start:
            vrVariantService.removeStates(handles[start:end])
    now = get_states(variant_set) or []
    if [*map(identity, now)] != [*map(identity, wanted)]:
        return  # The read-back reports it.
    for handle, old, state in zip(node.getStates(), now, wanted, strict=True):
        if old["value"] != state["value"]:
            variant_set.set_value(handle, state["value"])
        if "details" in state:
            write_parts(handle, DETAILS, state["details"])
