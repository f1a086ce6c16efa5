"""Whether a camera has any of the model in view. An environment fills a picture without it."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import product
from typing import Any

from . import hierarchy
from .boxes import Box, own_box
from .cameras import sideways
from .clipping_side import find_kept_side, known_sides
from .editable.review_aids import get_clipping
from .targets import describe, is_in_scene
from .values import Json, enum_name, from_box, from_matrix
from .vred import vrNodeService, vrScenegraphService
from .wire import PictureSubject

# With more boxes than this reaching into the view, some part is taken to be in it.
MAX_BORDERLINE = 50
MAX_NAMED = 5

Vector = list[float]
Limits = Callable[[Vector], list[bool]]


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def minus(a: Vector, b: Vector) -> Vector:
    return [a[0] - b[0], a[1] - b[1], a[2] - b[2]]


def limits_of(camera: Json, aspect: float, kept_side: int) -> Limits:
    """For a point: whether it is within each limit of the view. A `kept_side` of 0 keeps both."""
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
        is_kept = kept_side * cut >= 0
        if not has_edges:
            return [is_kept]
        ray = minus(point, camera["from"])
        depth, across, high = dot(ray, ahead), dot(ray, right) / aspect, dot(ray, up)
        half = camera["ortho_size"] / 2 if is_flat else depth * slope
        edges = [offset <= half for offset in (across, -across, high, -high)]
        return [is_kept, depth >= camera["near"], depth <= camera["far"], *edges]

    return within


def by_limit(within: Limits, box: Box) -> list[tuple[bool, ...]]:
    corners = product(*zip(box[:3], box[3:], strict=True))
    return list(zip(*(within(list(corner)) for corner in corners), strict=True))


def may_show(within: Limits, node: Any) -> bool:
    """A group of one child is judged by that child."""
    is_wrapper = not hierarchy.is_geometry(node) and node.getChildCount() == 1
    box = None if is_wrapper else from_box(node.getWorldBoundingBox())
    return box is None or all(map(any, by_limit(within, box)))


def subject_within(within: Limits) -> PictureSubject:
    """Stops at the first part that is wholly in view. The server judges `borderline` ones by their meshes."""
    borderline: list[Any] = []
    for geometry in hierarchy.shown_geometry(
        vrNodeService.getRootNode(), lambda node: may_show(within, node)
    ):
        if geometry is not None and (box := own_box(geometry)):
            if len(borderline) == MAX_BORDERLINE or all(map(all, by_limit(within, box))):
                return {"in_view": True, "borderline": []}
            world = from_matrix(geometry.getWorldTransform())
            borderline.append({"target": describe("node", geometry), "world": world})
    return {"in_view": False, "borderline": borderline}


def clipped_subject(camera: Json, aspect: float, may_edit: bool) -> PictureSubject:
    """The side that the clipping plane keeps is found out only when it matters."""
    plane = get_clipping(None)
    side = known_sides.get(plane["flipped"]) if plane["enabled"] else 0
    if side is not None:
        return subject_within(limits_of(camera, aspect, side))
    subjects = {side: subject_within(limits_of(camera, aspect, side)) for side in (1, -1)}
    if subjects[1] == subjects[-1]:
        return subjects[1]
    side = find_kept_side(plane["flipped"]) if may_edit else None
    return subjects[side] if side else {"in_view": True, "borderline": [], "may_be_clipped": True}


@lru_cache(maxsize=2)
def meshless_geometry(*_version_of_scene: int) -> list[Any]:
    """Geometry with a size but no triangles. The walk is too long to repeat for each picture of a series."""
    return [
        node
        for node in vrNodeService.getAllNodes(vrNodeService.getRootNode())
        if hierarchy.is_geometry(node)
        and not (node.getPrimitiveCount() or node.isShell())
        and enum_name(node.getPrimitiveType()) == "Triangles"
        and own_box(node)
    ]


def without_mesh(within: Limits) -> list[str]:
    root = vrNodeService.getRootNode()
    info = vrScenegraphService.getNodeInfo([root])
    nodes = meshless_geometry(root.getObjectId(), info.getNodes(), info.getTriangles())
    wanted = {node.getObjectId() for node in nodes if is_in_scene(node) and may_show(within, node)}
    shown = hierarchy.shown_geometry(root) if wanted else []
    return [
        *dict.fromkeys(node.getName() for node in shown if node is not None and node.getObjectId() in wanted)
    ]


def find_subject(camera: Json, aspect: float, may_edit: bool) -> PictureSubject:
    subject = clipped_subject(camera, aspect, may_edit)
    if names := without_mesh(limits_of(camera, aspect, 0)):
        subject["without_mesh"] = {"count": len(names), "examples": names[:MAX_NAMED]}
    return subject
