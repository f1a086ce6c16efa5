"""A studio's own operations: one Python file each, in `extensions` in the home folder.

A file's declaration is read without running it, so the handshake needs no main thread and a new file
needs no restart. Its code runs only when it is called.
"""

import ast
import hashlib
import json
import sys
import traceback
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from .apply import undo_step
from .errors import Refusal
from .settings import Settings
from .values import Json
from .wire import ExtensionArgs, ExtensionResult

MAX_FILES = 100
MAX_BYTES = 2**20
MAX_DECLARED_BYTES = 2**14


class Extension(NamedTuple):
    announced: Json  # `file`, with `revision` and `declaration`, or with `fault` and `line`
    code: CodeType | None = None


def declaration_in(tree: ast.Module) -> Json:
    for statement in tree.body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id="OPERATION")], value=value)
                | ast.AnnAssign(target=ast.Name(id="OPERATION"), value=ast.expr() as value)
            ):
                try:
                    return dict(as_json(ast.literal_eval(value), MAX_DECLARED_BYTES))
                except (ValueError, TypeError):
                    message = f"OPERATION must be a dict of plain values, up to {MAX_DECLARED_BYTES} bytes"
                    raise SyntaxError(message, ("", value.lineno, 0, "")) from None
    raise SyntaxError("there is no OPERATION = {...}")


def as_json(value: Any, max_bytes: int) -> Any:
    text = json.dumps(value, allow_nan=False)
    if len(text) > max_bytes:
        raise ValueError(f"{len(text)} bytes of JSON are more than {max_bytes}")
    return json.loads(text)


@lru_cache(2 * MAX_FILES)
def compiled(file: Path, source: bytes) -> Extension:
    tree = ast.parse(source, str(file))
    revision = hashlib.sha256(source).hexdigest()[:12]
    announced = {"file": file.name, "revision": revision, "declaration": declaration_in(tree)}
    return Extension(announced, compile(tree, str(file), "exec"))


def load(file: Path) -> Extension:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise SyntaxError(f"the file is larger than {MAX_BYTES} bytes")
        return compiled(file, file.read_bytes())
    except SyntaxError as error:
        return Extension({"file": file.name, "line": error.lineno, "fault": error.msg})
    except Exception as error:
        return Extension({"file": file.name, "fault": f"{type(error).__name__}: {error}"})


def files_in(settings: Settings) -> list[Path]:
    found = Path(settings.home, "extensions").glob("[!._]*.py") if settings.home else []
    return sorted(file for file in found if file.is_file())


def announce(settings: Settings) -> list[Json]:
    """Called on an HTTP thread."""
    try:
        files = files_in(settings)
    except Exception as error:  # the handshake must work whatever a sandbox raises
        return [{"file": "extensions", "fault": str(error)}]
    surplus = [
        {"file": file.name, "fault": f"only the first {MAX_FILES} files are loaded"}
        for file in files[MAX_FILES : MAX_FILES + 1]
    ]
    return [load(file).announced for file in files[:MAX_FILES]] + surplus


def requested(args: ExtensionArgs, settings: Settings) -> tuple[CodeType, Json]:
    file = next((file for file in files_in(settings) if file.name == args["file"]), None)
    announced, code = load(file) if file else Extension({})
    if code is None or announced["revision"] != args.get("revision"):
        raise Refusal("CONFLICT", f"The extension {args['file']} has changed or gone. Nothing was run.")
    return code, announced["declaration"]


def execute(code: CodeType, arguments: Json, **on_failure: Any) -> ExtensionResult:
    file = Path(code.co_filename)
    module = ModuleType(f"vred_mcp_extension_{file.stem}")
    module.__file__ = code.co_filename
    # Dataclasses look their module up by name.
    sys.modules[module.__name__] = module
    doing = "failed to load"
    try:
        exec(code, vars(module))
        run = module.run
        doing = "failed"
        result = run(**arguments)
        doing = "ran, but its result cannot be sent"
        return {"result": as_json(result, MAX_BYTES)}
    except BaseException as error:  # even sys.exit() must not reach VRED
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}," for frame in frames if frame.filename == code.co_filename]
        cause = "".join(traceback.format_exception_only(error)).strip()[:1000]
        message = f"The extension {file.name}{lines[-1] if lines else ''} {doing}: {cause}"
        raise Refusal("VRED_ERROR", message, **on_failure) from None


def run_read(args: ExtensionArgs, settings: Settings) -> ExtensionResult:
    code, declaration = requested(args, settings)
    if declaration.get("effect") != "read":
        raise Refusal("INVALID_ARGUMENTS", f"The extension {args['file']} is not a read.")
    return execute(code, args["arguments"])


def run_edit(args: ExtensionArgs, settings: Settings) -> ExtensionResult:
    code, declaration = requested(args, settings)
    with undo_step(f"vred-mcp: {declaration.get('name')}"):
        return execute(code, args["arguments"], not_restored=["whatever the extension did before it failed"])
