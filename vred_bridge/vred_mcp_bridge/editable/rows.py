"""What the bridge must know about a property, and about something that it can create."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..values import Json, same
from ..wire import Kind


class Property(NamedTuple):
    kind: Kind  # of the objects that selftest reads it on
    get: Callable[[Any], Any]  # gives None where the property does not apply
    set: Callable[[Any, Any], Any]
    # For selftest: given its Scratch, some (object, new value) pairs to write and put back.
    examples: Callable[[Any], list[tuple[Any, Any]]]
    same: Callable[[Any, Any], bool] = same
    label: str | None = None  # for messages, where its name will not do


class Creation(NamedTuple):
    kind: Kind
    create: Callable[[Any], Any]  # takes the spec that wire.py declares for it
    # The state that must be unchanged for it to be removed.
    get: Callable[[Any], Json]
    # Whether that state has the values of the spec. VRED may alter the name.
    matches: Callable[[Any, Json], bool]
    # It is also told how many of the groups around it are new, and go with it if they are empty.
    remove: Callable[[Any, int], Any]
    # For selftest: given its Scratch, a spec.
    example: Callable[[Any], Json]
    # The objects that would lose something if it were removed.
    users: Callable[[Any], Iterable[Any]] = lambda _: ()
    # Creating may also add a group to hold the new thing.
    count_groups: Callable[[], int] = lambda: 0


@contextmanager
def removed_on_failure(remove: Callable[[], Any]) -> Iterator[None]:
    try:
        yield
    except Exception:
        remove()
        raise
