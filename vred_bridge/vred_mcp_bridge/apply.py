"""Applies a list of edits in order, within one frame: all of them, or none."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any, TypeVar

from .creations import CREATIONS
from .errors import Refusal, as_refusal
from .features import descendants
from .places import IdRenewed, get_place, same_world, set_place
from .renames import keeping_states, switches_with_namesakes
from .targets import describe, find_by_id, locate
from .values import Json, from_matrix, is_target, same
from .variant_effects import execute
from .vred import vrUndoService
from .watch import Slot, Watch, separate_visibility, write_all
from .wire import Applied, ApplyArgs, CreateEdit, Edit, Execution, MoveEdit, RemoveEdit, SetEdit, Target

Value = TypeVar("Value")


def slot_of(edit: SetEdit, present: set[int]) -> Slot:
    return Slot(edit["target"]["kind"], locate(edit["target"], present), edit["property"])


@contextmanager
def undo_step(name: str) -> Iterator[None]:
    vrUndoService.beginUndo()
    try:
        vrUndoService.beginMultiCommand(name, False)
        try:
            yield
        finally:
            # By now the edit is made, and an error would report it as not made.
            with suppress(Exception):
                vrUndoService.endMultiCommand()
    finally:
        with suppress(Exception):
            vrUndoService.endUndo()


def is_reference(target: Target) -> bool:
    """Whether it names what an earlier edit of the same list creates."""
    return target["id"] < 0


def with_targets(value: Any, targets: dict[int, Target]) -> Any:
    if isinstance(value, list):
        return [with_targets(item, targets) for item in value]
    if not isinstance(value, dict):
        return value
    if is_target(value):
        return targets.get(value["id"], value)
    return {key: with_targets(item, targets) for key, item in value.items()}


def check_unchanged(edits: list[Edit]) -> None:
    """The first edit of each slot must find what the plan found."""
    first: dict[tuple[str, int, str], SetEdit | MoveEdit] = {}
    for edit in edits:
        if (edit["op"] == "set" or edit["op"] == "move") and not is_reference(edit["target"]):
            first.setdefault((edit["target"]["kind"], edit["target"]["id"], edit.get("property", "")), edit)
    stale: list[str] = []
    present: set[int] = set()
    for edit in first.values():
        if edit["op"] == "set":
            if not (slot := slot_of(edit, present)).holds(edit.get("before")):
                stale.append(slot.label)
        elif (node := locate(edit["target"])).getParent().getObjectId() != edit["from"]["parent"]["id"]:
            stale.append(f"parent of {node.getUniquePath()}")
    if stale:
        message = f"The {stale[0]} changed in VRED after the plan was made. Nothing was changed."
        raise Refusal("CONFLICT", message, changed=stale[:20])


def check_removable(edit: RemoveEdit, also_removed: set[int]) -> None:
    row, item = CREATIONS[edit["creation"]], locate(edit["target"])
    label = f"The {edit['target']['kind']} '{item.getName()}'"
    if not same(row.get(item), edit.get("state")):
        raise Refusal("CONFLICT", f"{label} has been changed since it was created.")
    if users := [user.getName() for user in row.users(item) if user.getObjectId() not in also_removed]:
        raise Refusal(
            "CONFLICT", f"{label} is in use, so it stays. It holds or serves {', '.join(users[:3])}."
        )


def remove(edit: RemoveEdit) -> None:
    target = edit["target"]
    CREATIONS[edit["creation"]].remove(locate(target), int(edit.get("owns_group", 0)))
    if find_by_id(target) is not None:
        raise Refusal("VRED_ERROR", f"VRED did not remove the {target['kind']} with id {target['id']}.")


class Transaction:
    """One list of edits under way, and the way back from each step that it has taken."""

    def __init__(self) -> None:
        self.read_back: list[Json] = []
        self.side_effects: list[SetEdit] = []
        self._created: dict[int, Target] = {}
        # Each gives what it could not put back.
        self._ways_back: list[Callable[[], list[str]]] = []

    def run(self, edits: list[Edit], execution: Execution | None = None) -> None:
        """Variant sets are executed after the edits, and decide those that have no `after`."""
        fixed = [
            locate(edit["target"])
            for edit in edits
            if edit.get("keeps_world") and not is_reference(edit["target"])
        ]
        worlds = [from_matrix(node.getWorldTransform()) for node in fixed]
        runs = [(op, list(run)) for op, run in groupby(edits, lambda edit: edit["op"])]
        if execution and not (runs and runs[-1][0] == "set"):
            runs.append(("set", []))
        for number, (op, run) in enumerate(runs, 1):
            if op == "set":
                sets = [edit for edit in run if edit["op"] == "set"]
                self._set(sets, execution if number == len(runs) else None)
            else:
                self.read_back += [self._step(self._resolved(edit)) for edit in run]
        for node, world in zip(fixed, worlds, strict=True):
            if not same_world(world, from_matrix(node.getWorldTransform())):
                raise Refusal("VRED_ERROR", f"{node.getName()} would not keep its position in the world.")
        for edit in edits:
            if (world := edit.get("world")) is not None:
                node = locate(self._resolved(edit["target"]))
                if not same_world(world, from_matrix(node.getWorldTransform())):
                    message = f"VRED would not put {node.getName()} where it belongs in the world."
                    raise Refusal("VRED_ERROR", message)
        # Removals go last: they are the one step that cannot be rolled back.
        self._remove([edit for edit in edits if edit["op"] == "remove"])

    def describe_again(self, edits: list[Edit]) -> None:
        """Moves shift paths. What was created or moved is reported where it has ended up."""
        for edit, found in zip(edits, self.read_back, strict=True):
            is_placed = edit["op"] in ("create", "move") and edit["target"]["kind"] == "node"
            if is_placed and (node := find_by_id(found["target"])) is not None:
                found["target"] = describe("node", node)

    def roll_back(self) -> list[str]:
        """Returns what would not go back. One failure never stops the rest."""
        return [left for way_back in reversed(self._ways_back) for left in way_back()]

    def _on_failure(self, undo: Callable[[], Any], label: str) -> None:
        def way_back() -> list[str]:
            with suppress(Exception):
                undo()
                return []
            return [label]

        self._ways_back.append(way_back)

    def _resolved(self, value: Value) -> Value:
        """The value, with the new objects in place of references to them."""
        return with_targets(value, self._created) if self._created else value

    def _step(self, edit: Edit) -> Json:
        if edit["op"] == "create":
            return self._create(edit)
        if edit["op"] == "move":
            return self._move(edit)
        if edit["op"] != "remove":
            raise Refusal("UNSUPPORTED_OPERATION", f"The bridge has no edit '{edit['op']}'.")
        return {}

    def _set(self, planned: list[SetEdit], execution: Execution | None) -> None:
        edits = self._resolved(planned)
        present: set[int] = set()
        slots = [slot_of(edit, present) for edit in edits]
        found = [
            {"target": edit["target"], "before": slot.read()} if is_reference(plan["target"]) else {}
            for plan, edit, slot in zip(planned, edits, slots, strict=True)
        ]
        watch = Watch()
        watch.add(slots)
        self._ways_back.append(watch.put_back)
        values = [(slot, edit["after"]) for slot, edit in zip(slots, edits, strict=True) if "after" in edit]
        with keeping_states(switches_with_namesakes(values), edited=slots):
            write_all(values)
        if execution:
            execute(execution, watch)
        self.read_back += [known | {"after": slot.read()} for known, slot in zip(found, slots, strict=True)]
        self.side_effects += watch.changes(leave_out=slots)

    def _create(self, edit: CreateEdit) -> Json:
        row, spec = CREATIONS[edit["creation"]], edit.get("spec")
        kind, groups = row.kind, row.count_groups()
        item = row.create(spec)
        target = self._created[edit["target"]["id"]] = describe(kind, item)
        new_groups = max(row.count_groups() - groups, 0)

        def take_back() -> None:
            # What could not be moved out again must not go with it.
            if kind == "node" and item.getChildCount() > children:
                raise Refusal("CONFLICT", "It holds other nodes.")
            remove({"op": "remove", "target": target, "creation": edit["creation"], "owns_group": new_groups})

        children = item.getChildCount() if kind == "node" else 0
        self._on_failure(take_back, f"the new {kind} '{target['name']}'")
        state = row.get(item)
        if not row.matches(spec, state):
            raise Refusal("VRED_ERROR", f"VRED did not take the values of the new {kind} '{target['name']}'.")
        return {"target": target, "spec": spec, "owns_group": new_groups, "state": state}

    def _move(self, edit: MoveEdit) -> Json:
        node = locate(edit["target"])
        origin = get_place(node)
        if origin is None:
            raise Refusal("INVALID_ARGUMENTS", "The scene's root cannot be moved.")

        def take_back() -> None:
            try:
                if not same(get_place(node), origin):
                    set_place(node, origin)
            except Refusal:
                # With the node back, only a choice can be amiss, and the watch sees to that.
                if not same(get_place(node), origin):
                    raise

        watch = Watch()
        watch.add(
            Slot("node", parent, "chosen") for parent in (node.getParent(), locate(edit["to"]["parent"]))
        )
        watch.add([Slot("node", node, "transform")])
        self._ways_back.append(watch.put_back)
        self._on_failure(take_back, f"the place of {node.getName()}")
        try:
            set_place(node, edit["to"])
        except IdRenewed:
            del self._ways_back[-2:]
            raise
        return {"target": edit["target"], "from": origin, "to": get_place(node)}

    def _remove(self, edits: list[RemoveEdit]) -> None:
        removed = {edit["target"]["id"] for edit in edits}
        for branch in (locate(edit["target"]) for edit in edits if edit["creation"] == "branch"):
            removed.update(node.getObjectId() for node in descendants(branch, surfaces=True))
        for edit in edits:
            check_removable(edit, removed)
        for edit in edits:
            # A group takes the nodes below it along.
            if find_by_id(edit["target"]) is not None:
                remove(edit)
            self._ways_back.append(lambda kind=edit["target"]["kind"]: [f"a removed {kind}"])


def apply_changes(args: ApplyArgs) -> Applied:
    """Returns each edit's read-back, in order, and the changes that came with them."""
    check_unchanged(args["changes"])
    transaction = Transaction()
    with undo_step(args["label"]), separate_visibility():
        try:
            transaction.run(args["changes"], args.get("execute"))
            transaction.describe_again(args["changes"])
        except Exception as error:
            raise with_outcome(error, transaction.roll_back()) from error
    return {"read_back": transaction.read_back, "side_effects": transaction.side_effects}


def with_outcome(error: Exception, not_restored: list[str]) -> Refusal:
    refusal = as_refusal(error)
    if not_restored:
        message = f"{refusal} This could not be put back: {', '.join(not_restored[:5])}."
        return Refusal("VRED_ERROR", message, **refusal.details | {"not_restored": not_restored[:20]})
    if "not_restored" in refusal.details:
        return refusal
    return Refusal(refusal.code, f"{str(refusal).rstrip('.')}. Nothing was changed.", **refusal.details)
