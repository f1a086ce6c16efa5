"""Remembers values before a job writes, to report what changed or to put it all back."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, cast

from .assignments import set_nested_materials
from .errors import Refusal
from .hierarchy import twins
from .properties import PROPERTIES
from .targets import describe
from .vred import vrScenegraphService
from .wire import Kind, SetEdit


class Slot(NamedTuple):
    """One property of one object."""

    kind: Kind
    item: Any
    name: str

    @property
    def key(self) -> tuple[str, int, str]:
        return self.kind, 0 if self.kind == "scene" else self.item.getObjectId(), self.name

    @property
    def label(self) -> str:
        name = PROPERTIES[self.name].label or self.name
        return f"{name} of {describe(self.kind, self.item)['path'] or 'the scene'}"

    def edit(self, **values: Any) -> SetEdit:
        """Code that handles every property alike cannot tie the values' type to the property's name."""
        target = describe(self.kind, self.item)
        return cast(SetEdit, {"op": "set", "target": target, "property": self.name, **values})

    def read(self) -> Any:
        return PROPERTIES[self.name].get(self.item)

    def write(self, value: Any) -> None:
        if self.read() != value:
            PROPERTIES[self.name].set(self.item, value)

    def holds(self, value: Any) -> bool:
        return PROPERTIES[self.name].same(self.read(), value)


def write_nested_materials(values: list[tuple[Slot, Any]]) -> None:
    set_nested_materials([(slot.item, value) for slot, value in values if slot.name == "material"])


def write_all(values: list[tuple[Slot, Any]]) -> None:
    """Writes and reads back. The second pass mends what one write spilled onto another's target."""
    write_nested_materials(values)
    wrong = values
    for _ in range(2):
        for slot, value in wrong:
            slot.write(value)
        wrong = [(slot, value) for slot, value in values if not slot.holds(value)]
    if wrong:
        raise Refusal("VRED_ERROR", f"VRED did not take the new {wrong[0][0].label}.")


class Watch:
    def __init__(self) -> None:
        self.before: dict[tuple[str, int, str], tuple[Slot, Any]] = {}

    def add(self, slots: Iterable[Slot]) -> None:
        for slot in slots:
            if self._remember(slot) and slot.kind == "node":
                for node in twins(slot.item):
                    self._remember(slot._replace(item=node))

    def _remember(self, slot: Slot) -> bool:
        key = slot.key
        if key in self.before:
            return False
        self.before[key] = slot, slot.read()
        return True

    def changes(self, leave_out: Iterable[Slot]) -> list[SetEdit]:
        known = {slot.key for slot in leave_out}
        return [
            slot.edit(before=old, after=slot.read())
            for key, (slot, old) in self.before.items()
            if key not in known and not slot.holds(old)
        ]

    def put_back(self) -> list[str]:
        """Returns what would not go back. One failure never stops the rest."""
        wrong = values = list(self.before.values())
        with suppress(Exception):
            write_nested_materials(values)
        for _ in range(3):
            for slot, value in wrong:
                with suppress(Exception):
                    slot.write(value)
            wrong = [(slot, value) for slot, value in values if not surely_holds(slot, value)]
            if not wrong:
                break
        return [slot.label for slot, _ in wrong]


def surely_holds(slot: Slot, value: Any) -> bool:
    with suppress(Exception):
        return slot.holds(value)
    return False


@contextmanager
def separate_visibility() -> Iterator[None]:
    """Hiding one clone must not hide its twins, whatever the artist's preference."""
    synchronised = vrScenegraphService.getSyncShowHide()
    if synchronised:
        # source: Vperezmunoz/Vred skills/vred-python-api/data/19.2/blocks/vrScenegraphService.txt
        vrScenegraphService.setSyncShowHide(False)
    try:
        yield
    finally:
        if synchronised:
            vrScenegraphService.setSyncShowHide(True)
