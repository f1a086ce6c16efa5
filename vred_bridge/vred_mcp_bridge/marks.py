"""What tells an object from its namesakes once its id is gone, after the scene is loaded again.

The server does the matching, in src/changes/matching.ts.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from .features import object_box
from .following import following
from .hierarchy import children_named, is_geometry, is_shell, line_up, parent_of
from .materials import get_look
from .targets import LISTS, describe, find_by_id, node_at, type_of
from .transforms import get_transform
from .values import Json, Sliced, is_target
from .vred import vrNodeService
from .wire import Kind, Mark, QueryThrough

# Each edit records its targets' namesakes. With more, it cannot be undone after a reload.
MAX_NAMESAKES = 250
CONTENTS_SAMPLE = 12


def checksum(value: Any) -> str:
    return f"{zlib.crc32(ascii(value).encode()):x}"


def mesh_checksum(geometry: Any, surfaces: int) -> str:
    box = object_box(geometry) or []
    return checksum([surfaces or geometry.getPrimitiveCount(), *[f"{value + 0.0:.5g}" for value in box]])


def shape(node: Any) -> str | None:
    """Of a geometry's own mesh, wherever it stands."""
    return mesh_checksum(node, node.getChildCount() if node.isShell() else 0) if is_geometry(node) else None


def sample_checksum(
    top: Any, first_children: Callable[[Any, int], Sequence[Any]], label: Callable[[Any], tuple[str, str]]
) -> str | None:
    sample = [top]
    for each in sample:
        if not (room := CONTENTS_SAMPLE + 1 - len(sample)):
            break
        sample += first_children(each, room)
    return checksum(sorted(map(label, sample[1:]))) if len(sample) > 1 else None


def contents(node: Any) -> str | None:
    """Of the names and shapes of the first few nodes below."""

    def first_children(each: Any, most: int) -> list[Any]:
        count = min(most, each.getChildCount())
        return [each.getChild(index) for index in range(count)] if count and not is_shell(each) else []

    return sample_checksum(node, first_children, lambda each: (each.getName(), shape(each) or ""))


def node_mark(node: Any, key: int, name: str, parent_id: int | None, has_namesakes: bool = False) -> Mark:
    mark: Mark = {"kind": "node", "id": key, "name": name, "type": type_of(node)}
    if parent_id is not None:
        mark["parent"] = parent_id
    if own := shape(node):
        mark["shape"] = own
    if has_namesakes and (below := contents(node)):
        mark["contents"] = below
    if has_namesakes and (transform := get_transform(node)):
        mark["transform"] = transform
    return mark


def family_marks(parent: Any, parent_id: int, wanted: dict[int, Any]) -> Iterator[Mark]:
    by_name: dict[str, dict[int, Any]] = defaultdict(dict)
    for key, node in wanted.items():
        by_name[node.getName()][key] = node
    for child in children_named(parent, set(by_name)) if parent.getChildCount() > len(wanted) else []:
        by_name[child.getName()][child.getObjectId()] = child
    for name, namesakes in by_name.items():
        is_crowded = len(namesakes.keys() - wanted.keys()) > MAX_NAMESAKES
        for key, node in namesakes.items():
            if not is_crowded:
                yield node_mark(node, key, name, parent_id, len(namesakes) > 1)
            elif key in wanted:
                yield {**node_mark(node, key, name, parent_id), "crowded": True}


def lineage(nodes: Iterable[Any]) -> list[Mark]:
    """The nodes, their ancestors, and the siblings that share a name with any of those."""
    root = vrNodeService.getRootNode()
    met: dict[int, Any] = {}
    families: dict[int, dict[int, Any]] = defaultdict(dict)
    for node in nodes:
        line = line_up(node, met)
        met.update(line)
        for (key, child), (parent_id, _) in pairwise(line):
            families[parent_id][key] = child
    below = (mark for key, wanted in families.items() for mark in family_marks(met[key], key, wanted))
    return [node_mark(root, root.getObjectId(), root.getName(), None), *below]


def with_namesakes(kind: Kind, ids: set[int]) -> Iterator[Any]:
    items = LISTS[kind]()
    names = {item.getName() for item in items if item.getObjectId() in ids}
    for item in items:
        if item.getName() in names:
            yield describe(kind, item) | ({"look": get_look(item)} if kind == "material" else {})


def targets_in(value: Any) -> Iterator[Json]:
    if is_target(value):
        yield value
        yield from targets_in(value.get("surfaces"))
    elif isinstance(value, (dict, list)):
        for member in value.values() if isinstance(value, dict) else value:
            if isinstance(member, (dict, list)):
                yield from targets_in(member)


def marks_of(edit: Any) -> list[Mark]:
    """For every object that a finished edit mentions. A failure here must not report the edit as failed."""
    by_kind: dict[str, dict[int, Json]] = defaultdict(dict)
    for target in targets_in(edit):
        if target["id"] > 0:
            by_kind[target["kind"]][target["id"]] = target
    with suppress(Exception):
        following.add([target for targets in by_kind.values() for target in targets.values()])
        present: set[int] = set()
        found = [find_by_id(target, present) for target in by_kind["node"].values()]
        nodes = [node for node in found if node is not None]
        others = [
            mark for kind in LISTS if by_kind[kind] for mark in with_namesakes(kind, set(by_kind[kind]))
        ]
        return (lineage(nodes) if nodes else []) + others
    return []


def reachable(through: QueryThrough) -> Sliced[list[Any]]:
    """The root, and what lies below it through nodes of these names, or of the names along these paths."""
    names = set(through["names"])
    for path in through["paths"]:
        node = node_at(path)
        while node is not None:
            names.add(node.getName())
            node = parent_of(node)
        yield
    found = [vrNodeService.getRootNode()]
    for node in found:
        found += children_named(node, names)
        yield
    return found
