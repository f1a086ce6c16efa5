"""Tells src/simulator what is in view, so that it can draw a picture."""

import itertools
import math
import weakref
from pathlib import Path
from typing import Any, NamedTuple

from . import link, maths
from .model import Item, Mesh, Node, shown_material
from .packed_mesh import PackedMesh, UnreadMesh
from .quirks import Quirk
from .scene import Scene

EXTENSIONS = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".exr")
_GREY = (0.45, 0.45, 0.47)

CLIPPING_REMOVES_OTHER_SIDE = Quirk("clipping-removes-other-side")
COLORS_ARE_SRGB = Quirk("colors-are-srgb", is_refused=True)
ENVIRONMENT_TURNS_IN_RADIANS = Quirk("environment-turns-in-radians", is_refused=True)
FOCUS_DISTANCE_IN_METRES = Quirk("focus-distance-in-metres", is_refused=True)

# Each mesh is sent once, and then named by its number until it is gone.
_numbers = itertools.count()
_sent: "weakref.WeakKeyDictionary[Mesh, int]" = weakref.WeakKeyDictionary()
_gone: list[int] = []


class Options(NamedTuple):
    """src/simulator/picture.ts says what each one does."""

    alpha: bool = False
    dpi: float = 0
    render_pass: str = "beauty"
    antialias: bool = True
    raytraced: bool = False
    samples: int = 64
    denoise: bool = False
    backplate: str = ""
    environment_rotation: float = 0
    exposure: float = 1
    focus_distance: float = 0
    f_stop: float = 2.8
    annotations: bool = True
    blank: bool = False


def scene_options(scene: Scene) -> Options:
    """What the scene itself says about its pictures."""
    camera, environment = scene.camera.props, shown_material(scene.environment)
    turn = environment.props.rotation[2] if environment else 0
    focus = camera.focus_distance * (1000 if FOCUS_DISTANCE_IN_METRES else 1)
    return Options(
        backplate=scene.backplate() or "",
        environment_rotation=math.degrees(turn) if ENVIRONMENT_TURNS_IN_RADIANS else turn,
        exposure=camera.exposure,
        focus_distance=0 if camera.depth_of_field == "Off" else focus,
        f_stop=camera.f_stop,
    )


def _visible_parts(root: Node) -> list[tuple[Node, Mesh, Item | None]]:
    parts: list[tuple[Node, Mesh, Item | None]] = []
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


def _packed(mesh: Mesh) -> dict[str, Any]:
    if isinstance(mesh, PackedMesh):
        return mesh.packed
    if isinstance(mesh, UnreadMesh) and mesh.points:
        mesh = Mesh.of_box(mesh.box)
    positions, indices = link.pack("f", mesh.points), link.pack("I", mesh.triangles)
    return {"positions": positions, "indices": indices, "solid": mesh.solid}


def _send_meshes(meshes: list[Mesh]) -> None:
    added: dict[int, Any] = {}
    for mesh in meshes:
        if mesh not in _sent:
            number = _sent[mesh] = next(_numbers)
            weakref.finalize(mesh, _gone.append, number)
            added[number] = _packed(mesh)
    if added:
        link.call("meshes", {"added": added, "removed": _gone})
        _gone.clear()


def _material(material: Item | None) -> dict[str, Any]:
    if material is None:
        return {"name": "", "kind": "Plastic", "color": _GREY, "roughness": 0.6}
    color = [part**2.2 if COLORS_ARE_SRGB else part for part in material.props.color]
    keys = ("name", "roughness", "opacity", "color_map")
    return {"kind": material.kind, "color": color} | {key: getattr(material.props, key) for key in keys}


def draw(scene: Scene, path: Path, width: int, height: int, options: Options) -> None:
    """Writes a picture in the format of the path's ending. Raises OSError if it cannot."""
    parts = _visible_parts(scene.root)
    _send_meshes([mesh for _, mesh, _ in parts])
    materials: dict[Item | None, int] = {}
    rows = link.pack(
        "d",
        (
            (_sent[mesh], materials.setdefault(material, len(materials)), *node.world())
            for node, mesh, material in parts
        ),
    )
    environment = shown_material(scene.environment)
    lights = [light.props for light in scene.light_root.children]
    power = sum(min(light.intensity, 3.0) for light in lights if light.on) / len(lights) if lights else 1
    notes = [note.props for note in scene.annotation_root.children if note.visible]
    picture = {
        "path": str(path),
        "width": width,
        "height": height,
        "options": options._asdict(),
        "lens": scene.view()._asdict(),
        "clipping": scene.clipping._asdict()
        | {"flipped": scene.clipping.flipped != bool(CLIPPING_REMOVES_OTHER_SIDE)},
        "sky": maths.times(environment.props.color, environment.props.exposure) if environment else _GREY,
        "light": power,
        "parts": rows,
        "materials": [_material(shown_material(material)) for material in materials],
        "annotations": [{"text": note.text or note.name, "position": note.position} for note in notes],
    }
    link.call("draw", picture)
