"""VRED's user interface, and the artist's hands on it. It works on the stand-in widgets and on real ones."""

import sys
from importlib import import_module
from typing import Any

from .api import widgets as stand_ins
from .api.input_events import render_window
from .session import session


class Window:
    def __init__(self) -> None:
        self.widgets: Any = stand_ins
        self.is_real = False
        self.qt: Any = None
        self.keyboard: Any = None
        self.main: Any = None
        self.plugin_widget: Any = None
        self.dialog_answer = True

    def use_real_qt(self) -> None:
        self.is_real = True
        self.widgets, core = import_module("PySide6.QtWidgets"), import_module("PySide6.QtCore")
        self.qt, self.keyboard = core.Qt, import_module("PySide6.QtTest").QTest
        application = self.widgets.QApplication(sys.argv[:1])
        # source: PySide6, QGuiApplication
        application.setQuitOnLastWindowClosed(False)

        def process_events() -> None:
            application.processEvents()
            # source: PySide6, QCoreApplication
            application.sendPostedEvents(None, core.QEvent.Type.DeferredDelete)

        session.qt_timers[application] = process_events

    def open(self) -> None:
        self.main = self.widgets.QMainWindow()
        self.main.setWindowTitle("VRED simulator")
        self.plugin_widget = self.widgets.QWidget()
        if self.is_real:
            # source: PySide6, QMainWindow
            self.main.setCentralWidget(self.plugin_widget)
        self.main.show()

    def type_line(self) -> None:
        """A line in the Terminal is typed, and so is input like any other."""
        if self.is_real:
            # source: PySide6, QWidget
            self.keyboard.keyClick(self.main.windowHandle(), self.qt.Key.Key_Shift)
        else:
            render_window.press_key()

    def run_dialog(self) -> bool:
        """One of VRED's own modal dialogs, in which Qt's timers go on. Gives False if it is cancelled."""
        box = self.widgets.QMessageBox(self.main)
        box.setModal(True)
        box.show()
        session.run_timers()
        box.hide()
        box.deleteLater()
        return self.dialog_answer

    def find(self, kind: str) -> list[Any]:
        every = self.widgets.QApplication.allWidgets()
        return [each for each in every if isinstance(each, getattr(self.widgets, kind))]

    def open_dialog(self) -> Any:
        return next((box for box in self.find("QMessageBox") if box.isVisible()), None)


window = Window()


class WindowControls:
    """The part of `sim` that needs `--window`."""

    def dialog(self) -> str | None:
        """The text of the open question."""
        box = window.open_dialog()
        return box and box.text()

    def answer(self, is_yes: bool) -> None:
        box = window.open_dialog()
        if box is None:
            raise ValueError("no question is open")
        box.button(box.StandardButton.Yes if is_yes else box.StandardButton.No).click()

    def press_key(self, name: str) -> None:
        """Presses a key, such as Return, in the open question. It needs `--qt`."""
        # source: PySide6, QTest
        window.keyboard.keyClick(window.open_dialog(), getattr(window.qt.Key, f"Key_{name}"))

    def panel(self) -> str:
        """All that the panel says."""
        labels = [label.text() for label in window.find("QLabel")]
        return "\n".join([*labels, *(each.toPlainText() for each in window.find("QPlainTextEdit"))])

    def pause(self, is_on: bool = True) -> None:
        """Sets the panel's Pause switch."""
        if not (switches := window.find("QCheckBox")):
            raise ValueError("there is no panel; start the simulator with --window")
        switches[0].setChecked(is_on)
