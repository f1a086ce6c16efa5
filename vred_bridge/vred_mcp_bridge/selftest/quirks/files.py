"""Which signals an export and an import send."""

from contextlib import ExitStack

from ...files import QUIET_S, listen, wait_until
from ...values import Json, Sliced
from ...vred import vrFileIOService
from ..scratch import MAX_WAIT_S, Scratch
from . import probe

SIGNALS = ("exportedFile", "fileAddedToScene", "fileLoadingFinished", "importFinished")


def round_trip(scratch: Scratch) -> Sliced[Json]:
    """The events of each signal, from one export and import for all of these probes."""
    if "round_trip" not in scratch.observed:
        with scratch.file() as path, ExitStack() as stack:
            heard = {name: listen(stack, getattr(vrFileIOService, name)) for name in SIGNALS}
            pauses = 0
            for pause in scratch.export(path):
                pauses += 1
                yield pause
            import_id = vrFileIOService.importFiles([path], scratch.root)
            scratch.hand_back()
            yield from wait_until(
                lambda: bool(heard["fileLoadingFinished"] or heard["importFinished"]), MAX_WAIT_S
            )
            yield from wait_until(lambda: bool(heard["importFinished"]), QUIET_S)
        is_own_job = any(event[0] == import_id for event in heard["fileLoadingFinished"])
        scratch.observed["round_trip"] = heard | {"export_pauses": pauses, "is_own_job": is_own_job}
    return scratch.observed["round_trip"]


@probe("no-gltf-import", "Does VRED lack an importer for glTF?")
def no_gltf_import(_: Scratch) -> bool:
    return not vrFileIOService.isSupportedFile("part.glb")


@probe("export-ends-later", "Does an export that is asked to be synchronous end later all the same?")
def export_ends_later(scratch: Scratch) -> Sliced[bool]:
    return (yield from round_trip(scratch))["export_pauses"] > 0


@probe("export-unsignalled", "Does an export end without the signal exportedFile?")
def export_unsignalled(scratch: Scratch) -> Sliced[bool]:
    return not (yield from round_trip(scratch))["exportedFile"]


@probe("import-names-no-node", "Is a file that is not CAD imported without the signal fileAddedToScene?")
def import_names_no_node(scratch: Scratch) -> Sliced[bool]:
    return not (yield from round_trip(scratch))["fileAddedToScene"]


@probe("import-end-unsignalled", "Does an import end without the signal importFinished?")
def import_end_unsignalled(scratch: Scratch) -> Sliced[bool]:
    return not (yield from round_trip(scratch))["importFinished"]


@probe("import-is-its-own-job", "Does an imported file's job have the id of the import itself?")
def import_is_its_own_job(scratch: Scratch) -> Sliced[bool]:
    return (yield from round_trip(scratch))["is_own_job"]
