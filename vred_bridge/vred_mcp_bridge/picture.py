"""Pictures. A staged one sets the scene up, captures it and puts it back, all in one job."""

import base64
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .cameras import get_camera, get_camera_look
from .capture import write_images, write_viewport
from .fingerprint import fingerprints
from .picture_subject import find_subject
from .picture_times import expected_seconds, timed
from .read import read
from .render_settings import choose_renderer
from .staging import staged
from .targets import find_by_id, locate
from .values import Sliced, without_pause
from .variant_effects import definition
from .variant_reach import Reach
from .vred import vrCameraService, vrOSGWidget
from .wire import (
    PictureArgs,
    PictureCheckResult,
    PictureSubject,
    ScreenshotArgs,
    ScreenshotResult,
    StagedReadArgs,
    StagedReadResult,
    TakenPicture,
)


def what_is_seen(width: int, height: int, may_edit: bool = False) -> tuple[Any, PictureSubject]:
    camera = get_camera(vrCameraService.getActiveCamera())
    return camera, find_subject(camera, max(width, 1) / max(height, 1), may_edit)


def screenshot(_: ScreenshotArgs) -> ScreenshotResult:
    # A virus scanner may still hold the file when it is to be removed.
    with tempfile.TemporaryDirectory(prefix="vred-mcp-", ignore_cleanup_errors=True) as folder:
        image = base64.b64encode(write_viewport(Path(folder), vrOSGWidget.createScreenshot).read_bytes())
    camera, subject = what_is_seen(vrOSGWidget.getRenderWindowWidth(0), vrOSGWidget.getRenderWindowHeight(0))
    return {"image": image.decode(), "camera": camera, "subject": subject}


def unseen_sets(targets: Sequence[Mapping[str, Any]]) -> list[int]:
    reach = Reach(any_variant=False)
    return [target["id"] for target in targets if reach.unseen(locate(target))["all"]]


def check_picture(args: PictureArgs) -> PictureCheckResult:
    """Refuses what this VRED cannot render. It changes nothing."""
    renderer = choose_renderer(args["render"]) if "render" in args else None
    return {"renderer": renderer, "seconds": expected_seconds(args)}


def take_picture(args: PictureArgs, folder: Path) -> TakenPicture:
    """Writes the image and its passes into a new or empty folder. It needs no listener and no timer."""
    order = args.get("execute")
    with timed(args), staged(args) as stage:
        files = write_images(args, folder)
        camera, subject = what_is_seen(args["width"], args["height"], may_edit=True)
        return {
            "folder": str(folder),
            "files": files,
            "camera": camera,
            "subject": subject,
            "changes": stage.changes,
            "unseen_sets": unseen_sets(order["sets"] if order else []),
        }


def sources_of(args: PictureArgs) -> Any:
    """The sets and the saved view, which the artist may edit like the scene."""
    order, view = args.get("execute"), args.get("view", {})
    found: Any = {"definitions": [definition(locate(target)) for target in order["sets"]] if order else []}
    if (target := view.get("viewpoint") or view.get("camera")) and (saved := find_by_id(target)) is not None:
        found["saved_view"] = {"camera": get_camera(saved), "camera_look": get_camera_look(saved)}
    return found


def staged_picture(args: PictureArgs) -> Sliced[TakenPicture]:
    """The caller removes the result's folder. Only a large scene's fingerprint takes several frames."""
    reused = fingerprints.unchanged()
    fingerprint = (reused or (yield from fingerprints.read())) if args.get("fingerprint") else None
    sources = sources_of(args) if fingerprint else {}
    folder = Path(tempfile.mkdtemp(prefix="vred-mcp-"))
    try:
        with fingerprints.ignoring_edits():
            result = take_picture(args, folder)
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    if fingerprint:
        result["fingerprint"], result["is_fingerprint_reused"] = fingerprint, bool(reused)
        result.update(sources)
    return result


def staged_read(args: StagedReadArgs) -> StagedReadResult:
    """Reads the scene as a picture would find it, so that the server can plan the next step of its setup."""
    with fingerprints.ignoring_edits(), staged(args) as stage:
        tables = without_pause(read(stage.setup.with_objects(args["queries"]))).decode()
        return stage.setup.with_references(tables)
