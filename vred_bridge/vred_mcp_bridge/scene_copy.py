"""Saves the scene as it is now, for workers to render."""

import re
import shutil
from pathlib import Path

from .errors import Refusal
from .files import write_copy
from .fingerprint import fingerprints
from .inventory import Inventory
from .settings import Settings
from .ui import shows_unsaved_edits
from .values import without_pause
from .vred import vrFileIOService
from .wire import CopySceneArgs, CopySceneResult


def copy_scene(args: CopySceneArgs, settings: Settings) -> CopySceneResult:
    """All within one frame, so that the description is of the very scene that is saved."""
    if not re.fullmatch(r"[a-z0-9_]{1,64}", args["id"]):
        raise Refusal("PATH_NOT_ALLOWED", "A copy's id is made of small letters, digits and underscores.")
    if not settings.home:
        raise Refusal("PATH_NOT_ALLOWED", "The bridge has no home folder for a copy. Run `vred-mcp install`.")
    path = Path(settings.home, "copies", f"{args['id']}.vpb").absolute()
    if path.exists():
        raise Refusal("CONFLICT", f"{path} exists already. It was not overwritten.")
    inventory = Inventory()
    keys = [inventory.key_of(target) for target in args["targets"]]
    fingerprint = without_pause(fingerprints.read())
    own_file, was_modified = vrFileIOService.getFileName(), shows_unsaved_edits()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_copy(str(path))
    result: CopySceneResult = {
        "path": str(path),
        "keys": keys,
        "digests": inventory.digests,
        "fingerprint": fingerprint,
        "looks_saved": was_modified and not shows_unsaved_edits(),
    }
    if vrFileIOService.getFileName() != own_file:
        # The artist's next save goes to that file, so it stays, and the job gets another.
        result["path"] = str(shutil.copyfile(path, path.with_suffix(".tmp")))
        result["renamed"] = {"before": own_file, "after": vrFileIOService.getFileName()}
    return result
