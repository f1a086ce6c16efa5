"""Load a .gltf or .glb file as a scene.

`extras` carry what glTF cannot say. Every key is optional.

asset      vredAxes: true if the file is in millimetres with Z up, so that no converting root is added.
node       type: transform, group, switch, material (a material group), matrix, reference, camera or light.
           hidden; tags; metadata (an object); choice (of a switch); material (an index).
           rotation (Euler degrees), rotationOrder, rotationOrientation, shear, rotatePivot, scalePivot,
           rotatePivotTranslation, scalePivotTranslation.
           transformVariants: {name: {translation, rotation, scale}}.
           cloneOf: the index of a node earlier in the tree. With transformable: true, the clone keeps
           its own name and transform.
           reference: {path, loaded}. light: {type, on, intensity, color}. camera: a view.
material   type: a vrMaterialTypes name. choices (material indices) and choice make it a switch.
           textures: image paths, which need not exist. tags; metadata.
top level  viewpoints: [{name, ...view}].
           annotations: [{name, text, position}].
           variantSets: [{name, group, comment, script, references: [set name],
           states: [{type, target, state, search}]}]. A group "A/B" nests. A state's type is a
           vrVariantTypes.TargetType name, its search is Name or Tag, and its value is the name of a
           choice or one such as "!Enable", "!Toggle" or "!Next".

A view is {from, at, up, fov, fovMode, orthographicSize, near, far}, in VRED's axes and millimetres.
"""

import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from . import maths
from .gltf_data import Document, Json
from .maths import Transform, single
from .model import LIGHT_KINDS, Item, Lens, Node, new_camera, new_state
from .scene import Scene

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
_VARIANTS = "KHR_materials_variants"


def _extras(source: Json) -> Json:
    extras = source.get("extras")
    return extras if isinstance(extras, dict) else {}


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


class _Loader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.document = Document(path)
        self.json = self.document.json
        self.scene = Scene()
        sources = self.json.get("materials", [])
        self.materials = [self._material(source) for source in sources]
        for material, source in zip(self.materials, sources, strict=True):
            if "choices" in _extras(source):
                material.kind = "Switch"
                material.props.members = tuple(self.materials[i] for i in _extras(source)["choices"])
        self.scene.materials += self.materials
        variants = self.json.get("extensions", {}).get(_VARIANTS, {}).get("variants", [])
        self.sets = [Node("set", variant.get("name", "")) for variant in variants]
        self.scene.set_root.add(*self.sets)
        self.switches: dict[str, Item] = {}
        self.built: dict[int, Node] = {}

    def _material(self, source: Json) -> Item:
        extras, surface = _extras(source), source.get("pbrMetallicRoughness", {})
        kind, extensions = "Plastic", source.get("extensions", {})
        if "KHR_materials_transmission" in extensions:
            kind = "Glass"
        elif "KHR_materials_clearcoat" in extensions:
            kind = "MetallicCarpaint"
        paths = list(extras.get("textures", []))
        for slot in (*surface.values(), *source.values()):
            if isinstance(slot, dict) and "index" in slot:
                image = self.json["textures"][slot["index"]].get("source")
                uri = "data:" if image is None else self.json["images"][image].get("uri", "data:")
                paths.append("" if uri.startswith("data:") else unquote(uri))
        material = Item(
            extras.get("type", kind),
            source.get("name", ""),
            color=single(surface.get("baseColorFactor", (0.8, 0.8, 0.8))[:3]),
            roughness=single([surface.get("roughnessFactor", 0.5)])[0],
            members=tuple(
                Item("texture", link=Item("image", Path(p).name, path=p and str(self.path.parent / p)))
                for p in paths
            ),
        )
        _label(material, extras)
        return material

    def _primitive_material(self, primitive: Json) -> Item | None:
        default = primitive.get("material")
        mappings = primitive.get("extensions", {}).get(_VARIANTS, {}).get("mappings")
        if not mappings:
            return None if default is None else self.materials[default]
        key = repr((default, mappings))
        if key not in self.switches:
            indices = dict.fromkeys([default, *(mapping["material"] for mapping in mappings)])
            members = tuple(self.materials[index] for index in indices if index is not None)
            for member in members:  # A state picks its material by name.
                if not member.props.name or sum(m.props.name == member.props.name for m in members) > 1:
                    member.props.name += f"Material{self.materials.index(member)}"
            name = f"Switch{len(self.switches) + 1} {members[0].props.name}"
            self.switches[key] = Item("Switch", name, members=members)
            self.scene.materials.append(self.switches[key])
            for mapping in mappings:
                for variant in mapping["variants"]:
                    state = new_state("Material", name, self.materials[mapping["material"]].props.name)
                    self.sets[variant].props.members += (state,)
        return self.switches[key]

    def _node(self, source: Json) -> Node:
        extras, name = _extras(source), source.get("name", "")
        if "cloneOf" in extras:
            node = self.built[extras["cloneOf"]].clone(bool(extras.get("transformable")))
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
                self._add_mesh(node, source["mesh"])
        if extras:
            self._apply_extras(node, extras)
        return node

    def _add_mesh(self, node: Node, index: int) -> None:
        """A node has one material, so further primitives become children."""
        node.kind = "geometry"
        for number, primitive in enumerate(self.json["meshes"][index]["primitives"]):
            part = Node("geometry", f"{node.props.name}_{number}") if number else node
            part.props.mesh = self.document.mesh(primitive)
            part.props.material = self._primitive_material(primitive)
            if number:
                node.add(part)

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
            props.path = path and str(self.path.parent / path)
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
        by_name = {node.props.name: node for node in reversed([*self.sets, *sets])}
        for node, source in zip(sets, sources, strict=True):
            node.add(
                *(Node("set_reference", name, link=by_name[name]) for name in source.get("references", []))
            )

    def load(self) -> Scene:
        top = self.scene.root
        if not _extras(self.json["asset"]).get("vredAxes"):
            conversion = Transform(rotation=(90.0, 0.0, 0.0), scale=(1000.0, 1000.0, 1000.0))
            top = top.add(Node("transform", self.path.stem, transform=conversion)).children[-1]
        sources = self.json.get("nodes", [])
        if self.json.get("scenes"):
            roots = self.json["scenes"][self.json.get("scene", 0)].get("nodes", [])
        else:
            roots = sorted(set(range(len(sources))) - {i for s in sources for i in s.get("children", [])})
        stack = [(top, index) for index in reversed(roots)]
        while stack:
            parent, index = stack.pop()
            if index in self.built:
                raise ValueError(f"node {index} has two parents")
            node = self.built[index] = self._node(sources[index])
            parent.add(node)
            stack += [(node, child) for child in reversed(sources[index].get("children", ()))]
        extras = _extras(self.json)
        self._add_sets(extras.get("variantSets", []))
        for note in extras.get("annotations", []):
            position = single(note.get("position", maths.ZERO))
            self.scene.annotation_root.add(
                Node("annotation", note["name"], text=note.get("text", ""), position=position)
            )
        views = extras.get("viewpoints", [])
        return self.scene.finish(new_camera("viewpoint", view["name"], _lens(view)) for view in views)


def load_gltf(path: Path) -> Scene:
    """Raises OSError or ValueError for a file that cannot be read."""
    try:
        return _Loader(path).load()
    except (LookupError, TypeError, AttributeError, struct.error) as error:
        raise ValueError(f"not valid glTF ({type(error).__name__}: {error})") from error
