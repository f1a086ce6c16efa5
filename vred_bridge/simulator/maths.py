"""Vectors, affine matrices and boxes as plain tuples."""

import math
import struct
from collections.abc import Iterable
from typing import NamedTuple

from .quirks import Quirk

PIVOTS_COMPOSE_OTHERWISE = Quirk("pivots-compose-otherwise", is_refused=True)

Vec = tuple[float, ...]
Matrix = tuple[float, ...]  # The top three rows, row by row.
Box = tuple[float, ...]  # The lowest corner, then the highest.

ZERO: Vec = (0.0, 0.0, 0.0)
ONE: Vec = (1.0, 1.0, 1.0)
IDENTITY: Matrix = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0)
EMPTY: Box = (math.inf,) * 3 + (-math.inf,) * 3


def single(values: Iterable[float]) -> Vec:
    """Round to 32 bits, as VRED stores numbers."""
    numbers = tuple(values)
    layout = f"{len(numbers)}f"
    return struct.unpack(layout, struct.pack(layout, *numbers))


def add(a: Vec, b: Vec) -> Vec:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def subtract(a: Vec, b: Vec) -> Vec:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def times(a: Vec, factor: float) -> Vec:
    return (a[0] * factor, a[1] * factor, a[2] * factor)


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a: Vec) -> Vec:
    return times(a, 1 / (math.hypot(*a) or 1))


def from_axes(x: Vec, y: Vec, z: Vec, origin: Vec = ZERO) -> Matrix:
    return tuple(column[row] for row in range(3) for column in (x, y, z, origin))


def multiply(left: Matrix, right: Matrix) -> Matrix:
    if right is IDENTITY:
        return left
    if left is IDENTITY:
        return right
    a, b, c, d, e, f, g, h, i, j, k, w = left
    m, n, o, p, q, r, s, t, u, v, x, y = right
    return (
        a * m + b * q + c * u, a * n + b * r + c * v, a * o + b * s + c * x, a * p + b * t + c * y + d,
        e * m + f * q + g * u, e * n + f * r + g * v, e * o + f * s + g * x, e * p + f * t + g * y + h,
        i * m + j * q + k * u, i * n + j * r + k * v, i * o + j * s + k * x, i * p + j * t + k * y + w,
    )  # fmt: skip


def map_points(matrix: Matrix, points: Iterable[Vec]) -> list[Vec]:
    a, b, c, d, e, f, g, h, i, j, k, w = matrix
    return [
        (a * x + b * y + c * z + d, e * x + f * y + g * z + h, i * x + j * y + k * z + w)
        for x, y, z in points
    ]


def map_point(matrix: Matrix, point: Vec) -> Vec:
    return map_points(matrix, (point,))[0]


def map_direction(matrix: Matrix, direction: Vec) -> Vec:
    return (dot(matrix[0:3], direction), dot(matrix[4:7], direction), dot(matrix[8:11], direction))


def determinant(matrix: Matrix) -> float:
    return dot(matrix[0:3], cross(matrix[4:7], matrix[8:11]))


def invert(matrix: Matrix) -> Matrix:
    """A singular matrix gives the identity, as in Qt."""
    if matrix is IDENTITY:
        return matrix
    volume = determinant(matrix)
    if not volume:
        return IDENTITY
    a, b, c = matrix[0:3], matrix[4:7], matrix[8:11]
    x, y, z = (times(axis, 1 / volume) for axis in (cross(b, c), cross(c, a), cross(a, b)))
    return from_axes(x, y, z, times(map_direction(from_axes(x, y, z), matrix[3::4]), -1))


def rotation_matrix(degrees: Vec, order: str = "XYZ") -> Matrix:
    """The order's first axis is applied first."""
    result = IDENTITY
    for axis in order:
        if angle := math.radians(degrees["XYZ".index(axis)]):
            # Rounding keeps right angles exact.
            c, s = round(math.cos(angle), 15), round(math.sin(angle), 15)
            if axis == "X":
                turn = (1, 0, 0, 0, 0, c, -s, 0, 0, s, c, 0)
            elif axis == "Y":
                turn = (c, 0, s, 0, 0, 1, 0, 0, -s, 0, c, 0)
            else:
                turn = (c, -s, 0, 0, s, c, 0, 0, 0, 0, 1, 0)
            result = multiply(turn, result)
    return result


def euler_angles(rotation: Matrix, order: str = "XYZ") -> Vec:
    i, j, k = ("XYZ".index(axis) for axis in order)
    sign = 1 if (j - i) % 3 == 1 else -1
    cosine = math.hypot(rotation[4 * i + i], rotation[4 * j + i])
    angles = [0.0, 0.0, 0.0]
    angles[j] = math.atan2(-sign * rotation[4 * k + i], cosine)
    if cosine > 1e-6:
        angles[i] = math.atan2(sign * rotation[4 * k + j], rotation[4 * k + k])
        angles[k] = math.atan2(sign * rotation[4 * j + i], rotation[4 * i + i])
    else:
        angles[i] = math.atan2(-sign * rotation[4 * j + k], rotation[4 * j + j])
    return tuple(math.degrees(angle) + 0.0 for angle in angles)


def quaternion_matrix(quaternion: Vec) -> Matrix:
    size = math.hypot(*quaternion) or 1
    x, y, z, w = (part / size for part in quaternion)
    return from_axes(
        (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
        (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
        (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
    )


def look_at(eye: Vec, at: Vec, up: Vec) -> Matrix:
    """The frame of a camera, which looks down its own -Z."""
    back = unit(subtract(eye, at))
    right = unit(cross(up, back))
    return from_axes(right, cross(back, right), back, eye)


class Transform(NamedTuple):
    translation: Vec = ZERO
    rotation: Vec = ZERO
    scale: Vec = ONE
    order: str = "XYZ"
    rotate_pivot: Vec = ZERO
    rotate_pivot_translation: Vec = ZERO
    scale_pivot: Vec = ZERO
    scale_pivot_translation: Vec = ZERO
    shear: Vec = ZERO
    orientation: Vec = ZERO

    def matrix(self) -> Matrix:
        """Composed as in Maya: scale and shear about one pivot, rotate about the other, translate."""
        if self[1:] == REST[1:]:
            x, y, z = self.translation
            return (1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z) if x or y or z else IDENTITY
        (x, y, z), (xy, xz, yz) = self.scale, self.shear
        scaling = (x, xy * y, xz * z, 0.0, 0.0, y, yz * z, 0.0, 0.0, 0.0, z, 0.0)
        turning = multiply(rotation_matrix(self.rotation, self.order), rotation_matrix(self.orientation))
        turned = _about(turning, self.rotate_pivot, add(self.translation, self.rotate_pivot_translation))
        pivot = self.rotate_pivot if PIVOTS_COMPOSE_OTHERWISE else self.scale_pivot
        return multiply(turned, _about(scaling, pivot, self.scale_pivot_translation))

    def fitted(self, matrix: Matrix) -> "Transform":
        """The transform with these pivots that gives the matrix, less any shear."""
        axes = [matrix[column::4] for column in range(3)]
        scale = [math.hypot(*axis) for axis in axes]
        if determinant(matrix) < 0:
            scale[0] = -scale[0]
        turn = from_axes(*(times(axis, 1 / (size or 1)) for axis, size in zip(axes, scale, strict=True)))
        rotation = single(euler_angles(turn, self.order))
        rest = self._replace(
            translation=ZERO, rotation=rotation, scale=single(scale), shear=ZERO, orientation=ZERO
        )
        return rest._replace(translation=single(subtract(matrix[3::4], rest.matrix()[3::4])))


REST = Transform()


def _about(linear: Matrix, pivot: Vec, shift: Vec) -> Matrix:
    x, y, z = add(shift, subtract(pivot, map_direction(linear, pivot)))
    return (*linear[0:3], x, *linear[4:7], y, *linear[8:11], z)


def box_around(points: Iterable[Vec]) -> Box:
    columns = list(zip(*points, strict=True))
    return (*map(min, columns), *map(max, columns)) if columns else EMPTY


def union(boxes: list[Box]) -> Box:
    if len(boxes) < 2:
        return boxes[0] if boxes else EMPTY
    a, b, c, d, e, f = zip(*boxes, strict=True)
    return (min(a), min(b), min(c), max(d), max(e), max(f))


def map_box(matrix: Matrix, box: Box) -> Box:
    x0, y0, z0, x1, y1, z1 = box
    if x0 > x1:
        return EMPTY
    a, b, c, d, e, f, g, h, i, j, k, w = matrix
    x, y, z = (x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2
    p, q, r = x1 - x, y1 - y, z1 - z
    x, y, z = a * x + b * y + c * z + d, e * x + f * y + g * z + h, i * x + j * y + k * z + w
    p, q, r = (
        abs(a * p) + abs(b * q) + abs(c * r),
        abs(e * p) + abs(f * q) + abs(g * r),
        abs(i * p) + abs(j * q) + abs(k * r),
    )
    return (x - p, y - q, z - r, x + p, y + q, z + r)


def centre(box: Box) -> Vec:
    return times(add(box[:3], box[3:]), 0.5)
