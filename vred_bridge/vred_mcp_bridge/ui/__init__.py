"""The bridge's widgets. Only this package uses QtWidgets, which a VRED without a window may lack."""

from importlib import import_module
from typing import Any

try:
    widgets: Any = import_module("PySide6.QtWidgets")
except ImportError:
    widgets = None


def main_window() -> Any:
    """None if nothing of VRED is on screen. A minimised window counts, and so does a full-screen view."""
    windows = [each for each in widgets.QApplication.topLevelWidgets() if each.isVisible()] if widgets else []
    main = (each for each in windows if isinstance(each, widgets.QMainWindow))
    return next(main, windows[0] if windows else None)


def shows_unsaved_edits() -> bool:
    """VRED has no call for it. Its title has an asterisk."""
    window = main_window()
    return window is not None and "*" in window.windowTitle()


def shows_dialog() -> bool:
    """Whether a modal dialog is open. The bridge's own questions are not modal."""
    return widgets is not None and widgets.QApplication.activeModalWidget() is not None
