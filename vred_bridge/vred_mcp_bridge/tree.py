"""Reads a whole branch with as few calls to VRED as it can. What the walk has learnt is not asked again."""

from collections.abc import Sequence
from typing import Any

from . import hierarchy, marks
from .assignments import worn
from .fields import FIELDS, Field, Memo
from .outline import Outline
from .transforms import get_transform_quickly
from .values import Sliced


class Entry:
    __slots__ = ("_shape", "children", "depth", "id", "name", "node", "parent", "path", "surfaces")

    def __init__(self, node: Any, key: int, parent: int | None, depth: int) -> None:
        self.node, self.id, self.parent, self.depth = node, key, parent, depth
        self.name: str = node.getName()
        self.path: str | None = None
        self.children: Sequence[Entry] = ()
        self.surfaces: Sequence[Any] = ()
        self._shape: str | None = None

    def shape(self) -> str | None:
        if self._shape is None and hierarchy.is_geometry(self.node):
            self._shape = marks.mesh_checksum(self.node, len(self.surfaces))
        return self._shape

    def label(self) -> tuple[str, str]:
        return self.name, self._shape or self.shape() or ""


class Paths:
    """Builds a unique path as the parent's, then `/index:name`.

    The reference gives neither the separator, nor what the index counts, nor how a name is escaped. So VRED
    is asked for the first path of each kind, and for every path once one has differed.
    """

    def __init__(self, may_build: bool) -> None:
        self.confirmed: set[Any] = set()
        self.may_build = may_build

    def of_child(self, parent: Entry, index: int) -> str:
        child, digits = parent.children[index], str(index)
        name = child.name
        if not self.may_build or parent.parent is None or not name or name != name.strip():
            return child.node.getUniquePath()
        path = f"{parent.path}/{digits}:{name}"
        # Behind a sibling of another name, an index that counted only namesakes would show.
        place = type(parent.node), len(digits), name == parent.children[0].name
        if place in self.confirmed and self.confirmed.issuperset(name):
            return path
        self.confirmed.update(name, [place])
        actual = child.node.getUniquePath()
        self.may_build = actual == path
        return actual


def walk(root: Any, path_depth: float) -> Sliced[list[Entry]]:
    """The root and all below it but a shell's surfaces, each node before its children."""
    outline = Outline()
    yield from outline.read(root)
    entries = yield from walk_with(outline, root, path_depth)
    # The artist works on between frames, after which a built path may lead to a namesake.
    return (yield from walk_with(Outline(), root, path_depth)) if outline.is_outdated() else entries


def walk_with(outline: Outline, root: Any, path_depth: float) -> Sliced[list[Entry]]:
    """Paths are built only beside VRED's list, which tells afterwards whether their indexes still hold."""
    above, paths = hierarchy.parent_of(root), Paths(may_build=bool(outline.numbers))
    top = Entry(root, root.getObjectId(), None if above is None else above.getObjectId(), 0)
    top.path = root.getUniquePath()
    entries, waiting = [], [top]
    while waiting:
        entry = waiting.pop()
        entries.append(entry)
        nodes, ids = outline.children(entry.node, entry.id)
        if nodes and hierarchy.is_shell(entry.node):
            entry.surfaces = nodes
        elif nodes:
            entry.children = children = []
            for index, node in enumerate(nodes):
                children.append(
                    Entry(node, ids[index] if ids else node.getObjectId(), entry.id, entry.depth + 1)
                )
                if entry.depth < path_depth:
                    children[index].path = paths.of_child(entry, index)
                yield
            waiting += reversed(children)
        yield
    return entries


def contents(entry: Entry, _: Memo) -> str | None:
    if not entry.children:
        return None
    return marks.sample_checksum(entry, lambda each, most: each.children[:most], Entry.label)


def triangles(entry: Entry, _: Memo) -> int | None:
    return (
        hierarchy.triangles(entry.node, bool(entry.surfaces)) if hierarchy.is_geometry(entry.node) else None
    )


def of_node(get: Field) -> Field:
    return lambda entry, memo: get(entry.node, memo)


ENTRY_FIELDS: dict[str, Field] = {name: of_node(get) for name, get in FIELDS.items()} | {
    "parent": lambda entry, _: entry.parent,
    "shape": lambda entry, _: entry.shape(),
    "transform": lambda entry, _: get_transform_quickly(entry.node),
    "contents": contents,
    "material": lambda entry, memo: worn(entry.node, entry.surfaces, memo.by_node["material"]),
    "triangles": triangles,
}
