"""Reads a whole branch with as few calls to VRED as it can. What the walk has learnt is not asked again."""

from collections.abc import Callable, Sequence
from typing import Any

from . import hierarchy, marks, materials
from .features import descendants
from .fields import FIELDS, Memo
from .targets import type_of
from .transforms import get_transform_quickly
from .values import Json, Sliced
from .wire import Worn

# With fewer children, asking each for its own is as quick as asking whether any has some.
MANY_LEAVES = 4


class Entry:
    __slots__ = ("_shape", "children", "depth", "id", "is_geometry", "name", "node", "parent", "surfaces")

    def __init__(self, node: Any, parent: int | None, depth: int) -> None:
        self.node, self.parent, self.depth = node, parent, depth
        self.id: int = node.getObjectId()
        self.name: str = node.getName()
        self.is_geometry = hierarchy.is_geometry(node)
        self.children: Sequence[Entry] = ()
        self.surfaces = 0
        self._shape: str | None = None

    def shape(self) -> str | None:
        if self.is_geometry and self._shape is None:
            self._shape = marks.mesh_checksum(self.node, self.surfaces)
        return self._shape

    def label(self) -> tuple[str, str]:
        return self.name, self._shape or self.shape() or ""


def describe(node: Any, key: int, name: str, has_path: bool) -> Json:
    """A path grows with its node's depth, so for a very deep node the name stands in for it."""
    row = {"kind": "node", "id": key, "path": name, "name": name, "type": type_of(node)}
    if has_path:
        row["path"] = node.getUniquePath()
    else:
        row["pathless"] = True
    return row


def walk(root: Any) -> Sliced[list[Entry]]:
    """The root and all below it but a shell's surfaces, each node before its children."""
    above = hierarchy.parent_of(root)
    entries: list[Entry] = []
    waiting = [Entry(root, None if above is None else above.getObjectId(), 0)]
    while waiting:
        entry = waiting.pop()
        entries.append(entry)
        nodes = entry.node.getChildren()
        if nodes and entry.is_geometry and entry.node.isShell():
            entry.surfaces = len(nodes)
        elif nodes:
            entry.children = children = []
            for node in nodes:
                children.append(Entry(node, entry.id, entry.depth + 1))
                yield
            if has_only_leaves(entry):
                entries += children
            else:
                waiting += reversed(children)
        yield
    return entries


def has_only_leaves(entry: Entry) -> bool:
    children = entry.children
    if len(children) < MANY_LEAVES or not all(child.is_geometry for child in children):
        return False
    # Beside one shell there are usually more, whose surfaces would all be listed in vain.
    if children[0].node.getChildCount():
        return False
    return len(descendants(entry.node, include_self=False, surfaces=True)) == len(children)


def material(entry: Entry, memo: Memo) -> Worn | None:
    if entry.surfaces:
        return materials.get_material(entry.node)
    known, key = memo.by_node["material"], entry.node.getMaterial().getObjectId()
    if key not in known:
        known[key] = materials.material_of(entry.node)
    return known[key]


def contents(entry: Entry, _: Memo) -> str | None:
    if not entry.children:
        return None
    return marks.sample_checksum(entry, lambda each, most: each.children[:most], Entry.label)


def triangles(entry: Entry, _: Memo) -> int | None:
    return hierarchy.triangles(entry.node, entry.surfaces > 0) if entry.is_geometry else None


KNOWN: dict[str, Callable[[Entry, Memo], Any]] = {
    "parent": lambda entry, _: entry.parent,
    "shape": lambda entry, _: entry.shape(),
    "transform": lambda entry, _: get_transform_quickly(entry.node),
    "contents": contents,
    "material": material,
    "triangles": triangles,
}


def field(name: str) -> Callable[[Entry, Memo], Any]:
    of_node = FIELDS[name]
    return KNOWN.get(name) or (lambda entry, memo: of_node(entry.node, memo))
