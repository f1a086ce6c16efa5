"""Saving, loading, importing and exporting, each checked against what really happened."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from .errors import Refusal
from .jobs import NEXT_FRAME
from .paths import allowed_path
from .settings import Settings
from .targets import locate
from .values import Sliced
from .vred import vrFileIO, vrFileIOService, vrNodePtr, vrNodeService
from .wire import (
    CheckFilesArgs,
    CheckFilesResult,
    ExportArgs,
    FailedFile,
    ImportArgs,
    ImportedFile,
    ImportResult,
    LoadArgs,
    LoadResult,
    NewSceneArgs,
    NewSceneResult,
    SaveArgs,
    Written,
)

MAX_WAIT_S = 3600


def check_files(args: CheckFilesArgs, settings: Settings) -> CheckFilesResult:
    paths = args.get("paths") or ([vrFileIOService.getFileName()] if args["action"] == "save" else [])
    if "" in paths:
        raise Refusal("NOT_FOUND", "The scene has never been saved, so it has no file. Use save_scene_as.")
    files = [source(path, args["action"], settings) for path in paths]
    return {"files": [{"path": path, "exists": os.path.exists(path)} for path in files]}


def source(path: str, action: str, settings: Settings) -> str:
    real = allowed_path(path, action, settings.save_dir)
    if action in ("load", "import") and not os.path.isfile(real):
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


def save(args: SaveArgs, settings: Settings) -> Written:
    path = destination(args, "save", settings)
    earlier = written_at(path)
    return check_written(path, earlier, vrFileIOService.saveFile(path))


def load(args: LoadArgs, settings: Settings) -> LoadResult:
    path = source(args["path"], "load", settings)
    root = vrNodePtr.toNode(vrNodeService.getRootNode().getObjectId())
    # vrFileIOService.loadFile may merge the file into the open scene.
    if not vrFileIO.load([path], root, newFile=True, showImportOptions=False):
        raise Refusal("VRED_ERROR", f"VRED could not load {path}. Check which scene is open now.")
    return {"path": vrFileIOService.getFileName()}


def new_scene(_args: NewSceneArgs, _settings: Settings) -> NewSceneResult:
    vrFileIOService.newFile()
    if vrFileIOService.getFileName():
        raise Refusal("VRED_ERROR", "VRED kept the open scene.")
    return {}


def listen(stack: ExitStack, signal: Any) -> list[tuple[Any, ...]]:
    heard: list[tuple[Any, ...]] = []

    def hear(*arguments: Any) -> None:
        heard.append(arguments)

    signal.connect(hear)
    stack.callback(signal.disconnect, hear)
    return heard


def wait_until(done: Callable[[], bool]) -> Sliced[None]:
    deadline = time.monotonic() + MAX_WAIT_S
    while not done():
        if time.monotonic() > deadline:
            raise Refusal("VRED_ERROR", "VRED has not reported the end of the job after an hour.")
        yield NEXT_FRAME


def import_files(args: ImportArgs, settings: Settings) -> Sliced[ImportResult]:
    paths = [source(path, "import", settings) for path in args["paths"]]
    parent = locate(args["parent"]) if "parent" in args else vrNodeService.getRootNode()
    with ExitStack() as stack:
        finished = listen(stack, vrFileIOService.importFinished)
        added = listen(stack, vrFileIOService.fileAddedToScene)
        unconverted = listen(stack, vrFileIOService.fileConversionFailed)
        unloaded = listen(stack, vrFileIOService.fileLoadingFailed)
        import_id = vrFileIOService.importFiles(paths, parent)
        yield from wait_until(lambda: any(event[0] == import_id for event in finished))

    def ours(events: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        return [event for event in events if vrFileIOService.jobBelongsToImport(event[0], import_id)]

    imported: list[ImportedFile] = [
        {"file": file, "unique_path": node.getUniquePath()} for _, file, node in ours(added)
    ]
    failed: list[FailedFile] = [
        {"file": file, "reason": reason} for _, file, reason in ours(unconverted + unloaded)
    ]
    if not imported:
        reason = failed[0]["reason"] if failed else "it gave no reason"
        raise Refusal("VRED_ERROR", f"VRED imported nothing: {reason}.", failed=failed)
    return {"imported": imported, "failed": failed, "verified": not failed}


def export_nodes(args: ExportArgs, settings: Settings) -> Sliced[Written]:
    path = destination(args, "export", settings)
    earlier = written_at(path)
    with ExitStack() as stack:
        exported = listen(stack, vrFileIOService.exportedFile)
        if vrFileIOService.exportNodes(path, [locate(node) for node in args["nodes"]], True):
            yield from wait_until(lambda: bool(exported))
    return check_written(path, earlier)
