"""The fixed table of what the network can ask for, with the permission that each needs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import extensions, files, selftest
from .apply import apply_changes
from .errors import Refusal
from .picture import screenshot, staged_picture
from .read import read
from .settings import Settings
from .values import Json


class Operation(NamedTuple):
    run: Callable[[Json, Settings], Any]  # returns its result, or a generator that does
    mutates: bool = False
    uses_files: bool = False
    repeatable: bool = False
    replaces_scene: bool = False


OPERATIONS: dict[str, Operation] = {
    "read": Operation(lambda args, _: read(args), repeatable=True),
    "screenshot": Operation(lambda args, _: screenshot(args), repeatable=True),
    "picture": Operation(lambda args, _: staged_picture(args), mutates=True, repeatable=True),
    # A picture that runs a variant set's script must not run twice.
    "picture_once": Operation(lambda args, _: staged_picture(args), mutates=True),
    "apply": Operation(lambda args, _: apply_changes(args), mutates=True),
    "extension_read": Operation(extensions.run_read, repeatable=True),
    "extension": Operation(extensions.run_edit, mutates=True),
    "check_files": Operation(files.check_files, uses_files=True, repeatable=True),
    "save": Operation(files.save, uses_files=True),
    "export": Operation(files.export_nodes, uses_files=True),
    "import": Operation(files.import_files, mutates=True, uses_files=True),
    "load": Operation(files.load, mutates=True, uses_files=True, replaces_scene=True),
    "new_scene": Operation(files.new_scene, mutates=True, uses_files=True, replaces_scene=True),
    "selftest": Operation(lambda _, settings: selftest.check_reading(OPERATIONS, settings), repeatable=True),
    "selftest_edits": Operation(
        lambda args, settings: selftest.check_editing(OPERATIONS, settings, args.get("files") is True),
        mutates=True,
    ),
}


def permitted(name: str, settings: Settings) -> Operation:
    operation = OPERATIONS.get(name)
    if operation is None:
        raise Refusal("UNSUPPORTED_OPERATION", f"The bridge has no operation '{name}'.")
    if operation.uses_files and not (settings.allow_save and settings.save_dir):
        message = "The bridge allows no file operations: it needs VRED_ALLOW_SAVE and VRED_ALLOWED_SAVE_DIR."
        raise Refusal("SAVE_DISABLED", message)
    if operation.mutates and not settings.allow_mutations:
        raise Refusal(
            "MUTATIONS_DISABLED", "The bridge in VRED allows no edits: it needs VRED_ALLOW_MUTATIONS."
        )
    return operation
