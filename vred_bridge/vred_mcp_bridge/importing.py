"""Importing files, and telling which nodes and materials each has added."""

from contextlib import ExitStack
from typing import Any

from .creations import CREATIONS
from .errors import Refusal
from .files import QUIET_S, listen, source, wait_until
from .inputs import readable_input
from .marks import marks_of
from .materials import drawn_through
from .paths import GLTF
from .saves import file_key
from .settings import Settings
from .targets import LISTS, describe, find_by_id, locate
from .values import Sliced
from .vred import kernel, vrFileIOService, vrMaterialService, vrNodeService
from .wire import CreateEdit, FailedFile, ImportArgs, ImportedFile, ImportResult, Target

MAX_IMPORT_S = 3600


def importable(path: str, settings: Settings) -> str:
    """A file of the input folder, an upload, or with file operations on, a file of the save folder."""
    if (real := readable_input(path, settings)) is not None:
        return real
    if not settings.allows_files:
        raise Refusal("SAVE_DISABLED", f"{path} is not in the input folder, and file operations are off.")
    return source(path, "import", settings)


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
