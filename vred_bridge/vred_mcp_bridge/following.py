"""Follows recorded objects through saving and reopening, so that a copy in one's place is not taken for it.

Ids last only for one load. At a save, the place of each object in that very file is noted in the home
folder. Right after that file is loaded, each place gives the object's new id. The scene is never marked.
"""

import builtins
import json
import os
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from .saves import file_key
from .targets import LISTS, find_by_id, node_at, type_of
from .wire import FollowedIdsArgs, FollowedIdsResult

# These bound the time that the artist's saves and loads take longer. The newest objects are kept.
MAX_OBJECTS = 10_000
MAX_AT_ONCE = 5_000
MAX_PATH_LENGTH = 2_000
GONE = 0


def version_of(file: str) -> list[int]:
    status = os.stat(file)
    return [status.st_mtime_ns, status.st_size]


def names_by_id(kinds: set[str]) -> dict[str, dict[int, str]]:
    return {
        kind: {item.getObjectId(): item.getName() for item in listed()}
        for kind, listed in LISTS.items()
        if kind in kinds
    }


class Following:
    def __init__(self) -> None:
        self.epoch = ""
        # By its key as recorded, each object as it is in this load. Builtins outlast a reload of the plug-in.
        self.objects: dict[str, dict[str, Any]] = builtins.__dict__.setdefault("vred_mcp_followed", {})

    def add(self, targets: Collection[Mapping[str, Any]]) -> None:
        if len(targets) > MAX_AT_ONCE:
            return
        for target in targets:
            key = f"{self.epoch} {target['kind']}:{target['id']}"
            self.objects.pop(key, None)
            self.objects[key] = {name: target[name] for name in ("kind", "id", "type")}
        for key in list(islice(self.objects, max(0, len(self.objects) - MAX_OBJECTS))):
            del self.objects[key]

    def ids(self, args: FollowedIdsArgs) -> FollowedIdsResult:
        found = {key: self.objects.get(f"{args['epoch']} {key}") for key in args["keys"]}
        return {"ids": {key: each["id"] for key, each in found.items() if each}}

    def note_places(self, home: str, file: str) -> None:
        if not (home and self.objects):
            return
        with suppress(Exception):  # The artist's save must go through, and VRED's sandbox may raise anything.
            names = names_by_id({each["kind"] for each in self.objects.values()})
            places: list[tuple[str, str, str | None]] = []
            for key, each in self.objects.items():
                if each["kind"] == "node":
                    node = None if each["id"] == GONE else find_by_id(each)
                    path = None if node is None else node.getUniquePath()
                else:
                    path = names[each["kind"]].get(each["id"])
                if len(path or "") <= MAX_PATH_LENGTH:
                    places.append((key, each["kind"], path))
            note = note_of(home, file)
            note.parent.mkdir(mode=0o700, exist_ok=True)
            text = json.dumps({"version": 1, "file_version": version_of(file), "places": places})
            note.write_text(text, encoding="utf-8")

    def resume(self, home: str, file: str) -> None:
        """Only for a file that has just been loaded: any work in the scene may shift its places."""
        if not (home and file):
            return
        with suppress(Exception):
            note = json.loads(note_of(home, file).read_bytes())
            if note["file_version"] != version_of(file):
                return
            sole: dict[tuple[str, str], int] = {}
            for kind, names in names_by_id({kind for _, kind, _ in note["places"]}).items():
                counts = Counter(names.values())
                sole |= {(kind, name): key for key, name in names.items() if counts[name] == 1}
            for key, kind, path in note["places"]:
                if path is None:
                    self.objects[key] = {"kind": kind, "id": GONE}
                elif (kind, path) in sole:
                    self.objects[key] = {"kind": kind, "id": sole[kind, path]}
                elif kind == "node" and (node := node_at(path)) is not None:
                    self.objects[key] = {"kind": kind, "id": node.getObjectId(), "type": type_of(node)}


def note_of(home: str, file: str) -> Path:
    return Path(home, "followed", f"{file_key(os.path.realpath(file))}.json")


following = Following()
