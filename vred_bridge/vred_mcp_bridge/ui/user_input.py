"""Notices the artist's hands on VRED, since not every edit made there is known to be signalled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..vred import qt, qt_core

_TYPES = qt_core.QEvent.Type
# source: PySide6, QEvent
INPUT = {
    _TYPES.MouseButtonPress,
    _TYPES.MouseButtonRelease,
    _TYPES.Wheel,
    _TYPES.KeyPress,
    _TYPES.KeyRelease,
    _TYPES.ShortcutOverride,
    _TYPES.Drop,
    _TYPES.TabletPress,
    _TYPES.TouchUpdate,
    _TYPES.TouchEnd,
}


class InputWatcher(qt_core.QObject):
    """It watches windows, which get all input before their widgets do. Only input opens another window."""

    def __init__(self, on_input: Callable[[], None]) -> None:
        super().__init__()
        self._on_input = on_input
        self._windows: list[Any] = []

    def start(self) -> bool:
        """False if VRED has no window, and so takes its orders from elsewhere."""
        self.stop()
        # source: PySide6, QGuiApplication
        self._windows = qt.QGuiApplication.allWindows()
        for window in self._windows:
            # source: PySide6, QObject
            window.installEventFilter(self)
        return any(window.isVisible() for window in self._windows)

    def stop(self) -> None:
        while self._windows:
            # Qt may have destroyed the window.
            with suppress(RuntimeError):
                # source: PySide6, QObject
                self._windows.pop().removeEventFilter(self)

    # source: PySide6, QObject
    def eventFilter(self, _window: Any, event: Any) -> bool:
        if event.type() in INPUT or (event.type() == _TYPES.MouseMove and event.buttons()):
            self._on_input()
        return False
