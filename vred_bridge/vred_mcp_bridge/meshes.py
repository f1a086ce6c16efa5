"""What a read can ask of a geometry's vertices and surfaces."""

import base64
import math
from array import array
from typing import Any

from .assignments import centre_of
from .features import object_box
from .hierarchy import is_geometry, triangles
from .values import Json


def meshes_of(geometry: Any) -> list[Any]:
    return [*filter(is_geometry, geometry.getChildren())] if geometry.isShell() else [geometry]


def mesh(geometry: Any) -> Json | None:
    positions, indices = array("f"), array("I")
    for part in meshes_of(geometry):
        if triangles(part):
            first = len(positions) // 3
            indices.extend([index + first for index in part.getIndices()] if first else part.getIndices())
            positions.extend(part.getPositions())
    if not indices:
        return None
    packed = {"positions": positions, "indices": indices}
    return {key: base64.b64encode(values).decode() for key, values in packed.items()}


def spread(geometry: Any) -> list[float] | None:
    positions = [value for part in meshes_of(geometry) for value in part.getPositions()]
    count = len(positions) // 3
    if count == 0:
        return None
    mean = [sum(positions[axis::3]) / count for axis in range(3)]
    return [*mean, math.dist(positions, mean * count) / math.sqrt(count)]


def shell_surfaces(geometry: Any) -> list[Json] | None:
    if not geometry.isShell():
        return None
    return [
        {"name": surface.getName(), "centre": centre_of(surface), "box": object_box(surface)}
        for surface in geometry.getChildren()
    ]
