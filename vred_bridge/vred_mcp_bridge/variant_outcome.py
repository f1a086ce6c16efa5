"""Whether executing a variant set did what its states say. VRED's call reports nothing."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .errors import Refusal
from .switches import choices
from .variant_model import State

FLAGS = {"!Enable": True, "!Disable": False}


def is_unmet(value: str | None, item: Any, kind: str) -> bool:
    if (names := choices(item)) is not None:
        index = item.getChoice()
        return value in names and not (0 <= index < len(names) and names[index] == value)
    return kind == "Scenegraph" and value in FLAGS and item.getVisibilityFlag() != FLAGS[value]


def unmet(states: list[State]) -> list[str]:
    """The targets that lack their value. Those with rival states, or found with others, are not judged."""
    by_item: dict[int, list[State]] = defaultdict(list)
    for state in states:
        for item in state.items if state.type in ("Scenegraph", "Material") else []:
            by_item[item.getObjectId()].append(state)
    return [
        state.target
        for state, *rivals in by_item.values()
        if state.valid
        and len(state.items) == 1
        and all(rival.value == state.value for rival in rivals)
        and is_unmet(state.value, state.items[0], state.type)
    ]


@contextmanager
def taking_effect(name: str, states: list[State]) -> Iterator[None]:
    """A state has options that may hold it back, so only a set that brings about none of them has failed."""
    before = unmet(states)
    yield
    if before and unmet(states) == before:
        raise Refusal("VRED_ERROR", f"VRED did not apply the state of '{name}' for {before[0]}.")
