"""Registers this VRED in the home folder, where servers and the other bridges of this machine find it."""

import builtins
import hashlib
import json
import os
import secrets
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from .settings import Settings

if sys.platform != "win32":
    import fcntl

ONLY = "only"


def instance_id() -> str:
    """Kept in builtins, which outlast a reload of the plug-in."""
    return builtins.__dict__.setdefault("vred_mcp_instance", secrets.token_hex(4))


def is_worker() -> bool:
    """Started by vred-mcp to run a script, and not for anyone to work in."""
    return "VRED_MCP_SCRIPT" in os.environ and "VRED_MCP_LAUNCH_PORT" not in os.environ


def remove_if_abandoned(entry: Path) -> bool:
    """A bridge holds its entry for as long as it lives. Windows cannot delete a file that is open."""
    try:
        if sys.platform != "win32":
            with entry.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        entry.unlink(missing_ok=True)
    except (BlockingIOError, PermissionError):
        return False
    return True


class Registration:
    """Where the home folder cannot be written, the bridge works unlisted."""

    def __init__(self, settings: Settings, port: int) -> None:
        self.id = instance_id()
        self.host = socket.gethostname()
        # A bridge with another token, such as a server's own simulator, is out of this one's clients' reach.
        self.group = hashlib.sha256(settings.token.encode()).hexdigest()[:8]
        self.folder = Path(settings.home, "instances") if settings.home and not is_worker() else None
        self.file: TextIO | None = None
        if self.folder:
            with suppress(Exception):  # VRED's sandbox may raise anything
                self.enter(self.folder, port)
        beside = [sibling["id"] for sibling in self.siblings()]
        self.beside: list[str] = builtins.__dict__.setdefault("vred_mcp_started_beside", beside)

    def enter(self, folder: Path, port: int) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        entry = folder / f"{self.id}.json"
        entry.touch(mode=0o600)
        self.file = entry.open("w", encoding="ascii")
        if sys.platform != "win32":
            fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        process = {"host": self.host, "pid": os.getpid(), "run": self.id}
        json.dump(
            {"version": 1, "id": self.id, "port": port, "group": self.group, "owner": process}, self.file
        )
        self.file.flush()

    def leave(self) -> None:
        if self.file:
            self.file.close()
            with suppress(OSError):
                os.remove(self.file.name)

    def siblings(self) -> list[dict[str, Any]]:
        """Called on an HTTP thread too. It clears the entries of bridges that have died."""
        found = []
        with suppress(Exception):
            for path in sorted(self.folder.glob("*.json")) if self.folder else []:
                with suppress(OSError, ValueError, KeyError, TypeError):
                    entry = json.loads(path.read_bytes())
                    is_neighbour = entry["id"] != self.id and entry["owner"]["host"] == self.host
                    if is_neighbour and not remove_if_abandoned(path) and entry["group"] == self.group:
                        found.append({"id": entry["id"], "port": entry["port"]})
        return found

    def refusal(self, wanted: str | None) -> tuple[str, str] | None:
        """A request is for one instance, or for the only one. Gives a code and a message."""
        if wanted == ONLY:
            return ("INSTANCE_REQUIRED", "Several VREDs are running.") if self.siblings() else None
        if wanted and wanted != self.id:
            return "INSTANCE_NOT_FOUND", "Another VRED has this port now."
        return None
