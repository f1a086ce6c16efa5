"""Converts between VRED's values and JSON, and compares them."""

import math
from collections.abc import Callable, Generator, Mapping
from typing import Any, NamedTuple, TypeVar

from .vred import qt

Json = dict[str, Any]
Result = TypeVar("Result")
# Long work yields between small steps, so that the queue can spread it over frames.
Sliced = Generator[Any, None, Result]


def without_pause(steps: Sliced[Result]) -> Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def unchanged(value: Any) -> Any:
    return value


def is_target(value: Any) -> bool:
    return isinstance(value, dict) and "kind" in value and "id" in value


def from_vector(vector: Any) -> list[float]:
    return list(vector.toTuple())


def to_vector(values: list[float]) -> Any:
    return qt.QVector3D(*map(float, values))


def from_matrix(matrix: Any) -> list[float]:
    """Column-major, as the server's maths library has it."""
    return list(matrix.data())


def to_matrix(columns: list[float]) -> Any:
    return qt.QMatrix4x4(*(float(columns[4 * column + row]) for row in range(4) for column in range(4)))


def from_box(box: Any) -> list[float] | None:
    return [*box.getMin().toTuple(), *box.getMax().toTuple()] if box.isValid() else None


def enum_name(member: Any) -> str:
    """The old-style enums of PySide before 6.4 give it as bytes."""
    name = member.name
    return name.decode() if isinstance(name, bytes) else name


class Part(NamedTuple):
    """One getter and setter pair of a value that has several."""

    getter: str
    setter: str
    encode: Callable[[Any], Any] = unchanged
    decode: Callable[[Any], Any] = unchanged


def vector_part(getter: str, setter: str) -> Part:
    return Part(getter, setter, from_vector, to_vector)


def enum_part(getter: str, setter: str, enum: Any) -> Part:
    return Part(getter, setter, enum_name, lambda name: getattr(enum, name))


def read_parts(owner: Any, parts: dict[str, Part]) -> Json:
    return {key: part.encode(getattr(owner, part.getter)()) for key, part in parts.items()}


def write_parts(owner: Any, parts: dict[str, Part], value: Mapping[str, Any]) -> None:
    # Each part is read just before its turn: writing a pivot may shift the parts after it.
    for key, part in parts.items():
        if part.encode(getattr(owner, part.getter)()) != value[key]:
            getattr(owner, part.setter)(part.decode(value[key]))


def same(a: Any, b: Any) -> bool:
    """Equality within 32-bit rounding. Targets are the same when their ids are."""
    if a == b:
        return True
    if isinstance(a, dict) and isinstance(b, dict):
        if "id" in a:
            return a["id"] == b.get("id") and same(a.get("surfaces"), b.get("surfaces"))
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, (int, float)) and isinstance(b, (int, float)):
        return math.isclose(a, b, rel_tol=5e-7, abs_tol=1e-6)
    return False
