"""Writes what the active camera sees: quickly as the viewport draws it, or through VRED's file renderer."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import Refusal
from .features import begin_snapshots, quiet_snapshots
from .render_settings import applied, image_settings, pass_settings, service_view
from .vred import vrController, vrFileIOService, vrMovieExport, vrRenderSettings
from .wire import PictureArgs, PictureFile, RenderOrder

STEM = "picture"


def write_viewport(folder: Path, write: Callable[[str], Any]) -> Path:
    extension = "png" if "png" in vrFileIOService.getImageWriteFilter().lower() else "jpg"
    vrController.updateRender(True)
    path = folder / f"{STEM}.{extension}"
    write(path.as_posix())
    if not path.is_file():
        raise Refusal("VRED_ERROR", "VRED wrote no image. Is its render window open?")
    return path


def snapshot(path: str, width: int, height: int) -> None:
    with quiet_snapshots():
        begin_snapshots(width, height)
        try:
            vrMovieExport.createSnapshotFast(path)
        finally:
            vrMovieExport.createSnapshotFastTerminate()


def letters(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())


def by_pass(files: list[Path], passes: list[str]) -> dict[str, Path]:
    """How VRED names a pass's file is not confirmed, only that it is named. The image itself is `beauty`."""
    found: dict[str, Path] = {}
    left = sorted(files, key=lambda file: len(file.name))
    # The longest first, since camera_normal holds normal.
    for name in sorted(["beauty", *passes] if passes else [], key=len, reverse=True):
        if file := next((file for file in left if letters(name) in letters(file.stem)), None):
            found[name] = file
            left.remove(file)
    if "beauty" not in found:
        # A release that has no switch for it may add a time stamp to the name.
        plain = [file for file in left if letters(file.stem) == STEM] or (left if len(files) == 1 else [])
        if len(plain) != 1:
            names = ", ".join(file.name for file in files[:5]) or "no file"
            raise Refusal(
                "VRED_ERROR", f"VRED wrote {names} in place of one image. Was the render cancelled there?"
            )
        found["beauty"] = plain[0]
    return found


def render(args: PictureArgs, order: RenderOrder, folder: Path) -> dict[str, Path]:
    path, passes = folder / f"{STEM}.{'exr' if order.get('exr') else 'png'}", order.get("passes", [])
    with applied(service_view()), applied(image_settings(args, order, path)), quiet_snapshots():
        vrController.updateRender(True)
        if (count := len(vrRenderSettings.getRenderOutputFilenames())) > 1:
            message = (
                f"VRED would write {count} files for one image. Turn off stereo and render layers there."
            )
            raise Refusal("CONFLICT", message)
        with applied(pass_settings(passes)):
            vrRenderSettings.startRenderToFile(True)
    return by_pass(list(folder.rglob(f"*{path.suffix}")), passes)


def write_images(args: PictureArgs, folder: Path) -> list[PictureFile]:
    """VRED overwrites without asking, so the folder must be empty."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise Refusal("CONFLICT", f"The folder {folder} is not empty.")
    if "render" in args:
        paths = render(args, args["render"], folder)
    else:
        paths = {"beauty": write_viewport(folder, lambda path: snapshot(path, args["width"], args["height"]))}
    return [{"name": name, "path": str(path), "size": path.stat().st_size} for name, path in paths.items()]
