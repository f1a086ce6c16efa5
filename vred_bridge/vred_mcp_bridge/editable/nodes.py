"""Names, visibility, transforms and switches; and new groups."""

from typing import Any

from ..assignments import get_material
from ..hierarchy import twins
from ..switches import get_chosen, keeping_choices, same_choice, set_chosen, switches_showing
from ..targets import LISTS, describe, locate, type_of
from ..transforms import get_transform, set_transform
from ..values import Json
from ..vred import kernel, vrMetadataService, vrScenegraphService
from ..wire import NodeSpec
from .rows import Creation, Property
from .variants import sets_with_state_of

TRANSFORM: Json = {
    "translation": [10.0, -20.0, 30.5],
    "rotation": [15.0, 30.0, -45.0],
    "scale": [1.0, 2.0, 0.5],
    "order": "ZYX",
    "orientation": [0.0, 0.0, 90.0],
    "shear": [0.25, 0.0, 0.0],
    "rotate_pivot": [1.0, 2.0, 3.0],
    "rotate_pivot_translation": [4.0, 0.0, 0.0],
    "scale_pivot": [3.0, 2.0, 1.0],
    "scale_pivot_translation": [0.0, 4.0, 0.0],
}
MATRIX = [0.0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1]

PROPERTIES = {
    "name": Property(
        "node",
        lambda item: item.getName(),
        lambda item, name: item.setName(name),
        lambda scratch: [(scratch.node("old"), scratch.name("new"))],
    ),
    "visible": Property(
        "node",
        lambda node: node.getVisibilityFlag(),
        lambda node, on: node.setVisibilityFlag(on),
        lambda scratch: [(scratch.box(), False)],
    ),
    "isolated": Property(
        "node",
        lambda _: vrScenegraphService.isIsolateViewActive(),
        lambda node, on: (
            vrScenegraphService.setIsolateView([node]) if on else vrScenegraphService.resetIsolateView()
        ),
        lambda scratch: [(scratch.box(), True)],
    ),
    "transform": Property(
        "node",
        get_transform,
        set_transform,
        lambda scratch: [
            (scratch.node("parts"), TRANSFORM),
            (scratch.node("matrix", "MatrixTransformNode"), {"matrix": MATRIX}),
        ],
    ),
    "chosen": Property(
        "node",
        get_chosen,
        set_chosen,
        lambda scratch: [(scratch.switch(), {"index": 1})],
        same_choice,
        "choice",
    ),
}

# The name in vrScenegraphTypes.NodeType, and the type that the new node must report.
NODE_TYPES = {
    "group": ("TransformNode", "Transform"),
    "switch": ("SwitchNode", "Switch"),
    "material_group": ("MaterialNode", "MaterialGroup"),
}


def create_node(spec: NodeSpec) -> Any:
    parent = locate(spec["parent"])
    node_type = getattr(kernel.vrScenegraphTypes.NodeType, NODE_TYPES[spec["type"]][0])
    with keeping_choices([parent]):
        return vrScenegraphService.createNode(node_type, parent, spec["name"], False)


def get_node(node: Any) -> Json:
    return {
        "name": node.getName(),
        "type": type_of(node),
        "transform": get_transform(node),
        "material": get_material(node),
        "tags": sorted(vrMetadataService.getTags([node])),
        "has_metadata": vrMetadataService.hasMetadata(node),
    }


def remove_node(node: Any, _groups: int = 0) -> None:
    with keeping_choices([node.getParent()]):
        vrScenegraphService.deleteNodes([node])


def node_users(node: Any) -> list[Any]:
    notes = [
        note for note in LISTS["annotation"]() if note.getSceneNode().getObjectId() == node.getObjectId()
    ]
    return [*node.getChildren(), *twins(node), *notes, *sets_with_state_of(node), *switches_showing(node)]


CREATIONS = {
    "node": Creation(
        "node",
        create_node,
        get_node,
        lambda spec, state: state["type"] == NODE_TYPES[spec["type"]][1],
        remove_node,
        lambda scratch: {
            "name": scratch.name("new"),
            "type": "group",
            "parent": describe("node", scratch.root),
        },
        node_users,
    )
}
