"""Pictures. A staged one sets the scene up, captures it and puts it back, all in one job."""

import base64
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from .apply import slot_of, with_outcome
from .cameras import get_camera
from .errors import Refusal
from .fingerprint import fingerprints
from .picture_subject import find_subject
from .targets import SCENE, locate
from .values import Json, Sliced
from .variant_effects import execute
from .variant_reach import Reach
from .vred import (
    vrCameraService,
    vrController,
    vrFileIOService,
    vrMovieExport,
    vrNodeService,
    vrOSGWidget,
    vrUndoService,
)
from .watch import Slot, Watch, separate_visibility, write_all


def capture(write: Callable[[str], Any]) -> str:
    extension = "png" if "png" in vrFileIOService.getImageWriteFilter().lower() else "jpg"
    vrController.updateRender(True)
    # A virus scanner may still hold the file when it is to be removed.
    with tempfile.TemporaryDirectory(prefix="vred-mcp-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"picture.{extension}")
        write(path.as_posix())
        if not path.is_file():
            raise Refusal("VRED_ERROR", "VRED wrote no image. Is its render window open?")
        return base64.b64encode(path.read_bytes()).decode()


def screenshot(_: Json) -> Json:
    width, height = vrOSGWidget.getRenderWindowWidth(0), vrOSGWidget.getRenderWindowHeight(0)
    return {"image": capture(vrOSGWidget.createScreenshot), **what_shows(width, height)}


def what_shows(width: int, height: int) -> Json:
    camera = get_camera(vrCameraService.getActiveCamera())
    return {"camera": camera, "subject": find_subject(camera, max(width, 1) / max(height, 1))}


def unseen_sets(targets: list[Json]) -> list[int]:
    reach = Reach(any_variant=False)
    return [target["id"] for target in targets if reach.unseen(locate(target))["all"]]


def snapshot(path: str, width: int, height: int) -> None:
    with ExitStack() as undo:
        undo.callback(vrMovieExport.setSnapshotNoShowImage, vrMovieExport.getSnapshotNoShowImage())
        undo.callback(vrMovieExport.setSnapshotNoSound, vrMovieExport.getSnapshotNoSound())
        vrMovieExport.setSnapshotNoShowImage(True)
        vrMovieExport.setSnapshotNoSound(True)
        vrMovieExport.createSnapshotFastInit(width, height)
        undo.callback(vrMovieExport.createSnapshotFastTerminate)
        vrMovieExport.createSnapshotFast(path)


@contextmanager
def outside_undo_stack() -> Iterator[None]:
    vrUndoService.beginBlockUndo()
    try:
        yield
    finally:
        vrUndoService.endBlockUndo()


def aim(view: Json, watch: Watch, borrowed: list[Any]) -> None:
    camera = Slot("camera", vrCameraService.getActiveCamera(), "camera")
    active = Slot("scene", SCENE, "active_camera")
    watch.add([active, camera])
    if "viewpoint" in view:
        # A viewpoint overwrites about a hundred camera values, some of which have no setter.
        # It gets a camera of its own, so that the artist's keeps them all.
        borrowed.append(vrCameraService.createCamera("vred-mcp picture"))
        borrowed[0].activate()
        locate(view["viewpoint"]).activate(True)
    if "camera" in view:
        write_all([(active, view["camera"])])
    if "pose" in view:
        camera = camera._replace(item=vrCameraService.getActiveCamera())
        watch.add([camera])
        write_all([(camera, view["pose"])])


def give_back(borrowed: list[Any]) -> list[str]:
    if not borrowed:
        return []
    with suppress(Exception):
        vrNodeService.removeNodes(borrowed)
    return ["the camera 'vred-mcp picture', which can be deleted"] if borrowed[0].isValid() else []


def staged_picture(args: Json) -> Sliced[Json]:
    """Only the fingerprint of a large scene may take several frames."""
    state = {"fingerprint": (yield from fingerprints.recent())} if args.get("fingerprint") else {}
    # What a script does stays, and so counts as an edit.
    has_script = args.get("execute", {}).get("confirmed")
    with nullcontext() if has_script else fingerprints.ignoring_edits():
        return state | take_picture(args)


def take_picture(args: Json) -> Json:
    watch = Watch()
    borrowed: list[Any] = []
    failure: Exception | None = None
    result: Json = {}
    with outside_undo_stack(), separate_visibility():
        try:
            values = [(slot_of(change), change["after"]) for change in args.get("changes", [])]
            watch.add(slot for slot, _ in values)
            if "execute" in args:
                execute(args["execute"], watch)
            if args.get("report_changes"):
                result["changes"] = watch.changes(leave_out=[])
            write_all(values)
            aim(args.get("view", {}), watch, borrowed)
            result |= what_shows(args["width"], args["height"])
            result["unseen_sets"] = unseen_sets(args.get("execute", {}).get("sets", []))
            result["image"] = capture(lambda path: snapshot(path, args["width"], args["height"]))
        except Exception as error:
            failure = error
        finally:
            not_restored = watch.put_back() + give_back(borrowed)
    if failure or not_restored:
        raise with_outcome(failure or Refusal("VRED_ERROR", "The picture was taken."), not_restored)
    return result
