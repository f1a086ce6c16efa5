"""Narrows a walk of the scene to the branches whose boxes meet some rays or spaces."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from .values import from_box
from .wire import Query

# In millimetres. A flat part's box has no depth, and a ray along its edge should still meet it.
MARGIN = 0.01


def meets(ray: Sequence[float], box: Sequence[float]) -> bool:
    """The ray is an origin and a direction; the box is its lowest and its highest corner."""
    enters, leaves = 0.0, math.inf
    for start, step, low, high in zip(ray[:3], ray[3:], box[:3], box[3:], strict=True):
        near, far = sorted((edge - start) / (step or 1e-30) for edge in (low - MARGIN, high + MARGIN))
        enters, leaves = max(enters, near), min(leaves, far)
    return enters <= leaves


def may_enter(space: Sequence[Sequence[float]], box: Sequence[float]) -> bool:
    """The space lies on the positive side of some planes, each a unit normal and an offset."""
    for x, y, z, offset in space:
        furthest = x * box[3 if x > 0 else 0] + y * box[4 if y > 0 else 1] + z * box[5 if z > 0 else 2]
        if furthest + offset < -MARGIN:
            return False
    return True


def narrowed_by(query: Query) -> Callable[[Any], bool]:
    rays, spaces, left_out = query.get("along", []), query.get("within", []), set(query.get("without", []))
    is_anywhere = "along" not in query and "within" not in query

    def test(node: Any) -> bool:
        box = None if is_anywhere else from_box(node.getWorldBoundingBox())
        if box and not (any(meets(ray, box) for ray in rays) or any(may_enter(each, box) for each in spaces)):
            return False
        return not left_out or node.getObjectId() not in left_out

    return test
