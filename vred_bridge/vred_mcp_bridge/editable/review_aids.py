"""The selection and the clipping plane; and new annotations."""

from typing import Any

from ..targets import SCENE, describe, is_in_scene, locate
from ..values import Json, from_vector, same, to_vector
from ..vred import vrAnnotationService, vrClippingModule, vrOSGTypes, vrScenegraphService
from .rows import Creation, Property, removed_on_failure

CLIPPING: Json = {"enabled": True, "position": [1.0, 2.0, 3.0], "normal": [1.0, 0.0, 0.0], "flipped": True}


def get_selection(_: Any) -> list[Json]:
    return [describe("node", node) for node in vrScenegraphService.getSelectedNodes()]


def set_selection(_: Any, targets: list[Json]) -> None:
    vrScenegraphService.setSelection([locate(target) for target in targets])


def same_selection(a: list[Json], b: list[Json]) -> bool:
    return {node["id"] for node in a} == {node["id"] for node in b}


def get_clipping(_: Any) -> Json:
    position, normal = vrClippingModule.getClippingPlanePosition(), vrClippingModule.getClippingPlaneNormal()
    return {
        "enabled": bool(vrClippingModule.getClippingPlaneState()),
        "position": [position.x(), position.y(), position.z()],
        "normal": [normal.x(), normal.y(), normal.z()],
        "flipped": bool(vrClippingModule.getClippingPlaneInvertDirection()),
    }


def set_clipping(_: Any, value: Json) -> None:
    position, normal = vrOSGTypes.Pnt3f(*value["position"]), vrOSGTypes.Vec3f(*value["normal"])
    vrClippingModule.setClippingPlane(position, normal, value["flipped"])
    vrClippingModule.enableClippingPlane(value["enabled"])


PROPERTIES = {
    "selection": Property(
        "scene",
        get_selection,
        set_selection,
        lambda scratch: [(SCENE, [describe("node", scratch.node("selected"))])],
        same_selection,
    ),
    "clipping": Property("scene", get_clipping, set_clipping, lambda _: [(SCENE, CLIPPING)]),
}


def create_annotation(value: Json) -> Any:
    annotation = vrAnnotationService.createAnnotation(value["name"])
    with removed_on_failure(lambda: vrAnnotationService.deleteAnnotation(annotation)):
        annotation.setText(value["text"])
        if value.get("node"):
            annotation.setSceneNode(locate(value["node"]))
        annotation.setPosition(to_vector(value["position"]))
    return annotation


def get_annotation(annotation: Any) -> Json:
    node = annotation.getSceneNode()
    return {
        "name": annotation.getName(),
        "text": annotation.getText(),
        "position": from_vector(annotation.getPosition()),
        "node": describe("node", node) if node.isValid() and is_in_scene(node) else None,
    }


CREATIONS = {
    "annotation": Creation(
        "annotation",
        create_annotation,
        get_annotation,
        lambda spec, state: all(same(spec[key], state[key]) for key in ("text", "position")),
        lambda item, _: vrAnnotationService.deleteAnnotation(item),
        lambda scratch: {
            "name": scratch.name("new"),
            "text": "selftest",
            "position": [1, 2, 3],
            "node": describe("node", scratch.box()),
        },
    )
}
