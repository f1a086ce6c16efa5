"""Remembers which scenes were saved under a new name, so that their records fit the new file too."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from .wire import Load

MAX_ORIGINS = 20


def file_key(file: str) -> str:
    spelling = os.path.normcase(os.path.normpath(file.replace("\\", "/")))
    return hashlib.sha256(os.fsencode(spelling)).hexdigest()[:32]


class SaveHistory:
    """One small file a scene in the home folder. Where that cannot be written, it lasts until VRED ends."""

    def __init__(self, home: str) -> None:
        self.folder = Path(home, "saved-from") if home else None
        self.known: dict[str, list[Load]] = {}

    def origins(self, file: str) -> list[Load]:
        key = file_key(file)
        if self.folder and file:
            with suppress(Exception):  # VRED's sandbox may raise anything
                stored = json.loads((self.folder / f"{key}.json").read_text(encoding="utf-8"))["saved_from"]
                return [{"epoch": str(each["epoch"]), "file": str(each["file"])} for each in stored]
        return self.known.get(key, [])

    def record(self, file: str, origins: list[Load]) -> None:
        key = file_key(file)
        self.known[key] = origins[:MAX_ORIGINS]
        if self.folder:
            with suppress(Exception):
                self.folder.mkdir(mode=0o700, exist_ok=True)
                text = json.dumps({"version": 1, "saved_from": self.known[key]})
                (self.folder / f"{key}.json").write_text(text, encoding="utf-8")
