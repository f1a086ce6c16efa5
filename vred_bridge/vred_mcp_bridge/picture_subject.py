"""Whether a camera has any of the model in view. An environment fills a picture without it."""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

from . import hierarchy
from .cameras import sideways
from .editable.review_aids import get_clipping
from .targets import describe
from .values import Json, from_box, from_matrix
from .vred import vrNodeService
from .wire import PictureSubject

# With more boxes than this reaching into the view, some part is taken to be in it.
MAX_BORDERLINE = 50

Vector = list[float]


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def minus(a: Vector, b: Vector) -> Vector:
    return [a[0] - b[0], a[1] - b[1], a[2] - b[2]]


def limits_of(camera: Json, aspect: float) -> Callable[[Vector], list[bool]]:
    """For a point: whether it is within each limit of the view."""
    sight = minus(camera["at"], camera["from"])
    x, y, z = ahead = [part / (math.hypot(*sight) or 1.0) for part in sight]
    u, v, w = right = sideways(camera)
    up = [v * z - w * y, w * x - u * z, u * y - v * x]
    slope = math.tan(math.radians(camera["fov"] / 2)) / (aspect if camera["fov_mode"] == "Horizontal" else 1)
    is_flat = camera["projection"] == "ProjectionOrthographic"
    # The other projections, such as the spherical one, look all around.
    has_edges = is_flat or camera["projection"] == "ProjectionPerspective"
    clipping = get_clipping(None)

    def within(point: Vector) -> list[bool]:
        cut = dot(minus(point, clipping["position"]), clipping["normal"])
        is_kept = not clipping["enabled"] or (cut >= 0 if clipping["flipped"] else cut <= 0)
        if not has_edges:
            return [is_kept]
        ray = minus(point, camera["from"])
        depth, across, high = dot(ray, ahead), dot(ray, right) / aspect, dot(ray, up)
        half = camera["ortho_size"] / 2 if is_flat else depth * slope
        edges = [offset <= half for offset in (across, -across, high, -high)]
        return [is_kept, depth >= camera["near"], depth <= camera["far"], *edges]

    return within


def find_subject(camera: Json, aspect: float) -> PictureSubject:
    """Stops at the first part that is wholly in view. The server judges `borderline` ones by their meshes."""
    within = limits_of(camera, aspect)

    def by_limit(box: hierarchy.Box) -> list[tuple[bool, ...]]:
        corners = product(*zip(box[:3], box[3:], strict=True))
        return list(zip(*(within(list(corner)) for corner in corners), strict=True))

    def may_show(node: Any) -> bool:
        box = from_box(node.getWorldBoundingBox())
        return box is None or all(map(any, by_limit(box)))

    borderline: list[Any] = []
    for geometry in hierarchy.shown_geometry(vrNodeService.getRootNode(), may_show):
        if geometry is not None and (box := hierarchy.own_box(geometry)):
            if len(borderline) == MAX_BORDERLINE or all(map(all, by_limit(box))):
                return {"in_view": True, "borderline": []}
            world = from_matrix(geometry.getWorldTransform())
            borderline.append({"target": describe("node", geometry), "world": world})
    return {"in_view": False, "borderline": borderline}
