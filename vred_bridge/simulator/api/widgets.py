"""The part of PySide6.QtWidgets that the bridge uses. Nothing is drawn; `simulate --qt` has the real ones."""

from enum import Enum, IntFlag
from typing import Any

from ..session import Signal
from .strict import require_main_thread


class Qt:
    TextFormat = Enum("TextFormat", "PlainText")
    WidgetAttribute = Enum("WidgetAttribute", "WA_ShowWithoutActivating")
    DockWidgetArea = Enum("DockWidgetArea", "RightDockWidgetArea")


def _ignored_setter(self: object, value: object) -> None:
    require_main_thread("A widget")


_widgets: list["QWidget"] = []


class QApplication:
    @staticmethod
    # source: PySide6, QApplication
    def allWidgets() -> list["QWidget"]:
        return list(_widgets)

    @staticmethod
    # source: PySide6, QApplication
    def topLevelWidgets() -> list["QWidget"]:
        return [each for each in _widgets if isinstance(each, QMainWindow | QMessageBox)]

    @staticmethod
    # source: PySide6, QApplication
    def activeModalWidget() -> "QWidget | None":
        return next((each for each in _widgets if each._is_modal and each._is_visible), None)


class QWidget:
    def __init__(self, *arguments: Any) -> None:
        require_main_thread(type(self).__name__)
        self._text = next((each for each in arguments if isinstance(each, str)), "")
        self._layout: QVBoxLayout | None = None
        self._children: list[QWidget] = []
        self._is_visible = self._is_modal = False
        self._title = ""
        _widgets.append(self)

    setAttribute = setEnabled = setParent = _ignored_setter

    def windowTitle(self) -> str:
        return self._title

    def setWindowTitle(self, title: str) -> None:
        require_main_thread("setWindowTitle")
        self._title = title

    def show(self) -> None:
        self._is_visible = True

    def hide(self) -> None:
        self._is_visible = False

    def isVisible(self) -> bool:
        return self._is_visible

    def layout(self) -> "QVBoxLayout | None":
        return self._layout

    def deleteLater(self) -> None:
        _widgets.remove(self)
        for child in self._children:
            child.deleteLater()


class QVBoxLayout:
    def __init__(self, parent: QWidget) -> None:
        self._parent, parent._layout = parent, self

    def addWidget(self, widget: QWidget) -> None:
        self._parent._children.append(widget)


class QFormLayout(QVBoxLayout):
    # source: PySide6, QFormLayout
    def addRow(self, *cells: Any) -> None:
        self.addWidget(cells[-1])


class QMainWindow(QWidget):
    # source: PySide6, QMainWindow
    def addDockWidget(self, area: object, dock: QWidget) -> None:
        self._children.append(dock)


class QDockWidget(QWidget):
    # source: PySide6, QDockWidget
    def setWidget(self, widget: QWidget) -> None:
        self._children.append(widget)


class _WithText(QWidget):
    setTextFormat = _ignored_setter

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        require_main_thread("setText")
        self._text = text


class QLabel(_WithText):
    setWordWrap = _ignored_setter


class QPlainTextEdit(_WithText):
    setReadOnly = _ignored_setter
    toPlainText, setPlainText = _WithText.text, _WithText.setText


class QPushButton(_WithText):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.clicked = Signal()

    def click(self) -> None:
        self.clicked.emit()


class QCheckBox(_WithText):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.toggled = Signal()
        self._is_checked = False

    def setChecked(self, is_checked: bool) -> None:
        if is_checked != self._is_checked:
            self._is_checked = is_checked
            self.toggled.emit(is_checked)


class QMessageBox(_WithText):
    StandardButton = IntFlag("StandardButton", "Yes No")
    Icon = Enum("Icon", "Warning")
    setIcon = setDefaultButton = _ignored_setter

    def __init__(self, parent: QWidget) -> None:
        super().__init__()
        self.finished = Signal()
        self._buttons: dict[IntFlag, QPushButton] = {}
        self._clicked: QPushButton | None = None

    def setModal(self, is_modal: bool) -> None:
        self._is_modal = is_modal

    def setStandardButtons(self, buttons: IntFlag) -> None:
        for which in buttons:
            self._buttons[which] = button = QPushButton(str(which.name))
            button.clicked.connect(lambda which=which: self._finish(which))
            self._children.append(button)

    def _finish(self, which: IntFlag) -> None:
        self._clicked = self._buttons[which]
        self.hide()
        self.finished.emit(int(which))

    def button(self, which: IntFlag) -> QPushButton:
        return self._buttons[which]

    # source: PySide6, QMessageBox
    def clickedButton(self) -> QPushButton | None:
        return self._clicked
