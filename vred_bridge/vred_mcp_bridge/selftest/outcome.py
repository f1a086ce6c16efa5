"""How a check ends. A report holds only fixed words, numbers and the bridge's own identifiers."""

import traceback
from collections.abc import Callable
from typing import Any

from ..errors import Refusal
from ..wire import Check, CheckStatus

PACKAGE = __name__.partition(".")[0]


class Mismatch(Exception):
    """VRED does not behave as the bridge needs. The text must hold nothing from the scene."""


class NotRun(Exception):
    pass


def expect(holds: Any, otherwise: str) -> None:
    if not holds:
        raise Mismatch(otherwise)


def failure(error: BaseException) -> str:
    """VRED's own messages may quote names and paths, so only the error's class and place are told."""
    if isinstance(error, Mismatch):
        return str(error)
    while error.__cause__:
        error = error.__cause__
    places = [
        f"{module.partition('.')[2]}.{frame.f_code.co_name}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if (module := frame.f_globals.get("__name__", "")).startswith(f"{PACKAGE}.")
    ]
    what = error.code if isinstance(error, Refusal) else type(error).__name__
    return f"{what} at {' > '.join(places[-3:])}"


def titled(title: str) -> Callable[[Any], Any]:
    """Not a docstring, which an optimising interpreter drops."""

    def name(check: Any) -> Any:
        check.title = title
        return check

    return name


def row(check: Any, status: CheckStatus, detail: str | None) -> Check:
    return {"name": check.title, "status": status, "detail": detail, "quirk": getattr(check, "quirk", None)}
