"""Pictures. A staged one sets the scene up, captures it and puts it back, all in one job."""

import base64
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .cameras import get_camera
from .errors import Refusal
from .features import begin_snapshots, quiet_snapshots
from .fingerprint import fingerprints, without_pause
from .picture_subject import find_subject
from .read import read
from .staging import staged
from .targets import locate
from .values import Sliced
from .variant_reach import Reach
from .vred import (
    vrCameraService,
    vrController,
    vrFileIOService,
    vrMovieExport,
    vrOSGWidget,
)
from .wire import (
    PictureArgs,
    PictureResult,
    ScreenshotArgs,
    ScreenshotResult,
    StagedReadArgs,
    StagedReadResult,
)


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


def staged_picture(args: PictureArgs) -> Sliced[PictureResult]:
    """Only the fingerprint of a large scene may take several frames."""
    fingerprint = (yield from fingerprints.recent()) if args.get("fingerprint") else None
    with fingerprints.ignoring_edits():
        result = take_picture(args)
    if fingerprint:
        result["fingerprint"] = fingerprint
    return result


def take_picture(args: PictureArgs) -> PictureResult:
    width, height, order = args["width"], args["height"], args.get("execute")
    with staged(args) as stage:
        shown = with_subject(capture(lambda path: snapshot(path, width, height)), width, height)
        return {**shown, "changes": stage.changes, "unseen_sets": unseen_sets(order["sets"] if order else [])}


def staged_read(args: StagedReadArgs) -> StagedReadResult:
    """Reads the scene as a picture would find it, so that the server can plan the next step of its setup."""
    with fingerprints.ignoring_edits(), staged(args) as stage:
        tables = without_pause(read(stage.setup.with_objects(args["queries"]))).decode()
        return stage.setup.with_references(tables)
