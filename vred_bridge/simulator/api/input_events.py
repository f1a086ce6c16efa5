"""The part of PySide6 by which the artist's input can be watched."""

from enum import Enum


# source: PySide6, QEvent
class QEvent:
    Type = Enum(
        "Type",
        "MouseButtonPress MouseButtonRelease MouseMove Wheel KeyPress KeyRelease ShortcutOverride Drop "
        "TabletPress TouchUpdate TouchEnd",
    )

    def __init__(self, kind: Enum) -> None:
        self._kind = kind

    def type(self) -> Enum:
        return self._kind


class QObject:
    # source: PySide6, QObject
    def eventFilter(self, watched: "QObject", event: QEvent) -> bool:
        return False


class QWindow(QObject):
    def __init__(self) -> None:
        self._filters: list[QObject] = []

    def isVisible(self) -> bool:
        return True

    # source: PySide6, QObject
    def installEventFilter(self, watcher: QObject) -> None:
        self._filters = [watcher, *(each for each in self._filters if each is not watcher)]

    # source: PySide6, QObject
    def removeEventFilter(self, watcher: QObject) -> None:
        self._filters = [each for each in self._filters if each is not watcher]

    def press_key(self) -> None:
        for watcher in self._filters:
            watcher.eventFilter(self, QEvent(QEvent.Type.KeyPress))


render_window = QWindow()


class QGuiApplication:
    @staticmethod
    # source: PySide6, QGuiApplication
    def allWindows() -> list[QWindow]:
        return [render_window]
