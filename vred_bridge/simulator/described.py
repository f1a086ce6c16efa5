"""Builds the scene that src/simulator describes: a glTF file, or the built-in studio.

`extras` carry what glTF cannot say. Every key is optional.

asset      vredAxes: true if the file is in millimetres with Z up, so that no converting root is added.
node       type: transform, group, switch, material (a material group), matrix, reference, camera, light
           or shell (whose children are its surfaces).
           hidden; tags; metadata (an object); choice (of a switch); material (an index).
           rotation (Euler degrees), rotationOrder, rotationOrientation, shear, rotatePivot, scalePivot,
           rotatePivotTranslation, scalePivotTranslation.
           transformVariants: {name: {translation, rotation, scale}}.
           cloneOf: the index of a node earlier in the tree. With transformable: true, the clone keeps
           its own name and transform.
           reference: {path, loaded}. light: {type, on, intensity, color}. camera: a view.
material   type: a vrMaterialTypes name. choices (material indices) and choice make it a switch.
           textures: image paths, which need not exist. tags; metadata.
top level  viewpoints: [{name, ...view}]. view: where the camera starts.
           annotations: [{name, text, position}].
           variantSets: [{name, group, comment, script, references: [set name],
           states: [{type, target, state, search}]}]. A group "A/B" nests. A state's type is a
           vrVariantTypes.TargetType name, its search is Name or Tag, and its value is the name of a
           choice or one such as "!Enable", "!Toggle" or "!Next".

A view is {from, at, up, fov, fovMode, orthographicSize, near, far}, in VRED's axes and millimetres.
"""

import struct
import sys
from pathlib import Path
from typing import Any

from . import link, maths
from .maths import Transform, single
from .model import LIGHT_KINDS, Item, Lens, Mesh, Node, new_camera, new_state
from .packed_mesh import PackedMesh, UnreadMesh
from .scene import Scene

Json = dict[str, Any]

_NODE_KINDS = ("transform", "group", "switch", "material", "matrix", "reference", "camera")
_VECTORS = {
    "translation": "translation",
    "rotation": "rotation",
    "scale": "scale",
    "shear": "shear",
    "rotationOrientation": "orientation",
    "rotatePivot": "rotate_pivot",
    "scalePivot": "scale_pivot",
    "rotatePivotTranslation": "rotate_pivot_translation",
    "scalePivotTranslation": "scale_pivot_translation",
}


def _label(item: Item, extras: Json) -> None:
    if "tags" in extras:
        item.props.tags = tuple(extras["tags"])
    if "metadata" in extras:
        item.props.metadata = dict(extras["metadata"])
    if "choice" in extras:
        item.props.choice = int(extras["choice"])


def _with_components(transform: Transform, extras: Json) -> Transform:
    values: dict[str, Any] = {field: single(extras[key]) for key, field in _VECTORS.items() if key in extras}
    return transform._replace(**values, order=extras.get("rotationOrder", transform.order))


def _matrix(source: Json) -> maths.Matrix:
    return single(source["matrix"][4 * column + row] for row in range(3) for column in range(4))


def _transform(source: Json, extras: Json) -> Transform:
    if "matrix" in source:
        transform = maths.REST.fitted(_matrix(source))
    else:
        turn = source.get("rotation")
        transform = Transform(
            single(source["translation"]) if "translation" in source else maths.ZERO,
            single(maths.euler_angles(maths.quaternion_matrix(turn))) if turn else maths.ZERO,
            single(source["scale"]) if "scale" in source else maths.ONE,
        )
    return _with_components(transform, extras) if extras else transform


def _lens(view: Json) -> Lens:
    base = Lens()
    numbers = {"fov": base.fov, "orthographicSize": base.height, "near": base.near, "far": base.far}
    fov, height, near, far = single(view.get(key, default) for key, default in numbers.items())
    eye, at, up = (single(view.get(key, base[i])) for i, key in enumerate(("from", "at", "up")))
    projection = "ProjectionOrthographic" if "orthographicSize" in view else base.projection
    return Lens(eye, at, up, fov, view.get("fovMode", base.fov_mode), projection, height, near, far)


def _mesh(source: Json) -> Mesh:
    if "shape" not in source:
        return PackedMesh(source)
    box = Mesh.of_box(source["box"]) if "box" in source else Mesh()
    if source["shape"] == "box":
        return box
    return UnreadMesh(box.points) if source["shape"] == "unreadable" else Mesh(box.points)


def _material(source: Json) -> Item:
    extras = source.get("extras", {})
    images = [Item("image", image["name"], path=image["path"]) for image in source.get("images", [])]
    material = Item(
        extras.get("type", source["kind"]),
        source["name"],
        color=single(source["color"]),
        roughness=single([source["roughness"]])[0],
        opacity=source.get("opacity", 1),
        color_map=source.get("color_map"),
        members=tuple(Item("texture", link=image) for image in images),
    )
    _label(material, extras)
    return material


class _Builder:
    def __init__(self, description: Json, folder: Path) -> None:
        self.description, self.folder = description, folder
        self.scene = Scene()
        self.meshes = [_mesh(source) for source in description["meshes"]]
        self.materials = [_material(source) for source in description["materials"]]
        for material, source in zip(self.materials, description["materials"], strict=True):
            if "choices" in source.get("extras", {}):
                material.kind = "Switch"
                material.props.members = tuple(self.materials[i] for i in source["extras"]["choices"])
        self.scene.materials += self.materials
        self.by_key: dict[int | None, Node] = {}

    def _node(self, source: Json) -> Node:
        extras, name = source.get("extras", {}), source["name"]
        if "cloneOf" in extras:
            node = self.by_key[extras["cloneOf"]].clone(bool(extras.get("transformable")))
            if extras.get("transformable"):
                node.props.name, node.props.transform = name, _transform(source, extras)
        elif "camera" in extras or extras.get("type") == "camera":
            node = new_camera("camera", name, _lens(extras.get("camera", {})))
        else:
            kind = extras["type"] if extras.get("type") in _NODE_KINDS else "transform"
            node = Node(kind, name)
            if kind == "matrix":
                node.props.matrix = (
                    _matrix(source) if "matrix" in source else _transform(source, extras).matrix()
                )
            elif kind not in ("switch", "group", "material"):
                node.props.transform = _transform(source, extras)
            if "mesh" in source:
                node.kind, node.props.mesh = "geometry", self.meshes[source["mesh"]]
            elif extras.get("type") == "shell":
                node.kind, node.props.is_shell = "geometry", True
            if "material" in source:
                node.props.material = self.materials[source["material"]]
        if extras:
            self._apply_extras(node, extras)
        return node

    def _apply_extras(self, node: Node, extras: Json) -> None:
        props = node.props
        _label(node, extras)
        node.visible = not extras.get("hidden")
        if isinstance(extras.get("material"), int):
            props.material = self.materials[extras["material"]]
        for name, pose in extras.get("transformVariants", {}).items():
            props.poses += ((name, _with_components(props.transform, pose)),)
        if "reference" in extras:
            node.kind, path = "reference", extras["reference"].get("path", "")
            props.path = path and str(self.folder / path)
            props.loaded = extras["reference"].get("loaded", True)
        if "light" in extras or extras.get("type") == "light":
            light = extras.get("light", {})
            node.kind = light["type"] if light.get("type") in LIGHT_KINDS else "Point"
            props.on, props.color = light.get("on", True), single(light.get("color", maths.ONE))
            props.intensity = single([light.get("intensity", 1)])[0]

    def _add_sets(self, sources: list[Json]) -> None:
        sets: list[Node] = []
        others = self.scene.other_root
        for source in sources:
            parent = self.scene.set_root
            for name in filter(None, source.get("group", "").split("/")):
                group = next(
                    (n for n in parent.children if (n.kind, n.props.name) == ("set_group", name)), None
                )
                parent = group or parent.add(Node("set_group", name)).children[-1]
            states = tuple(
                new_state(
                    s.get("type", "Scenegraph"), s["target"], s.get("state", ""), s.get("search", "Name")
                )
                for s in source.get("states", [])
            )
            for props in (state.props for state in states):
                known = any(node.props.name == props.name for node in others.children)
                if props.target_type in ("Animation", "Sceneplate") and not known:
                    others.add(Node("group", props.name, on=False))
            script, comment = source.get("script", ""), source.get("comment", "")
            sets.append(Node("set", source["name"], members=states, script=script, text=comment))
            parent.add(sets[-1])
        by_name = {node.props.name: node for node in reversed(sets)}
        for node, source in zip(sets, sources, strict=True):
            node.add(
                *(Node("set_reference", name, link=by_name[name]) for name in source.get("references", []))
            )

    def build(self) -> Scene:
        nodes: list[Node] = []
        for source in self.description["nodes"]:
            node = self.by_key[source.get("key")] = self._node(source)
            (nodes[source["parent"]] if "parent" in source else self.scene.root).add(node)
            nodes.append(node)
        extras = self.description["extras"]
        self._add_sets([*self.description["variantSets"], *extras.get("variantSets", [])])
        for note in extras.get("annotations", []):
            position = single(note.get("position", maths.ZERO))
            self.scene.annotation_root.add(
                Node("annotation", note["name"], text=note.get("text", ""), position=position)
            )
        views = extras.get("viewpoints", [])
        self.scene.finish(new_camera("viewpoint", view["name"], _lens(view)) for view in views)
        if "view" in extras:
            self.scene.set_view(_lens(extras["view"]))
        return self.scene


def load_gltf(path: Path) -> Scene:
    """Raises OSError or ValueError for a file that cannot be read."""
    description = link.call("readGltf", str(path))
    for warning in description["warnings"]:
        print(warning, file=sys.stderr, flush=True)
    try:
        return _Builder(description, path.parent).build()
    except (LookupError, TypeError, AttributeError, struct.error) as error:
        raise ValueError(f"it is not valid glTF ({type(error).__name__}: {error})") from error


def build_studio() -> Scene:
    return _Builder(link.call("studio", None), Path()).build()
