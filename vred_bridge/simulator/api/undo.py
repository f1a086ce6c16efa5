"""vrUndoService: edits are recorded only between beginUndo and endUndo."""

from ..scene import Edit
from ..session import session
from .strict import Service


class vrUndoService(Service):
    def __init__(self) -> None:
        self._depth = self._blocks = 0
        self._commands: list[str] = []
        self._edits: list[Edit] = []

    def _settle(self, name: str = "Edit") -> None:
        if self._edits and not self._commands:
            session.undo_stack.append((name, self._edits))
            self._edits = []
        session.scene.block_undo(self._blocks > 0)
        session.scene.recording = self._edits if self._depth and not self._blocks else None

    def beginUndo(self) -> None:
        self._depth += 1
        self._settle()

    def endUndo(self) -> None:
        self._depth = max(self._depth - 1, 0)
        self._settle()

    def beginMultiCommand(self, name: str, mergeEnabled: bool = True) -> None:
        self._settle()
        self._commands.append(name)

    def endMultiCommand(self) -> None:
        if self._commands:
            self._settle(self._commands.pop())

    def beginBlockUndo(self) -> None:
        self._blocks += 1
        self._settle()

    def endBlockUndo(self) -> None:
        self._blocks = max(self._blocks - 1, 0)
        self._settle()

    def undoEnabled(self) -> bool:
        return self._depth > 0

    def undoBlocked(self) -> bool:
        return self._blocks > 0

    def undo(self) -> None:
        session.scene.recording = None
        for edit in reversed(session.undo_stack.pop()[1] if session.undo_stack else []):
            session.scene.set(edit.owner, edit.key, edit.before)
        self._settle()

    def clear(self) -> None:
        session.undo_stack.clear()
