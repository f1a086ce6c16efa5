"""How workers share a job's images through its folder. The server's job-folder.ts has the layout.

A worker takes an image only when it is free to render it, so all finish within one image of each other,
however fast their machines are and whenever they start.
"""

import os
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Try(NamedTuple):
    image: int
    number: int

    def __str__(self) -> str:
        return f"{self.image}.{self.number}"


def write_whole(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.tmp")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


class Tries:
    def __init__(self, round_folder: Path, task: int, tasks: int, images: int, max_tries: int) -> None:
        self._round, self._folder = round_folder, round_folder.parent.parent / "tries"
        self._task, self._tasks, self._images, self._max_tries = task, tasks, images, max_tries
        self._log = round_folder / f"{task}.claims"
        lines = self._log.read_text(encoding="ascii").split() if self._log.exists() else []
        self._own = [Try(*map(int, line.split("."))) for line in lines]

    def file(self, attempt: Try, ending: str) -> Path:
        return self._folder / f"{attempt}.{ending}"

    def fail(self, attempt: Try, reason: str) -> None:
        write_whole(self.file(attempt, "failed"), reason)
        (self._round / "drained").unlink(missing_ok=True)

    def claims(self) -> Iterator[Try]:
        """Its own share first, and then whatever the others have left."""
        # The VRED before this one died during that image.
        for attempt in self._own[-1:]:
            if not any(self.file(attempt, ending).exists() for ending in ("done", "failed")):
                self.fail(attempt, "")
        wanted = [Try(image, 1) for image in range(self._task, self._images, self._tasks)]
        seen: set[Try] = set()
        while wanted:
            seen.update(wanted)
            for attempt in wanted:
                if (self._round / "stopped").exists():
                    return
                if self._claim(attempt):
                    yield attempt
            # A shared folder's listing may lag, and show as free what has been claimed.
            left = [attempt for attempt in self._free() if attempt not in seen]
            if not left:
                (self._round / "drained").touch()
            # Another worker gets the next try, so that one bad machine cannot use up an image's tries.
            failed_here = {attempt.image for attempt in self._own} if self._tasks > 1 else set()
            wanted = [attempt for attempt in left if attempt.image not in failed_here]
            random.Random(self._task).shuffle(wanted)

    def _free(self) -> Iterator[Try]:
        names = set(os.listdir(self._folder))
        for image in range(self._images):
            number = 1
            while f"{image}.{number}.failed" in names:
                number += 1
            if number <= self._max_tries and f"{image}.{number}.claim" not in names:
                yield Try(image, number)

    def _claim(self, attempt: Try) -> bool:
        try:
            self.file(attempt, "claim").touch(exist_ok=False)
        except FileExistsError:
            return False
        with self._log.open("a", encoding="ascii") as log:
            log.write(f"{attempt}\n")
        self._own.append(attempt)
        return True
