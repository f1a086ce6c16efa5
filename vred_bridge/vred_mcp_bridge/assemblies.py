"""Walks down an assembly to the nodes that can be moved, however deep it is wrapped."""

from typing import Any

from . import hierarchy
from .values import Sliced
from .vred import kernel


def pieces(assembly: Any) -> Sliced[list[Any]]:
    """The shown children with geometry, at the first level that has several or whose parent has a mesh."""
    known: dict[int, bool] = {}
    while True:
        chosen = {child.getObjectId() for child in hierarchy.chosen_children(assembly)}
        found: list[Any] = []
        for child in hierarchy.children_of(assembly):
            is_on = child.getObjectId() in chosen and child.getVisibilityFlag()
            if is_on and (yield from hierarchy.holds_geometry(child, known)):
                found.append(child)
            yield
        if len(found) != 1 or hierarchy.is_geometry(assembly):
            return found
        assembly = found[0]


def has_transform(node: Any) -> bool:
    """One that moves its children too."""
    is_movable = node.isType(kernel.vrdTransformNode) or node.isType(kernel.vrdMatrixTransformNode)
    return is_movable and not hierarchy.is_clip_plane(node)


def carried(node: Any) -> list[int]:
    """The ids of the ancestors without a transform, for which this node may be a carrier."""
    found: list[int] = []
    while (node := hierarchy.parent_of(node)) is not None and not has_transform(node):
        found.append(node.getObjectId())
    return found


def carriers(root: Any) -> Sliced[list[Any]]:
    """The topmost nodes with a transform, shown or not. A group or a switch moves by moving these."""
    found: list[Any] = []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if has_transform(node):
            found.append(node)
        else:
            waiting += reversed(node.getChildren())
        yield
    return found


WALKS = {"pieces": pieces, "carriers": carriers}
