"""Saving, loading, importing and exporting, each checked against what really happened."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from .creations import CREATIONS
from .errors import Refusal
from .inputs import readable_input
from .jobs import NEXT_FRAME
from .marks import marks_of
from .materials import drawn_through
from .observations import observed, observing_dialogs
from .paths import GLTF, allowed_path
from .saves import file_key
from .settings import Settings
from .targets import LISTS, describe, find_by_id, locate
from .ui import shows_unsaved_edits
from .values import Sliced
from .vred import (
    kernel,
    vrFileIO,
    vrFileIOService,
    vrMaterialService,
    vrNodePtr,
    vrNodeService,
    vrReferenceService,
)
from .wire import (
    CheckFilesArgs,
    CheckFilesResult,
    CreateEdit,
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
    SaveResult,
    Target,
    Written,
)

MAX_IMPORT_S = 3600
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


def importable(path: str, settings: Settings) -> str:
    """A file of the input folder, an upload, or with file operations on, a file of the save folder."""
    if (real := readable_input(path, settings)) is not None:
        return real
    if not settings.allows_files:
        raise Refusal("SAVE_DISABLED", f"{path} is not in the input folder, and file operations are off.")
    return source(path, "import", settings)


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


def import_file(path: str, place: Target) -> Sliced[tuple[list[Any], str | None]]:
    """The nodes that the file added to the parent, and why it was not imported whole, if it was not."""
    if path.rpartition(".")[2].lower() in GLTF and not vrFileIOService.isSupportedFile(path):
        return [], "this VRED does not import glTF"
    parent = locate(place)
    known = {child.getObjectId() for child in parent.getChildren()}
    with ExitStack() as stack:
        finished = listen(stack, vrFileIOService.importFinished)
        loaded = listen(stack, vrFileIOService.fileLoadingFinished)
        added = listen(stack, vrFileIOService.fileAddedToScene)
        errors = [
            listen(stack, vrFileIOService.fileConversionFailed),
            listen(stack, vrFileIOService.fileLoadingFailed),
        ]
        import_id = vrFileIOService.importFiles([path], parent)

        def ours(events: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
            return [
                event
                for event in events
                if event[0] == import_id or vrFileIOService.jobBelongsToImport(event[0], import_id)
            ]

        def has_finished() -> bool:
            return any(event[0] == import_id for event in finished)

        def has_ended() -> bool:
            # An assembly's parts are jobs too, and end before it does.
            ends = ours([*loaded, *errors[0], *errors[1]])
            return has_finished() or any(file_key(file) == file_key(path) for _, file, _ in ends)

        has_answered = yield from wait_until(lambda: has_ended() or find_by_id(place) is None, MAX_IMPORT_S)
        yield from wait_until(has_finished, QUIET_S)

    new = [child for child in locate(place).getChildren() if child.getObjectId() not in known]
    # Where VRED names the node, it is told from any that the artist has added meanwhile.
    named = {node.getObjectId() for _, _, node in ours(added)}
    nodes = [node for node in new if node.getObjectId() in named] or new
    states = [state_name(state) for _, _, state in ours(loaded)]
    reasons = [reason or "VRED could not read it" for _, _, reason in ours(errors[0] + errors[1])]
    reasons += [f"VRED reports the import as {state}" for state in states if state != "succeeded"]
    if not has_answered:
        reasons.append("VRED has not reported the end of the import after an hour")
    if not nodes:
        reasons.append("VRED added no node to the parent")
    return nodes, reasons[0] if reasons else None


def state_name(state: Any) -> str:
    names = ("Succeeded", "Failed", "Aborted", "Incomplete")
    states = kernel.vrCADFileTypes.JobState
    return next((name.lower() for name in names if state == getattr(states, f"k{name}")), "unknown")


def import_files(args: ImportArgs, settings: Settings) -> Sliced[ImportResult]:
    """One file after another, since only the parent's children tell what each has added."""
    paths = [importable(path, settings) for path in args["paths"]]
    place = describe("node", locate(args["parent"]) if "parent" in args else vrNodeService.getRootNode())
    known_materials = {material.getObjectId() for material in LISTS["material"]()}
    arrived: list[tuple[str, Any]] = []
    failed: list[FailedFile] = []
    for path in paths:
        try:
            nodes, reason = yield from import_file(path, place)
        except Exception as error:  # What the files before it added must still be reported.
            nodes, reason = [], str(error).rstrip(".")
        arrived += [(path, node) for node in nodes]
        if reason:
            failed.append({"file": path, "reason": reason})
    if not arrived:
        raise Refusal("VRED_ERROR", f"VRED imported nothing: {failed[0]['reason']}.", failed=failed)
    imported: list[ImportedFile] = [
        {"file": file, "unique_path": node.getUniquePath()} for file, node in arrived
    ]
    created = as_creations([node for _, node in arrived], known_materials)
    return {
        "imported": imported,
        "failed": failed,
        "verified": not failed,
        "created": created,
        "marks": marks_of(created),
    }


def as_creations(nodes: list[Any], known_materials: set[int]) -> list[CreateEdit]:
    """The materials come first, so that undo removes them last."""
    worn = [material for node in nodes for material in vrMaterialService.getMaterials(node)]
    used = {each.getObjectId(): each for material in worn for each in drawn_through(material, True)}
    state_of_material, state_of_branch = CREATIONS["material"].get, CREATIONS["branch"].get
    materials: list[CreateEdit] = [
        {
            "op": "create",
            "creation": "material",
            "target": describe("material", each),
            "state": state_of_material(each),
        }
        for key, each in used.items()
        if key not in known_materials
    ]
    branches: list[CreateEdit] = [
        {
            "op": "create",
            "creation": "branch",
            "target": describe("node", node),
            "state": state_of_branch(node),
        }
        for node in nodes
    ]
    return materials + branches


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
