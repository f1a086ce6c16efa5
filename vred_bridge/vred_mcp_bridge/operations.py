"""The function behind each operation that the network can ask for, and the permission that it needs."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar, cast

from . import extensions, files, importing, inputs, optimize, selftest
from .apply import apply_changes
from .clipping_side import kept_side
from .editable.backdrops import check_images
from .errors import Refusal
from .following import following
from .marks import marks_of
from .picture import check_picture, screenshot, staged_picture, staged_read
from .read import read
from .scene_copy import copy_scene
from .settings import Settings
from .variant_trial import try_variant_sets
from .wire import FLAGS, Applied, ApplyArgs, Flags, Handlers

Staged = TypeVar("Staged", bound=Mapping[str, Any])


def checked(args: Staged, settings: Settings) -> Staged:
    steps: list[Any] = [args, *args.get("setup", [])]
    check_images((edit for step in steps for edit in step.get("changes", [])), settings)
    return args


def apply(args: ApplyArgs, settings: Settings) -> Applied:
    check_images(args["changes"], settings)
    applied = apply_changes(args)
    applied["marks"] = marks_of([args["changes"], applied])
    return applied


# The type checker holds each function to its declaration in src/vred/topics.
HANDLERS: Handlers = {
    "apply": apply,
    "check_files": files.check_files,
    "clipping_side": lambda args, _: {"kept": kept_side(args["flipped"])},
    "copy_scene": copy_scene,
    "export": files.export_nodes,
    "extension": extensions.run_edit,
    "extension_read": extensions.run_read,
    "find_input": inputs.find_input,
    "followed_ids": lambda args, _: following.ids(args),
    "import": importing.import_files,
    "load": files.load,
    "new_scene": files.new_scene,
    "optimize": optimize.optimize,
    "upload": inputs.upload,
    "picture": lambda args, settings: staged_picture(checked(args, settings)),
    "picture_check": lambda args, _: check_picture(args),
    "read": lambda args, _: read(args),
    "save": files.save,
    "screenshot": lambda args, _: screenshot(args),
    "selftest": lambda _, settings: selftest.check_reading(OPERATIONS, settings),
    "selftest_edits": lambda args, settings: selftest.check_editing(OPERATIONS, settings, args["files"]),
    "try_variant_sets": lambda args, _: try_variant_sets(args),
    "staged_read": lambda args, settings: staged_read(checked(args, settings)),
}


class Operation(NamedTuple):
    run: Callable[[Any, Settings], Any]
    flags: Flags


OPERATIONS: dict[str, Operation] = {
    name: Operation(run, FLAGS[name]) for name, run in cast(Mapping[str, Any], HANDLERS).items()
}


def permitted(name: str, settings: Settings) -> Operation:
    operation = OPERATIONS.get(name)
    if operation is None:
        raise Refusal("UNSUPPORTED_OPERATION", f"The bridge has no operation '{name}'.")
    if operation.flags.uses_files and not settings.allows_files:
        message = "The bridge allows no file operations: it needs VRED_ALLOW_SAVE and VRED_ALLOWED_SAVE_DIR."
        raise Refusal("SAVE_DISABLED", message)
    if operation.flags.mutates and not settings.allow_mutations:
        raise Refusal(
            "MUTATIONS_DISABLED", "The bridge in VRED allows no edits: it needs VRED_ALLOW_MUTATIONS."
        )
    return operation
