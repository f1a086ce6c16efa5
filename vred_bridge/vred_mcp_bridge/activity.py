"""What agents do in this VRED, and the artist's switch that stops them."""

import builtins
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from .display import one_line
from .errors import Refusal
from .wire import Flags

# HTTP has no lasting connection, so a caller counts as connected for this long after a request.
CONNECTED_S = 600
# Between two requests of one call, the agent is still at work.
WORKING_S = 2
MAX_CALLERS = 100
CHANGES_KEPT = 50


class Visit(NamedTuple):
    caller: str
    task: str
    time: float


def is_paused() -> bool:
    """Kept in builtins, so that a reload of the plug-in does not end a pause."""
    return builtins.__dict__.get("vred_mcp_paused", False)


def set_paused(paused: bool) -> None:
    builtins.__dict__["vred_mcp_paused"] = paused


def refuse_if_paused(flags: Flags) -> None:
    if is_paused() and (flags.mutates or flags.uses_files):
        raise Refusal("PAUSED", "The artist has paused the agent in VRED's vred-mcp panel.")


def age(seconds: float) -> str:
    return "just now" if seconds < 60 else f"{int(seconds // 60)} min ago"


class Activity:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._visits: dict[str, Visit] = {}
        self._open: list[Visit] = []
        self._changes: deque[str] = deque(maxlen=CHANGES_KEPT)

    @contextmanager
    def visit(self, request: dict[str, Any]) -> Iterator[None]:
        """Lasts while an HTTP thread answers the request."""
        visit = visit_of(request)
        with self._lock:
            self._open.append(visit)
        try:
            yield
        finally:
            with self._lock:
                self._open.remove(visit)
                self._visits.pop(visit.caller, None)
                self._visits[visit.caller] = visit._replace(time=time.monotonic())
                if len(self._visits) > MAX_CALLERS:
                    del self._visits[next(iter(self._visits))]

    def record_change(self, request: dict[str, Any]) -> None:
        if summary := request.get("summary"):
            line = f"{time.strftime('%H:%M')}  {one_line(summary, 200)} ({visit_of(request).caller})"
            self._changes.appendleft(line)

    def callers(self) -> list[str]:
        return [f"{visit.caller} ({age(seconds)})" for visit, seconds in self._within(CONNECTED_S)]

    def tasks(self) -> list[str]:
        return [f"{visit.caller}: {visit.task}" for visit, _ in self._within(WORKING_S)]

    def changes(self) -> list[str]:
        return list(self._changes)

    def _within(self, seconds: float) -> list[tuple[Visit, float]]:
        now = time.monotonic()
        with self._lock:
            latest = self._visits | {visit.caller: visit._replace(time=now) for visit in self._open}
        return [
            (visit, now - visit.time) for _, visit in sorted(latest.items()) if now - visit.time < seconds
        ]


def visit_of(request: dict[str, Any]) -> Visit:
    origin = request.get("origin")
    if not isinstance(origin, dict):
        origin = {}
    task = one_line(origin.get("tool") or request["op"], 80).replace("_", " ")
    if goal := origin.get("goal"):
        task += f", for the goal “{one_line(goal, 160)}”"
    return Visit(one_line(origin.get("caller") or "vred-mcp", 100), task, time.monotonic())
