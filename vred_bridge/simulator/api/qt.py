"""The part of PySide6.QtGui that VRED's API speaks in."""

import base64
from collections.abc import Sequence

from .. import link, maths


class QVector3D:
    __slots__ = ("_values",)

    def __init__(self, *values: float) -> None:
        if len(values) not in (0, 3) or not all(isinstance(value, int | float) for value in values):
            raise TypeError("QVector3D takes three numbers")
        self._values = maths.single(values or maths.ZERO)

    def x(self) -> float:
        return self._values[0]

    def y(self) -> float:
        return self._values[1]

    def z(self) -> float:
        return self._values[2]

    def toTuple(self) -> maths.Vec:
        return self._values

    def __bool__(self) -> bool:
        return any(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, QVector3D) and self._values == other._values

    def __repr__(self) -> str:
        return "PySide6.QtGui.QVector3D({:f}, {:f}, {:f})".format(*self._values)


class QVector2D:
    def __init__(self, x: float = 0, y: float = 0) -> None:
        self._values = (x, y)

    def toTuple(self) -> tuple[float, float]:
        return self._values


class QMatrix4x4:
    __slots__ = ("_rows",)

    def __init__(self, *values: float | Sequence[float]) -> None:
        given = values[0] if len(values) == 1 and isinstance(values[0], Sequence) else values
        numbers = [value for value in given if isinstance(value, int | float)]
        if values and not len(numbers) == len(given) == 16:
            raise TypeError("QMatrix4x4 takes sixteen numbers, row by row")
        self._rows = maths.single(numbers or (*maths.IDENTITY, 0, 0, 0, 1))

    def data(self) -> maths.Vec:
        rows = self._rows
        return rows[0::4] + rows[1::4] + rows[2::4] + rows[3::4]

    def copyDataTo(self) -> maths.Vec:
        return self._rows

    def __eq__(self, other: object) -> bool:
        return isinstance(other, QMatrix4x4) and self._rows == other._rows

    def __repr__(self) -> str:
        return f"PySide6.QtGui.QMatrix4x4({self._rows})"


# source: PySide6, QImage
class QImage:
    def __init__(self, file: str) -> None:
        image = link.call("pixels", file)
        self._width, self._height = image["width"], image["height"]
        self._bytes = base64.b64decode(image["data"])

    def width(self) -> int:
        return self._width

    def height(self) -> int:
        return self._height

    def pixel(self, x: int, y: int) -> int:
        start = 3 * (y * self._width + x)
        return int.from_bytes(b"\xff" + self._bytes[start : start + 3], "big")


def to_vector(values: maths.Vec) -> QVector3D:
    vector = QVector3D.__new__(QVector3D)
    vector._values = maths.single(values)
    return vector


def to_matrix(matrix: maths.Matrix) -> QMatrix4x4:
    result = QMatrix4x4.__new__(QMatrix4x4)
    result._rows = maths.single((*matrix, 0, 0, 0, 1))
    return result
