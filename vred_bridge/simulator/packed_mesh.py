"""Meshes as src/simulator packs them. They stay packed, so that a large model is cheap to hold and save."""

import base64
import struct
from collections.abc import Iterator, Sequence
from typing import Any

from .maths import Box
from .model import Mesh


class _Triples(Sequence[Any]):
    def __init__(self, type_code: str, packed: str) -> None:
        self._layout, self._packed = f"3{type_code}", packed

    def __len__(self) -> int:
        return len(self._packed) // 16  # Twelve bytes, in base64.

    def __iter__(self) -> Iterator[Any]:
        return struct.iter_unpack(self._layout, base64.b64decode(self._packed))

    def __getitem__(self, index: Any) -> Any:
        start = 16 * range(len(self))[index]
        return struct.unpack(self._layout, base64.b64decode(self._packed[start : start + 16]))


class PackedMesh(Mesh):
    solid = False

    def __init__(self, packed: dict[str, Any] | None = None) -> None:
        self.packed = packed or {}

    @property
    def points(self) -> Sequence[Any]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return _Triples("f", self.packed["positions"])

    @property
    def faces(self) -> Sequence[Any]:  # pyright: ignore[reportIncompatibleVariableOverride]
        return _Triples("I", self.packed["indices"])

    triangles = faces  # pyright: ignore[reportAssignmentType]

    @property
    def box(self) -> Box:  # pyright: ignore[reportIncompatibleVariableOverride]
        return tuple(map(float, self.packed["box"]))


class UnreadMesh(Mesh):
    """Only its bounds are known. It is drawn as a box, and has no triangles that could be measured."""
