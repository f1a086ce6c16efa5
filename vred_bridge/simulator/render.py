"""Flat-shaded pictures of a scene."""

import math
from collections.abc import Sequence

from . import maths
from .canvas import Canvas
from .maths import Vec
from .model import Item, Mesh, Node, shown_material
from .scene import Scene

_FACE_BUDGET = 15_000
_GREY: Vec = (0.45, 0.45, 0.47)
_KEY_LIGHT = maths.unit((-0.35, 0.75, 0.56))  # In the camera's frame, so that every view is lit.

Part = tuple[Node, Mesh, Item | None]


def _encode(color: Vec) -> bytes:
    return bytes([int(255 * min(part, 1.0) ** 0.4545) if part > 0 else 0 for part in color])


def _visible_parts(root: Node) -> list[Part]:
    parts: list[Part] = []
    stack: list[tuple[Node, Item | None]] = [(root, None)]
    while stack:
        node, override = stack.pop()
        if not node.visible or node.kind == "environment":
            continue
        props, children = node.props, node.children
        if props.mesh:
            parts.append((node, props.mesh, override or props.material))
        if node.kind == "material" and props.on:
            override = override or props.material
        elif node.kind == "switch" and props.choice != -2:
            children = children[props.choice : props.choice + 1] if props.choice >= 0 else []
        if children:
            stack += [(child, override) for child in children]
    return parts


def _within_budget(parts: list[Part]) -> list[Part]:
    """Keep the largest parts as they are, and an even sample of the rest as boxes."""
    if sum(len(mesh.faces) for _, mesh, _ in parts) <= _FACE_BUDGET:
        return parts
    parts.sort(key=lambda part: -math.dist((box := part[0].box())[:3], box[3:]))
    left, kept = _FACE_BUDGET // 2, 0
    while (left := left - len(parts[kept][1].faces)) > 0:
        kept += 1
    sample = parts[kept :: 1 + (len(parts) - kept) * 12 // _FACE_BUDGET]
    return parts[:kept] + [(n, m if len(m.faces) <= 12 else Mesh.of_box(m.box), c) for n, m, c in sample]


def _clip(polygon: Sequence[Vec], normal: Vec, offset: float) -> list[Vec]:
    """The part of the polygon where dot(normal, point) is at least the offset."""
    kept: list[Vec] = []
    heights = [maths.dot(normal, point) - offset for point in polygon]
    for i, (point, height) in enumerate(zip(polygon, heights, strict=True)):
        if (height < 0) != (heights[i - 1] < 0):
            step = maths.times(maths.subtract(polygon[i - 1], point), height / (height - heights[i - 1]))
            kept.append(maths.add(point, step))
        if height >= 0:
            kept.append(point)
    return kept


def _shade(material: Item | None, normal: Vec, sky: Vec, exposure: float) -> bytes:
    color, roughness = (material.props.color, material.props.roughness) if material else (_GREY, 0.6)
    lit = max(maths.dot(normal, _KEY_LIGHT), 0.0)
    diffuse = (0.1 + 0.16 * abs(normal[2]) + 0.8 * lit * lit) * exposure
    gloss = max(1 - roughness, 0.0) ** 2 * (0.1 * lit**24 + 0.09 * (1 - abs(normal[2])) ** 4)
    return _encode(maths.add(maths.times(color, diffuse), maths.times(sky, gloss)))


def render(scene: Scene, width: int, height: int) -> Canvas:
    environment = shown_material(scene.environment)
    sky = maths.times(environment.props.color, environment.props.exposure) if environment else _GREY
    canvas = Canvas(width, [_encode(maths.times(sky, 1 - 0.4 * row / height)) for row in range(height)])
    lights = [light.props for light in scene.light_root.children]
    power = sum(min(light.intensity, 3.0) for light in lights if light.on) / len(lights) if lights else 1
    exposure = 0.5 + 0.5 * power

    lens = scene.view()
    view = maths.invert(maths.look_at(lens.eye, lens.at, lens.up))
    flat = lens.projection == "ProjectionOrthographic"
    if flat:
        zoom = height / (lens.height or 1)
    else:
        span = height if lens.fov_mode == "Vertical" else width
        zoom = span / 2 / math.tan(math.radians(min(max(lens.fov, 0.01), 179)) / 2)
    near = lens.near if flat else max(lens.near, 1e-3)
    planes: list[tuple[Vec, float]] = [((0, 0, -1), near), ((0, 0, 1), -lens.far)]
    if scene.clipping.enabled:
        cut = maths.times(
            maths.map_direction(view, scene.clipping.normal), 1 if scene.clipping.flipped else -1
        )
        planes.append((cut, maths.dot(cut, maths.map_point(view, scene.clipping.position))))

    middle_x, middle_y = width / 2, height / 2
    faces: list[tuple[float, list[tuple[float, float]], Vec, bytes]] = []
    for node, mesh, assigned in _within_budget(_visible_parts(scene.root)):
        material = shown_material(assigned)
        matrix = maths.multiply(view, node.world())
        mirrored = maths.determinant(matrix) < 0
        points = maths.map_points(matrix, mesh.points)
        cuts = [(n, offset) for n, offset in planes if any(maths.dot(n, p) < offset for p in points)]
        for face in mesh.faces:
            polygon = [points[index] for index in face]
            a, b, c, d = polygon[0], polygon[len(face) // 4 or 1], polygon[(len(face) + 1) // 2], polygon[-1]
            normal = maths.cross(maths.subtract(c, a), maths.subtract(d, b))
            middle = maths.times(maths.add(maths.add(a, b), maths.add(c, d)), 0.25)
            offset = maths.dot(normal, middle)
            facing = normal[2] if flat else -offset
            if not facing or (mesh.solid and not cuts and (facing < 0) != mirrored):
                continue
            for plane in cuts:
                polygon = _clip(polygon, *plane)
            if len(polygon) < 3:
                continue
            # Nearness, which is z or 1/distance, is linear across the screen.
            if flat:
                outline = [(middle_x + x * zoom, middle_y - y * zoom) for x, y, _ in polygon]
            else:
                outline = [(middle_x - x * zoom / z, middle_y + y * zoom / z) for x, y, z in polygon]
            across, down = -normal[0] / facing / zoom, normal[1] / facing / zoom
            base = (offset if flat else normal[2]) / facing
            nearness = (across, down, base - across * middle_x - down * middle_y)
            color = _shade(material, maths.unit(maths.times(normal, facing)), sky, exposure)
            faces.append((-middle[2], outline, nearness, color))
    faces.sort(key=lambda face: face[0])
    for _, outline, nearness, color in faces:
        canvas.fill(outline, nearness, color)
    canvas.mark()
    return canvas
