"""Narrows a walk of the scene to the branches whose boxes some rays meet."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from .values import from_box

# In millimetres. A flat part's box has no depth, and a ray along its edge should still meet it.
MARGIN = 0.01


def meets(ray: Sequence[float], box: Sequence[float]) -> bool:
    """The ray is an origin and a direction; the box is its lowest and its highest corner."""
    enters, leaves = 0.0, math.inf
    for start, step, low, high in zip(ray[:3], ray[3:], box[:3], box[3:], strict=True):
        near, far = sorted((edge - start) / (step or 1e-30) for edge in (low - MARGIN, high + MARGIN))
        enters, leaves = max(enters, near), min(leaves, far)
    return enters <= leaves


def lies_along(rays: Sequence[Sequence[float]] | None) -> Callable[[Any], bool]:
    def test(node: Any) -> bool:
        if rays is None:
            return True
        box = from_box(node.getWorldBoundingBox())
        return box is None or any(meets(ray, box) for ray in rays)

    return test
