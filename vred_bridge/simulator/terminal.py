"""VRED's Terminal: each line of standard input runs as Python on the main thread."""

import os
import sys
import threading
from collections import deque
from contextlib import suppress

from .session import run_guarded, session
from .window import window


def _run(line: str) -> None:
    exec(compile(line + "\n", "<terminal>", "single"), session.terminal)


class Terminal:
    def __init__(self) -> None:
        self._lines: deque[bytes] = deque()
        self._closed = False
        threading.Thread(target=self._read, name="terminal", daemon=True).start()

    def _read(self) -> None:
        # Unbuffered, because a thread that holds the lock of sys.stdin aborts Python's exit.
        rest = b""
        with suppress(OSError):
            while chunk := os.read(0, 65536):
                *lines, rest = (rest + chunk).split(b"\n")
                self._lines.extend(lines)
        self._lines.append(rest)
        self._closed = True

    def ended(self) -> bool:
        return self._closed and not self._lines

    def run_pending(self) -> None:
        while self._lines:
            if line := self._lines.popleft().decode("utf-8", "replace").strip():
                window.type_line()
                session.is_in_terminal = True
                run_guarded(_run, line)
                session.is_in_terminal = False
                sys.stdout.flush()
