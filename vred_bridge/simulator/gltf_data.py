"""The container, buffers and meshes of a glTF file."""

import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from .model import Mesh

Json = dict[str, Any]

_FORMATS = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
_TRIANGLES = 4


class Document:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        self._folder = path.parent
        self._buffers: dict[int, bytes] = {}
        self._meshes: dict[tuple[int, int | None], Mesh] = {}
        if data[:4] == b"glTF":
            end = 20 + struct.unpack_from("<I", data, 12)[0]
            if len(data) > end:
                self._buffers[0] = data[end + 8 :]
            data = data[20:end]
        self.json: Json = json.loads(data)

    def _buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            uri = self.json["buffers"][index]["uri"]
            if uri.startswith("data:"):
                self._buffers[index] = base64.b64decode(uri.partition(",")[2])
            else:
                self._buffers[index] = (self._folder / unquote(uri)).read_bytes()
        return self._buffers[index]

    def _read(self, index: int, width: int) -> list[tuple[Any, ...]]:
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        layout = struct.Struct(f"<{width}{_FORMATS[accessor['componentType']]}")
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        data, stride = self._buffer(view["buffer"]), view.get("byteStride", layout.size)
        return [layout.unpack_from(data, start + stride * i) for i in range(accessor["count"])]

    def mesh(self, primitive: Json) -> Mesh:
        key = (primitive["attributes"]["POSITION"], primitive.get("indices"))
        if key not in self._meshes:
            self._meshes[key] = self._read_mesh(*key, primitive.get("mode", _TRIANGLES)) or self._bounds(
                key[0]
            )
        return self._meshes[key]

    def _read_mesh(self, positions: int, indices: int | None, mode: int) -> Mesh | None:
        try:
            points = self._read(positions, 3)
            order = range(len(points)) if indices is None else [i for (i,) in self._read(indices, 1)]
        except (LookupError, OSError, ValueError, struct.error):
            return None
        if mode != _TRIANGLES or max(order, default=0) >= len(points):
            return None
        return Mesh(points, list(zip(order[0::3], order[1::3], order[2::3], strict=False)))

    def _bounds(self, positions: int) -> Mesh:
        accessor = self.json["accessors"][positions]
        return Mesh.of_box((*accessor["min"], *accessor["max"])) if "min" in accessor else Mesh()
