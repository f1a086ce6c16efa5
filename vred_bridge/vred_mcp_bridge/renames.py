"""VRED may take the states that choose a switch's child along to its new name, and a namesake's with them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from .editable.variants import sets_with_state_of
from .errors import Refusal
from .switches import get_choice
from .watch import Slot, Watch


@contextmanager
def keeping_states(parents: Iterable[Any], edited: Iterable[Slot] = ()) -> Iterator[None]:
    """Leaves the states of those parents that are switches as they were, but for the `edited` ones."""
    sets = [
        each for parent in parents if get_choice(parent) is not None for each in sets_with_state_of(parent)
    ]
    slots = [Slot("variant_set", each, "variant_states") for each in sets]
    known, watch = {slot.key for slot in edited} if slots else set(), Watch()
    watch.add(slot for slot in slots if slot.key not in known)
    try:
        yield
    finally:
        left = watch.put_back()
    if left:
        raise Refusal("VRED_ERROR", f"Renaming changed the {left[0]}.", not_restored=left)


def switches_with_namesakes(values: list[tuple[Slot, Any]]) -> list[Any]:
    """Those of which a child leaves or takes a name that another child has or takes."""
    switches: dict[int, tuple[Any, Counter[str], set[str]]] = {}
    for slot, name in values:
        if (slot.kind, slot.name) == ("node", "name") and get_choice(
            parent := slot.item.getParent()
        ) is not None:
            if (key := parent.getObjectId()) not in switches:
                switches[key] = parent, Counter(child.getName() for child in parent.getChildren()), set()
            _, counts, involved = switches[key]
            counts[name] += 1
            involved.update((name, slot.item.getName()))
    return [switch for switch, counts, involved in switches.values() if any(counts[n] > 1 for n in involved)]
