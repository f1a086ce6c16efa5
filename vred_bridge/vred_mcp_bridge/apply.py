"""Applies a list of changes within one frame: all of them, or none."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .cameras import same_camera
from .creations import CREATIONS, remove
from .errors import Refusal, as_refusal
from .targets import describe, locate
from .values import Json, same
from .variant_effects import execute
from .vred import vrUndoService
from .watch import Slot, Watch, separate_visibility, write_all


def slot_of(change: Json) -> Slot:
    return Slot(change["target"]["kind"], locate(change["target"]), change["property"])


@contextmanager
def undo_step(name: str) -> Iterator[None]:
    vrUndoService.beginUndo()
    try:
        vrUndoService.beginMultiCommand(name, False)
        try:
            yield
        finally:
            # By now the edit stands, and an error would report it as not made.
            with suppress(Exception):
                vrUndoService.endMultiCommand()
    finally:
        with suppress(Exception):
            vrUndoService.endUndo()


def took(wanted: Json, found: Json) -> bool:
    """Whether a new object has the values asked for. VRED may alter its name."""
    if "camera" in wanted:
        return same_camera(wanted["camera"], found["camera"])
    if "look" in wanted:
        return all(same(value, found["look"].get(key, value)) for key, value in wanted["look"].items())
    if "states" in wanted:
        return len(wanted["states"]) == len(found["states"]) and wanted.get("group") == found["group"]
    return all(same(wanted[key], found[key]) for key in ("text", "position"))


def create(change: Json, created: list[Json]) -> Json:
    kind = change["target"]["kind"]
    groups = CREATIONS[kind].count_groups()
    item = CREATIONS[kind].create(change["after"])
    made = {"target": describe(kind, item), "owns_group": CREATIONS[kind].count_groups() > groups}
    created.append(made)
    found = CREATIONS[kind].get(item)
    if not took(change["after"], found):
        raise Refusal("VRED_ERROR", f"VRED did not take the values of the new {kind} '{item.getName()}'.")
    return made | {"after": found}


def check_removable(change: Json) -> None:
    kind, item = change["target"]["kind"], locate(change["target"])
    if not same(CREATIONS[kind].get(item), change["before"]):
        raise Refusal("CONFLICT", f"The {kind} '{item.getName()}' has been changed since it was created.")
    if CREATIONS[kind].in_use(item):
        raise Refusal("CONFLICT", f"The {kind} '{item.getName()}' is in use, so it stays.")


def roll_back(watch: Watch, created: list[Json]) -> list[str]:
    left = watch.put_back()
    for made in reversed(created):
        try:
            remove(made)
        except Exception:
            left.append(f"the new {made['target']['kind']} '{made['target']['name']}'")
    return left


def apply_changes(args: Json) -> Json:
    """Returns each change's read-back, in order, and the changes that came with them."""
    changes: list[Json] = args["changes"]
    slots = {index: slot_of(change) for index, change in enumerate(changes) if change["property"] != "exists"}
    if stale := [slot.label for index, slot in slots.items() if not slot.holds(changes[index]["before"])]:
        message = f"The {stale[0]} changed in VRED after the plan was made. Nothing was changed."
        raise Refusal("CONFLICT", message, changed=stale[:20])

    existence = {index: change for index, change in enumerate(changes) if index not in slots}
    removals = {index: change for index, change in existence.items() if change["after"] is None}
    watch = Watch()
    watch.add(slots.values())
    created: list[Json] = []
    read_back: dict[int, Any] = {}
    with undo_step(args["label"]), separate_visibility():
        try:
            write_all(
                [
                    (slot, changes[index]["after"])
                    for index, slot in slots.items()
                    if "after" in changes[index]
                ]
            )
            if "execute" in args:
                execute(args["execute"], watch)
            for index in sorted(existence.keys() - removals.keys()):
                read_back[index] = create(changes[index], created)
            read_back |= {index: {"after": slot.read()} for index, slot in slots.items()}
            side_effects = watch.changes(leave_out=slots.values())
            # Removals go last: they are the one step that cannot be rolled back.
            for change in removals.values():
                check_removable(change)
            for index, change in removals.items():
                remove(change)
                read_back[index] = {"after": None}
        except Exception as error:
            removed = [
                f"a removed {changes[index]['target']['kind']}" for index in removals if index in read_back
            ]
            raise with_outcome(error, roll_back(watch, created) + removed) from error
    return {"read_back": [read_back[index] for index in range(len(changes))], "side_effects": side_effects}


def with_outcome(error: Exception, not_restored: list[str]) -> Refusal:
    refusal = as_refusal(error)
    if not_restored:
        message = f"{refusal} This could not be put back: {', '.join(not_restored[:5])}."
        return Refusal("VRED_ERROR", message, not_restored=not_restored[:20])
    return Refusal(refusal.code, f"{str(refusal).rstrip('.')}. Nothing was changed.", **refusal.details)
