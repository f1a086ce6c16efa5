"""Saving, loading and exporting, each checked against what really happened."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from .errors import Refusal
from .jobs import NEXT_FRAME
from .observations import observed, observing_dialogs
from .paths import allowed_path
from .saves import file_key
from .settings import Settings
from .targets import locate
from .ui import shows_unsaved_edits
from .values import Sliced
from .vred import vrFileIO, vrFileIOService, vrNodePtr, vrNodeService, vrReferenceService
from .wire import (
    CheckFilesArgs,
    CheckFilesResult,
    ExportArgs,
    LoadArgs,
    LoadResult,
    NewSceneArgs,
    NewSceneResult,
    SaveArgs,
    SaveResult,
    Written,
)

# The conversion is asked to be synchronous, so little can be left to do once the call has returned.
MAX_EXPORT_S = 30
# How long to wait for a signal that may never come, once the work seems done.
QUIET_S = 1
DIALOG_QUIRK = "file-calls-show-dialog"


def check_files(args: CheckFilesArgs, settings: Settings) -> CheckFilesResult:
    paths = args.get("paths") or ([vrFileIOService.getFileName()] if args["action"] == "save" else [])
    if "" in paths:
        raise Refusal("NOT_FOUND", "The scene has never been saved, so it has no file. Use save_scene_as.")
    files = [source(path, args["action"], settings) for path in paths]
    references = edited_references() if args["action"] == "save" else []
    return {
        "files": [{"path": path, "exists": os.path.exists(path), "references": references} for path in files]
    }


def edited_references() -> list[str]:
    """Whether a save writes their files too is not confirmed."""
    nodes = vrReferenceService.getSceneReferences()
    return [node.getSmartPath() for node in nodes if node.hasSmartReference() and node.isChanged()]


def source(path: str, action: str, settings: Settings) -> str:
    real = allowed_path(path, action, settings.save_dir)
    if action in ("load", "import", "show") and not os.path.isfile(real):
        raise Refusal("NOT_FOUND", f"There is no file {real} on VRED's machine.")
    return real


def destination(args: SaveArgs, action: str, settings: Settings) -> str:
    path = source(args["path"], action, settings)
    if os.path.exists(path) and not args.get("overwrite"):
        raise Refusal("CONFLICT", f"{path} has appeared since the plan was made. It was not overwritten.")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return path


def written_at(path: str) -> int | None:
    return os.stat(path).st_mtime_ns if os.path.isfile(path) and os.path.getsize(path) else None


def check_written(path: str, earlier: int | None, reported: bool = True) -> Written:
    if not reported or written_at(path) in (None, earlier):
        raise Refusal("VRED_ERROR", f"VRED did not write {path}.")
    return {"path": path, "bytes": os.path.getsize(path)}


def save(args: SaveArgs, settings: Settings) -> SaveResult:
    path = destination(args, "save", settings)
    earlier, was_own_file = written_at(path), is_own_file(path)
    with ExitStack() as stack, observing_dialogs(DIALOG_QUIRK):
        signals = listen(stack, vrFileIOService.projectSaved)
        result: SaveResult = {**check_written(path, earlier, vrFileIOService.saveFile(path))}
    observed["save-unsignalled"] = not signals
    if not was_own_file:
        observed["save-keeps-file-name"] = not is_own_file(path)
    if not is_own_file(path):
        own_file = vrFileIOService.getFileName() or "no file"
        result["note"] = f"VRED wrote a copy. The open scene still belongs to {own_file}."
    elif not was_own_file:
        result["note"] = "This is now the open scene's file, so save_scene writes to it."
    return result


def is_own_file(path: str) -> bool:
    own_file = vrFileIOService.getFileName()
    return bool(own_file) and file_key(os.path.realpath(own_file)) == file_key(path)


def write_copy(path: str) -> Written:
    """Writes the whole scene graph to a new file. saveFile would make that file the open scene's own."""
    was_modified = shows_unsaved_edits()
    copy = check_written(path, None, vrFileIOService.saveNodes(path, [vrNodeService.getRootNode()], True))
    observed["saving-nodes-renames-scene"] = is_own_file(path)
    if was_modified:
        observed["saving-nodes-clears-modified"] = not shows_unsaved_edits()
    return copy


def load(args: LoadArgs, settings: Settings) -> LoadResult:
    path = source(args["path"], "load", settings)
    root = vrNodePtr.toNode(vrNodeService.getRootNode().getObjectId())
    # vrFileIOService.loadFile may merge the file into the open scene.
    with observing_dialogs(DIALOG_QUIRK):
        is_loaded = vrFileIO.load([path], root, newFile=True, showImportOptions=False)
    if not is_loaded:
        message = f"VRED could not load {path}, or that was cancelled there. Check which scene is open now."
        raise Refusal("VRED_ERROR", message)
    return {"path": vrFileIOService.getFileName()}


def new_scene(_args: NewSceneArgs, _settings: Settings) -> NewSceneResult:
    root_id = vrNodeService.getRootNode().getObjectId()
    with ExitStack() as stack, observing_dialogs(DIALOG_QUIRK):
        signals = listen(stack, vrFileIOService.newScene)
        vrFileIOService.newFile()
    is_new = bool(signals) or vrNodeService.getRootNode().getObjectId() != root_id
    if vrFileIOService.getFileName() or not is_new:
        raise Refusal("VRED_ERROR", "VRED kept the open scene. Was a question there answered with Cancel?")
    return {}


def listen(stack: ExitStack, signal: Any) -> list[tuple[Any, ...]]:
    heard: list[tuple[Any, ...]] = []

    def hear(*arguments: Any) -> None:
        heard.append(arguments)

    signal.connect(hear)
    stack.callback(signal.disconnect, hear)
    return heard


def wait_until(done: Callable[[], bool], most_s: float) -> Sliced[bool]:
    deadline = time.monotonic() + most_s
    while not done():
        if time.monotonic() > deadline:
            return False
        yield NEXT_FRAME
    return True


def has_settled(path: str, earlier: int | None) -> Callable[[], bool]:
    """A test of whether the file has been written, and then left alone for a while."""
    first_seen: dict[tuple[int | None, int], float] = {}

    def test() -> bool:
        if (written := written_at(path)) in (None, earlier):
            return False
        now = time.monotonic()
        return now - first_seen.setdefault((written, os.path.getsize(path)), now) > QUIET_S

    return test


def export_nodes(args: ExportArgs, settings: Settings) -> Sliced[Written]:
    path = destination(args, "export", settings)
    earlier = written_at(path)
    with ExitStack() as stack:
        exported, is_settled = listen(stack, vrFileIOService.exportedFile), has_settled(path, earlier)

        def has_ended() -> bool:
            return any(file_key(event[0]) == file_key(path) for event in exported) or is_settled()

        is_running = vrFileIOService.exportNodes(path, [locate(node) for node in args["nodes"]], True)
        if is_running and not (yield from wait_until(has_ended, MAX_EXPORT_S)):
            message = f"VRED has not finished {path} after {MAX_EXPORT_S} seconds. It may still do so."
            raise Refusal("VRED_ERROR", message)
    return check_written(path, earlier)
