"""Sets the scene up for a picture or a read, and puts it back within the same frame."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from .animation import go_to_frame
from .apply import Transaction, slot_of, with_outcome
from .cameras import get_pose
from .errors import Refusal
from .features import descendants
from .targets import SCENE, describe, locate
from .values import Json, same
from .variant_effects import execute
from .vred import vrCameraService, vrNodeService, vrUndoService
from .watch import Slot, Watch, separate_visibility, write_all
from .wire import CreateEdit, SetEdit

SAME_EYE_MM = 1
BORROWED_CAMERA = "vred-mcp picture"


class Setup(Transaction):
    """What it creates has a new id each time, so the server knows it by its reference alone.

    The nodes inside a new node have the references that follow, which the server leaves free.
    """

    def _create(self, edit: CreateEdit) -> Json:
        made = super()._create(edit)
        if made["target"]["kind"] == "node":
            inside = descendants(locate(made["target"]), include_self=False)
            for offset, node in enumerate(inside, 1):
                self._created[edit["target"]["id"] - offset] = describe("node", node)
        return made

    def with_objects(self, value: Any) -> Any:
        return self._resolved(value)

    def with_references(self, value: Any) -> Any:
        references = {target["id"]: reference for reference, target in self._created.items()}

        def replaced(item: Any, key: str = "") -> Any:
            if isinstance(item, dict):
                return {name: replaced(part, name) for name, part in item.items()}
            if isinstance(item, list):
                return [replaced(part) for part in item]
            return references.get(item, item) if key in ("id", "parent", "under") else item

        return replaced(value) if references else value


class Stage(NamedTuple):
    setup: Setup
    changes: list[SetEdit]  # what the variant sets changed, with `report_changes`


@contextmanager
def outside_undo_stack() -> Iterator[None]:
    vrUndoService.beginBlockUndo()
    try:
        yield
    finally:
        vrUndoService.endBlockUndo()


def aim(view: Any, watch: Watch, borrowed: list[Any]) -> None:
    active = Slot("scene", SCENE, "active_camera")
    watch.add([active, Slot("camera", vrCameraService.getActiveCamera(), "camera")])
    if "viewpoint" in view:
        # A viewpoint overwrites about a hundred camera values, some of which have no setter.
        # It gets a camera of its own, so that the artist's keeps them all.
        borrowed.append(vrCameraService.createCamera(BORROWED_CAMERA))
        borrowed[0].activate()
        viewpoint, start = locate(view["viewpoint"]), get_pose(borrowed[0])
        viewpoint.activate(True)
        if same(get_pose(borrowed[0]), start) and math.dist(start[0], get_pose(viewpoint)[0]) > SAME_EYE_MM:
            raise Refusal("VRED_ERROR", f"VRED did not go to the viewpoint '{viewpoint.getName()}'.")
    if "camera" in view:
        write_all([(active, view["camera"])])
    for key, name in (("pose", "camera"), ("look", "camera_look")):
        if key in view:
            slot = Slot("camera", vrCameraService.getActiveCamera(), name)
            watch.add([slot])
            write_all([(slot, view[key])])


def give_back(borrowed: list[Any]) -> list[str]:
    if not borrowed:
        return []
    with suppress(Exception):
        vrNodeService.removeNodes(borrowed)
    return [f"the camera '{BORROWED_CAMERA}', which can be deleted"] if borrowed[0].isValid() else []


def set_up(args: Mapping[str, Any], ways_back: list[Callable[[], list[str]]], undo: ExitStack) -> Stage:
    """In order: variant sets, the setup's steps, isolation, the view, and a clip's frame."""
    sets, setup, rest = Watch(), Setup(), Watch()
    borrowed: list[Any] = []
    ways_back += [sets.put_back, setup.roll_back, lambda: give_back(borrowed), rest.put_back]
    if "execute" in args:
        execute(args["execute"], sets)
    changes = sets.changes(leave_out=[]) if args.get("report_changes") else []
    for step in args.get("setup", []):
        if any(edit["op"] == "remove" for edit in step["changes"]):
            raise Refusal("INVALID_ARGUMENTS", "A setup cannot remove anything: that cannot be put back.")
        setup.run(step["changes"], step.get("execute"))
    present: set[int] = set()
    values = [(slot_of(edit, present), edit["after"]) for edit in setup.with_objects(args.get("changes", []))]
    rest.add(slot for slot, _ in values)
    write_all(values)
    if "view" in args:
        aim(setup.with_objects(args["view"]), rest, borrowed)
    if "animation" in args:
        go_to_frame(args["animation"], rest, undo)
    return Stage(setup, changes)


@contextmanager
def staged(args: Mapping[str, Any]) -> Iterator[Stage]:
    """Raises if anything will not go back. The body must not pause, or the artist would see the setup."""
    ways_back: list[Callable[[], list[str]]] = []
    failure: Exception | None = None
    with outside_undo_stack(), separate_visibility():
        try:
            with ExitStack() as undo:
                yield set_up(args, ways_back, undo)
        except Exception as error:
            failure = error
        finally:
            not_restored = [left for way_back in reversed(ways_back) for left in way_back()]
    if failure or not_restored:
        raise with_outcome(
            failure or Refusal("VRED_ERROR", "The scene was set up for a picture."), not_restored
        )
