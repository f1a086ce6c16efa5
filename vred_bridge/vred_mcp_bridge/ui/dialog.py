"""The Yes/No dialog."""

from collections.abc import Callable
from typing import Any

from ..vred import qt_core
from . import main_window, widgets


class QuestionDialog:
    def __init__(self, parent: Any, text: str, on_answer: Callable[[bool], None]) -> None:
        buttons = widgets.QMessageBox.StandardButton
        self.box = box = widgets.QMessageBox(parent)
        box.setWindowTitle("vred-mcp asks for your approval")
        box.setIcon(widgets.QMessageBox.Icon.Warning)  # source: PySide6, QMessageBox
        box.setTextFormat(qt_core.Qt.TextFormat.PlainText)
        box.setText(text)
        box.setStandardButtons(buttons.Yes | buttons.No)
        box.setDefaultButton(buttons.No)
        box.setModal(False)
        # The artist may be typing, and their next key must not answer.
        box.setAttribute(qt_core.Qt.WidgetAttribute.WA_ShowWithoutActivating)  # source: PySide6
        box.finished.connect(lambda _: on_answer(box.clickedButton() is box.button(buttons.Yes)))
        box.show()

    def close(self) -> None:
        self.box.hide()
        self.box.deleteLater()


def show_dialog(text: str, on_answer: Callable[[bool], None]) -> QuestionDialog | None:
    window = main_window()
    return None if window is None else QuestionDialog(window, text, on_answer)
