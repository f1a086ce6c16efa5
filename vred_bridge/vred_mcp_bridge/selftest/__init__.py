"""Checks the bridge against the VRED that it runs in. The network can only start it."""

from types import GeneratorType
from typing import Any

from ..settings import Settings
from ..staging import outside_undo_stack
from ..unsupported import LIMITS
from ..values import Json, Sliced
from ..wire import Check, SelftestEditsResult, SelftestResult
from . import exercises, probes
from .names import check_names
from .outcome import NotRun, failure, row
from .quirks import all_probes
from .scratch import Bench, Scratch

NEVER_RUN = {
    "save": "it could change which file the open scene belongs to",
    "copy_scene": "it could change which file the open scene belongs to",
    "load": "it would replace the open scene",
    "new_scene": "it would replace the open scene",
    "optimize": "it cannot be undone",
    "find_input": "it calls nothing in VRED",
    "followed_ids": "it calls nothing in VRED",
    "upload": "it calls nothing in VRED",
    "extension": "it runs a studio's own code",
    "extension_read": "it runs a studio's own code",
}


def attempt(check: Any, subject: Bench) -> Sliced[Check]:
    try:
        result = check(subject)
        if isinstance(result, GeneratorType):
            result = yield from result
    except NotRun as reason:
        return row(check, "not_run", f"not probed: {reason}" if hasattr(check, "quirk") else str(reason))
    except Exception as error:
        return row(check, "failed", failure(error))
    if hasattr(check, "quirk"):
        limit = LIMITS.get(check.quirk)
        yes = f"yes. It {limit.cause}. Such work is refused from now on" if limit else "yes"
        return {**row(check, "noted", yes if result else "no"), "found": bool(result)}
    return row(check, "passed", result)


def check_reading(operations: Json, settings: Settings) -> Sliced[SelftestResult]:
    bench = Bench(operations, settings)
    rows: list[Check] = []
    for check in (check_names, *probes.READING, *exercises.READING):
        rows.append((yield from attempt(check, bench)))
        yield
    return {"checks": rows, "screenshot": bench.pictures.get("screenshot")}


def check_editing(operations: Json, settings: Settings, with_files: bool) -> Sliced[SelftestEditsResult]:
    """Each check makes and removes its own objects, so that the scene is clean between frames."""
    bench = Bench(operations, settings, with_files)
    rows: list[Check] = []
    left: list[str] = []
    for check in (*probes.EDITING, *exercises.EDITING, *all_probes()):
        if left:
            rows.append(row(check, "not_run", "stopped, since the scene may not be as it was"))
            continue
        try:
            yield from unrecorded(attempt_and_clean_up(check, Scratch(bench), rows, left))
        except Exception as error:
            left.append(f"unknown, after {failure(error)}")
        yield
    advice = f"left behind: {', '.join(left)}. Delete what is named 'vred-mcp ...'" if left else None
    rows.append(
        {"name": "The scene is as it was", "status": "failed" if left else "passed", "detail": advice}
    )
    rows.extend(
        {"name": f"Operation {name}", "status": "not_run", "detail": reason}
        for name, reason in NEVER_RUN.items()
    )
    return {"checks": rows, "pictures": bench.pictures}


def attempt_and_clean_up(check: Any, scratch: Scratch, rows: list[Check], left: list[str]) -> Sliced[None]:
    try:
        rows.append((yield from attempt(check, scratch)))
    finally:
        left += scratch.clean_up()


def unrecorded(steps: Sliced[None]) -> Sliced[None]:
    """Keeps each step off the undo stack, but not what the artist does in the frames between."""
    while True:
        with outside_undo_stack():
            try:
                pause = next(steps)
            except StopIteration:
                return
        yield pause
