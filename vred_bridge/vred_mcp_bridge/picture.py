"""Pictures. A staged one sets the scene up, captures it and puts it back, all in one job."""

import base64
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from .apply import slot_of, with_outcome
from .cameras import get_camera
from .errors import Refusal
from .features import begin_snapshots, quiet_snapshots
from .fingerprint import fingerprints
from .picture_subject import find_subject
from .targets import SCENE, locate
from .values import Sliced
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
from .wire import PictureArgs, PictureResult, ScreenshotArgs, ScreenshotResult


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


def screenshot(_: ScreenshotArgs) -> ScreenshotResult:
    width, height = vrOSGWidget.getRenderWindowWidth(0), vrOSGWidget.getRenderWindowHeight(0)
    return with_subject(capture(vrOSGWidget.createScreenshot), width, height)


def with_subject(image: str, width: int, height: int) -> ScreenshotResult:
    camera = get_camera(vrCameraService.getActiveCamera())
    subject = find_subject(camera, max(width, 1) / max(height, 1))
    return {"image": image, "camera": camera, "subject": subject}


def unseen_sets(targets: Sequence[Mapping[str, Any]]) -> list[int]:
    reach = Reach(any_variant=False)
    return [target["id"] for target in targets if reach.unseen(locate(target))["all"]]


def snapshot(path: str, width: int, height: int) -> None:
    with quiet_snapshots(), ExitStack() as undo:
        begin_snapshots(width, height)
        undo.callback(vrMovieExport.createSnapshotFastTerminate)
        vrMovieExport.createSnapshotFast(path)


@contextmanager
def outside_undo_stack() -> Iterator[None]:
    vrUndoService.beginBlockUndo()
    try:
        yield
    finally:
        vrUndoService.endBlockUndo()


def aim(view: Any, watch: Watch, borrowed: list[Any]) -> None:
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


def staged_picture(args: PictureArgs) -> Sliced[PictureResult]:
    """Only the fingerprint of a large scene may take several frames."""
    fingerprint = (yield from fingerprints.recent()) if args.get("fingerprint") else None
    with fingerprints.ignoring_edits():
        result = take_picture(args)
    if fingerprint:
        result["fingerprint"] = fingerprint
    return result


def take_picture(args: PictureArgs) -> PictureResult:
    watch = Watch()
    borrowed: list[Any] = []
    outcome: PictureResult | Exception
    with outside_undo_stack(), separate_visibility():
        try:
            outcome = set_up_and_capture(args, watch, borrowed)
        except Exception as error:
            outcome = error
        finally:
            not_restored = watch.put_back() + give_back(borrowed)
    if isinstance(outcome, Exception):
        raise with_outcome(outcome, not_restored)
    if not_restored:
        raise with_outcome(Refusal("VRED_ERROR", "The picture was taken."), not_restored)
    return outcome


def set_up_and_capture(args: PictureArgs, watch: Watch, borrowed: list[Any]) -> PictureResult:
    width, height, order = args["width"], args["height"], args.get("execute")
    values = [(slot_of(change), change["after"]) for change in args.get("changes", [])]
    watch.add(slot for slot, _ in values)
    if order:
        execute(order, watch)
    changes = watch.changes(leave_out=[]) if args.get("report_changes") else []
    write_all(values)
    aim(args.get("view", {}), watch, borrowed)
    shown = with_subject(capture(lambda path: snapshot(path, width, height)), width, height)
    return {**shown, "changes": changes, "unseen_sets": unseen_sets(order["sets"] if order else [])}
