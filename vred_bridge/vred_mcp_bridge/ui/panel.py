"""The panel under Scripts. It only shows what the bridge knows, and holds no state of its own."""

from typing import TYPE_CHECKING, Any

from ..activity import is_paused, set_paused
from ..vred import qt_core
from . import main_window, widgets

if TYPE_CHECKING:
    from ..bridge import Bridge

REFRESH_MS = 250
MAX_LINES = 5


def listed(lines: list[str], if_empty: str) -> str:
    more = [f"and {len(lines) - MAX_LINES} more"] if len(lines) > MAX_LINES else []
    return "\n".join([*lines[:MAX_LINES], *more]) or if_empty


class Panel:
    def __init__(self, host: Any, bridge: "Bridge | None", failure: str) -> None:
        self.bridge, self.failure = bridge, failure
        self.widget = widgets.QWidget()
        self.form = widgets.QFormLayout(self.widget)
        self.status = self.add_label("Bridge")
        self.pause = widgets.QCheckBox("Pause the agent: no edits and no file operations")
        self.pause.setChecked(is_paused())
        self.pause.toggled.connect(set_paused)
        self.form.addRow(self.pause)
        self.callers, self.tasks = self.add_label("Connected"), self.add_label("Doing")
        self.changes = widgets.QPlainTextEdit()
        self.changes.setReadOnly(True)
        self.form.addRow("Changed", self.changes)
        self.ask_again = widgets.QPushButton("Let declined requests be asked again")
        if bridge:
            self.ask_again.clicked.connect(bridge.questions.forget_declined)
        self.form.addRow(self.ask_again)
        self.frame = self.place_in(host)
        self.timer = qt_core.QTimer()
        self.timer.timeout.connect(self.refresh)
        self.timer.start(REFRESH_MS)
        self.refresh()

    def add_label(self, title: str) -> Any:
        label = widgets.QLabel()
        label.setTextFormat(qt_core.Qt.TextFormat.PlainText)
        label.setWordWrap(True)
        self.form.addRow(title, label)
        return label

    def place_in(self, host: Any) -> Any:
        if not isinstance(host, widgets.QMainWindow):
            (host.layout() or widgets.QVBoxLayout(host)).addWidget(self.widget)
            return self.widget
        dock = widgets.QDockWidget("vred-mcp", host)
        dock.setWidget(self.widget)
        host.addDockWidget(qt_core.Qt.DockWidgetArea.RightDockWidgetArea, dock)
        return dock

    def refresh(self) -> None:
        bridge = self.bridge
        self.ask_again.setEnabled(bridge is not None and bridge.questions.count("no") > 0)
        if bridge is None:
            self.status.setText(f"Not running. {self.failure}")
            return
        edits = "Edits are allowed." if bridge.settings.allow_mutations else "Edits are turned off."
        self.status.setText(f"Running on port {bridge.port}. {'Paused.' if is_paused() else edits}")
        self.callers.setText(listed(bridge.activity.callers(), "Nobody in the last ten minutes"))
        waiting = ["Waiting for your answer"] if bridge.questions.count("open") else []
        self.tasks.setText(listed([*waiting, *bridge.activity.tasks()], "Nothing"))
        changes = "\n".join(bridge.activity.changes()) or "Nothing yet"
        # Setting the same text would scroll it back under the artist's eyes.
        if changes != self.changes.toPlainText():  # source: PySide6, QPlainTextEdit
            self.changes.setPlainText(changes)

    def close(self) -> None:
        self.timer.stop()
        self.frame.setParent(None)  # source: PySide6, QWidget
        self.frame.deleteLater()


def open_panel(plugin_widget: Any, bridge: "Bridge | None", failure: str) -> Panel | None:
    """A VRED that was launched without the plug-in has no entry under Scripts, and gets a dock."""
    host = plugin_widget or main_window()
    has_place = plugin_widget is not None or (host is not None and isinstance(host, widgets.QMainWindow))
    return Panel(host, bridge, failure) if has_place else None
