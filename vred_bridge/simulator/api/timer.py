"""vrTimer and QTimer. Their calls do not count as activity, since a plug-in makes them on every frame."""

import time
from collections.abc import Callable

from ..session import Signal, run_guarded, session
from .strict import require_main_thread

# The simulator's event loop turns once a frame, however short that is.
_FRAME_MS = 16


class QTimer:
    """It outlives the scene, and runs while VRED is minimised."""

    def __init__(self) -> None:
        require_main_thread("QTimer")
        self.timeout = Signal()
        self._due = self._interval = 0.0

    def _tick(self) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + self._interval
            self.timeout.emit()

    def start(self, msec: int) -> None:
        require_main_thread("start")
        self._interval = msec / 1000 if msec > _FRAME_MS else 0
        self._due = time.monotonic() + self._interval
        session.qt_timers[self] = self._tick

    def stop(self) -> None:
        require_main_thread("stop")
        session.qt_timers.pop(self, None)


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
