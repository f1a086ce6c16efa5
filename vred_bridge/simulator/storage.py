"""Scene files: the simulator's own JSON format, whatever the extension, and Wavefront OBJ."""

import json
from pathlib import Path
from typing import Any

from . import maths
from .described import load_gltf
from .model import Clipping, Item, Lens, Mesh, Node, Props, RenderSettings
from .packed_mesh import PackedMesh, UnreadMesh
from .scene import Scene

_FORMAT = "vred-mcp simulated scene 1"
_OBJECTS = {kind.__name__: kind for kind in (Scene, Node, Item, Props, Mesh, PackedMesh, UnreadMesh)}
_RECORDS = {kind.__name__: kind for kind in (maths.Transform, Lens, RenderSettings, Clipping)}
_TRANSIENT = {"id", "handle", "alive", "items", "undrawn", "recording", "box", "triangles"}


def is_saved(key: str) -> bool:
    return key not in _TRANSIENT and not key.startswith(("_", "cached_"))


def save(scene: Scene, path: Path) -> None:
    objects: list[object] = [scene]
    numbers = {id(scene): 0}

    def encode(value: Any) -> Any:
        name = type(value).__name__
        if name in _OBJECTS:
            if not getattr(value, "alive", True):
                return None
            if id(value) not in numbers:
                numbers[id(value)] = len(objects)
                objects.append(value)
            return {"object": numbers[id(value)]}
        if isinstance(value, tuple):
            return {name: [encode(part) for part in value]}
        if isinstance(value, list):
            return [encode(part) for part in value if getattr(part, "alive", True)]
        return {"dict": value} if isinstance(value, dict) else value

    # Encoding appends to the list being walked, so that a deep tree needs no recursion.
    table = [
        [type(each).__name__, {key: encode(value) for key, value in vars(each).items() if is_saved(key)}]
        for each in objects
    ]
    path.write_text(json.dumps({"format": _FORMAT, "objects": table}), encoding="utf-8")


def _load_saved(path: Path) -> Scene:
    def decode(value: Any) -> Any:
        if isinstance(value, list):
            return [decode(part) for part in value]
        if not isinstance(value, dict):
            return value
        ((tag, content),) = value.items()
        if tag == "object":
            return objects[content]
        if tag == "dict":
            return content
        return tuple(decode(content)) if tag == "tuple" else _RECORDS[tag](*decode(content))

    try:
        document = json.loads(path.read_bytes())
        if document["format"] != _FORMAT:
            raise ValueError
        objects: list[Any] = [_OBJECTS[name]() for name, _ in document["objects"]]
        for each, (_, values) in zip(objects, document["objects"], strict=True):
            vars(each).update({key: decode(value) for key, value in values.items() if is_saved(key)})
        if not isinstance(objects[0], Scene):
            raise ValueError
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ValueError("not a format that the simulator reads") from error
    return objects[0]


def _load_obj(path: Path) -> Scene:
    points: list[maths.Vec] = []
    faces: list[list[int]] = []
    for words in map(str.split, path.read_text(encoding="utf-8").splitlines()):
        if words[:1] == ["v"] and len(words) > 3:
            points.append(maths.single(map(float, words[1:4])))
        elif words[:1] == ["f"] and len(words) > 3:
            numbers = [int(word.partition("/")[0]) for word in words[1:]]
            faces.append([number - 1 if number > 0 else len(points) + number for number in numbers])
    if not faces or not all(0 <= index < len(points) for face in faces for index in face):
        raise ValueError("no readable faces")
    scene = Scene()
    scene.root.add(Node("geometry", path.stem, mesh=Mesh(points, faces)))
    return scene.finish()


def load(path: Path) -> Scene:
    """Raises OSError or ValueError for a file that cannot be read."""
    suffix = path.suffix.lower()
    if suffix in (".gltf", ".glb"):
        # The simulator exports its own format under any name but .obj.
        with path.open("rb") as file:
            is_export = _FORMAT.encode() in file.read(64)
        return _load_saved(path) if is_export else load_gltf(path)
    return _load_obj(path) if suffix == ".obj" else _load_saved(path)


def materials_of(nodes: list[Node]) -> list[Item]:
    """What the nodes use, with the members of switches."""
    found = list(dict.fromkeys(node.props.material for node in nodes if node.props.material))
    for material in found:
        found += [m for m in material.props.members if m.kind != "texture" and m not in found]
    return found


def export(nodes: list[Node], path: Path) -> None:
    if path.suffix.lower() == ".obj":
        lines: list[str] = []
        for node in (each for top in nodes for each in top.walk()):
            if mesh := node.props.mesh:
                lines.append(f"o {' '.join(node.props.name.split())}")
                lines += [f"v {x} {y} {z}" for x, y, z in maths.map_points(node.world(), mesh.points)]
                lines += ["f " + " ".join(str(i - len(mesh.points)) for i in face) for face in mesh.faces]
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return
    scene = Scene()
    copies: dict[Node | None, Node] = {}
    for top in nodes:
        for node in top.walk():
            copies[node] = Node(node.kind, **node.props.own_values())
            copies[node].visible = node.visible
            (scene.root if node is top else copies[node.parent]).add(copies[node])
    scene.materials += materials_of(list(copies.values()))
    save(scene.finish(), path)
