"""vrTimer. Its calls do not count as activity, since a plug-in makes them on every frame."""

import time
from collections.abc import Callable

from ..session import run_guarded, session
from .strict import require_main_thread


class vrTimer:
    def __init__(self, interval: float = 0.0, singleshot: bool = False) -> None:
        require_main_thread("vrTimer")
        self._interval, self._single_shot = interval, singleshot
        self._callbacks: list[Callable[[], object]] = []
        self._due = 0.0

    def _tick(self) -> None:
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + self._interval
        if self._single_shot:
            del session.timers[self]
        for callback in list(self._callbacks):
            run_guarded(callback)

    def connect(self, callback: Callable[[], object]) -> bool:
        require_main_thread("connect")
        self._callbacks.append(callback)
        return True

    def removeConnections(self) -> None:
        require_main_thread("removeConnections")
        self._callbacks.clear()

    def isActive(self) -> bool:
        require_main_thread("isActive")
        return self in session.timers

    def setActive(self, state: int) -> None:
        require_main_thread("setActive")
        if not state:
            session.timers.pop(self, None)
        elif self not in session.timers:
            self._due = time.monotonic() + self._interval
            session.timers[self] = self._tick
