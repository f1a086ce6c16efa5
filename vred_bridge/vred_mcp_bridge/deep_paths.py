"""A unique path names every ancestor, so the paths of a very deep chain grow with the square of its length.

Once a list holds enough long paths, its further very deep nodes go by `name#id`, which tools accept too.
"""

from typing import Any

from .hierarchy import depth_of
from .targets import describe, exists, is_in_scene, look_up, type_of
from .wire import Kind, Target

VERY_DEEP = 256
# No very deep node has a shorter path.
LONG_PATH = 1000
MAX_CHARACTERS = 500_000


class PathBudget:
    def __init__(self) -> None:
        self.left = MAX_CHARACTERS
        self.depths: dict[int, int] = {}

    def describe(self, kind: Kind, item: Any) -> Target:
        if self.left < 0 and kind == "node" and depth_of(item, self.depths) > VERY_DEEP:
            key, name = item.getObjectId(), item.getName()
            return {"kind": kind, "id": key, "path": f"{name}#{key}", "name": name, "type": type_of(item)}
        target = describe(kind, item)
        if len(target["path"]) > LONG_PATH:
            self.left -= len(target["path"])
        return target


def by_name_and_id(reference: str) -> list[Any]:
    """The one node, or none."""
    name, mark, key = reference.rpartition("#")
    node: Any = look_up("node", int(key)) if mark and key.isdecimal() and len(key) < 20 else None
    return [node] if exists(node) and node.getName() == name and is_in_scene(node) else []
