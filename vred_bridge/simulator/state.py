"""Everything in a scene that an artist could lose, without object ids."""

from typing import Any

from .model import CAMERA_LOOK, LIGHT_KINDS, Item, Node, Props, shown_material
from .scene import Scene

_LAYER_KEYS = [key for key in vars(Props) if key.startswith(("clearcoat_", "flake_", "reflectivity"))]


def _values(item: Item, *keys: str) -> dict[str, Any]:
    props = item.props
    values = {"name": props.name} | {key: getattr(props, key) for key in keys}
    if props.tags or props.metadata is not None:
        values |= {"tags": props.tags, "metadata": props.metadata}
    return values


def _variant_set(node: Node) -> dict[str, Any]:
    return _values(node, "script") | {
        "comment": node.props.text,
        "group": node.parent.props.name if node.parent and node.parent.parent else None,
        "states": [[s.props.target_type, s.props.name, s.props.text] for s in node.props.members],
        "references": [child.props.name for child in node.children],
    }


def state_of(scene: Scene) -> dict[str, Any]:
    labels: dict[Item | None, str] = {}
    counts: dict[str, int] = {}
    for material in scene.materials:  # The second material of a name is "name#2".
        name = material.props.name
        counts[name] = counts.get(name, 0) + 1
        labels[material] = name if counts[name] == 1 else f"{name}#{counts[name]}"

    def node_values(node: Node) -> dict[str, Any]:
        props = node.props
        return _values(node) | {
            "kind": node.kind,
            "visible": node.visible,
            "transform": {"matrix": props.matrix} if props.matrix else props.transform._asdict(),
            "transform_variants": dict(props.poses),
            "choice": props.choice if node.kind == "switch" else None,
            "material": labels.get(props.material),
        }

    def editor(*kinds: str) -> list[Node]:
        return [node for graph in scene.graphs()[1:] for node in graph.walk() if node.kind in kinds]

    light_keys = ("on", "intensity", "color", "glossy_color", "temperature", "use_temperature")
    return {
        "nodes": {node.unique_path(): node_values(node) for node in scene.nodes()},
        "materials": [
            _values(each, "color", "roughness", "use_roughness", "exposure", "rotation", "choice")
            | _values(each, "on", *_LAYER_KEYS)
            | {"kind": each.kind, "choices": [labels[m] for m in each.props.members if m in labels]}
            for each in scene.materials
        ],
        "cameras": [_values(node, *CAMERA_LOOK) | node.props.lens._asdict() for node in editor("camera")],
        "active_camera": scene.camera.props.name,
        "tracks": [node.props.name for node in editor("track")],
        "viewpoints": [
            _values(node, *CAMERA_LOOK) | node.props.lens._asdict() for node in editor("viewpoint")
        ],
        "lights": [_values(node, *light_keys) for node in editor(*LIGHT_KINDS)],
        "annotations": [
            _values(node, "text", "position", "anchored") | {"visible": node.visible}
            for node in editor("annotation")
        ],
        "variant_sets": [_variant_set(node) for node in editor("set")],
        "variant_set_groups": [node.props.name for node in editor("set_group")],
        "animations_and_sceneplates": [
            _values(node) | {"playing": node.props.on, "visible": node.visible}
            for node in scene.other_root.children
        ],
        "backplate": [scene.backplate(), scene.sceneplates_on, scene.backplates_on],
        "selection": [node.unique_path() for node in scene.selection],
        "isolated": [node.unique_path() for node in scene.isolated],
        "render_settings": scene.render_settings._asdict(),
        "hidden_environments": [labels[each] for each in scene.materials if not each.props.on],
        "clipping": scene.clipping._asdict(),
        "environment": labels.get(shown_material(scene.environment)),
    }
