"""World boxes of what is shown. VRED's own are not known to respect switches or visibility."""

from collections.abc import Callable
from typing import Any

from .features import object_box
from .hierarchy import chosen_children, is_environment, is_geometry
from .values import Sliced, from_box, same

Box = list[float]


def own_box(geometry: Any) -> Box | None:
    if geometry.getChildCount() == 0:
        return from_box(geometry.getWorldBoundingBox())
    local = object_box(geometry)
    if local is None:
        return None
    matrix = geometry.getWorldTransform().data()
    spans = [
        [(matrix[4 * j + i] * local[j], matrix[4 * j + i] * local[j + 3]) for j in range(3)] for i in range(3)
    ]
    return [matrix[12 + i] + sum(map(pick, spans[i])) for pick in (min, max) for i in range(3)]


def encloses(outer: Box, inner: Box) -> bool:
    if not outer:
        return False
    has_low = outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] <= inner[2]
    return has_low and outer[3] >= inner[3] and outer[4] >= inner[4] and outer[5] >= inner[5]


def shown_box(
    roots: list[Any],
    tighten: Callable[[Any, Box], Box] = lambda _, box: box,
    recall: Callable[[Any], Box | None] | None = None,
) -> Sliced[Box | None]:
    """The world box of the shown geometry. A branch that cannot widen it is never entered.

    `tighten` is given each geometry with VRED's box of it. `recall` gives a branch's box if that is known.
    """
    total: Box = []

    def widen(box: Box) -> None:
        total[:] = [*map(min, total[:3], box[:3]), *map(max, total[3:], box[3:])] if total else box

    def add(geometry: Any, box: Box | None) -> None:
        if box and not encloses(total, box):
            widen(tighten(geometry, box))

    # Geometry with children, and VRED's box of its whole branch.
    parents: list[tuple[Any, Box]] = []
    for root in roots:
        waiting = [root]
        while waiting:
            yield
            node = waiting.pop()
            if node is not root and not node.getVisibilityFlag():
                continue
            is_mesh = is_geometry(node)
            outer = from_box(node.getWorldBoundingBox()) if total or is_mesh else None
            if (outer and encloses(total, outer)) or is_environment(node):
                continue
            if recall and (known := recall(node)):
                widen(known)
                continue
            children = chosen_children(node)
            waiting += reversed(children)
            if is_mesh and not children:
                add(node, outer)
            elif is_mesh and outer:
                parents.append((node, outer))
    # Of nested branches that reach equally far, the innermost holds the mesh that does, so it goes first.
    parents.reverse()
    measured: set[int] = set()
    for side, sign in enumerate((1, 1, 1, -1, -1, -1)):
        reach = [sign * box[side] for _, box in parents]
        for index in sorted(range(len(parents)), key=reach.__getitem__):
            if total and (sign * total[side] <= reach[index] or same(sign * total[side], reach[index])):
                break
            if index not in measured and not (node := parents[index][0]).isShell():
                add(node, own_box(node))
            measured.add(index)
            yield
    return total or None
