"""The selection, the clipping plane and annotations."""

from typing import Any

from ..deep_paths import PathBudget
from ..errors import Refusal
from ..targets import SCENE, describe, is_in_scene, locate
from ..values import Json, from_vector, same, to_vector
from ..vred import kernel, vrAnnotationService, vrClippingModule, vrOSGTypes, vrScenegraphService
from ..wire import AnnotationSpec, Clipping, Target
from .rows import Creation, Property, removed_on_failure

CLIPPING: Clipping = {
    "enabled": True,
    "position": [1.0, 2.0, 3.0],
    "normal": [1.0, 0.0, 0.0],
    "flipped": False,
}


def get_selection(_: Any) -> list[Target]:
    paths = PathBudget()
    return [paths.describe("node", node) for node in vrScenegraphService.getSelectedNodes()]


def set_selection(_: Any, targets: list[Target]) -> None:
    vrScenegraphService.setSelection([locate(target) for target in targets])


def same_selection(a: list[Target], b: list[Target]) -> bool:
    return {node["id"] for node in a} == {node["id"] for node in b}


def get_clipping(_: Any) -> Clipping:
    position, normal = vrClippingModule.getClippingPlanePosition(), vrClippingModule.getClippingPlaneNormal()
    return {
        "enabled": bool(vrClippingModule.getClippingPlaneState()),
        "position": [position.x(), position.y(), position.z()],
        "normal": [normal.x(), normal.y(), normal.z()],
        "flipped": bool(vrClippingModule.getClippingPlaneInvertDirection()),
    }


def place_plane(position: list[float], normal: list[float], flipped: bool) -> None:
    vrClippingModule.setClippingPlane(vrOSGTypes.Pnt3f(*position), vrOSGTypes.Vec3f(*normal), flipped)


def set_clipping(_: Any, value: Clipping) -> None:
    vrClippingModule.enableClippingPlane(value["enabled"])
    if get_clipping(SCENE) == value:
        return
    place_plane(value["position"], value["normal"], value["flipped"])
    opposite = [-part for part in value["normal"]]
    if value["flipped"] and same(get_clipping(SCENE), value | {"normal": opposite}):
        # This puts back a plane that was read. For one that was asked for, it would undo the flip.
        place_plane(value["position"], opposite, True)
        message = (
            "This VRED reverses a flipped plane's normal. Give the opposite normal, with flipped: false."
        )
        raise Refusal("UNSUPPORTED_OPERATION", message, feature="clipping-normal-includes-flip")


def get_note_nodes(annotation: Any) -> list[Target]:
    node = annotation.getSceneNode()
    return [describe("node", node)] if node.isValid() and is_in_scene(node) else []


def set_note_nodes(annotation: Any, targets: list[Target]) -> None:
    annotation.setSceneNode(locate(targets[0]) if targets else kernel.vrdNode())


def loose_note(scratch: Any) -> Any:
    return scratch.created("annotation", {"name": scratch.name("note"), "text": "old", "position": [0, 0, 0]})


PROPERTIES = {
    "note_text": Property(
        "annotation",
        lambda note: note.getText(),
        lambda note, text: note.setText(text),
        lambda scratch: [(loose_note(scratch), "<b>Tür</b> & 扉\nsecond line")],
        label="text",
    ),
    "note_position": Property(
        "annotation",
        lambda note: from_vector(note.getPosition()),
        lambda note, position: note.setPosition(to_vector(position)),
        lambda scratch: [(loose_note(scratch), [1.0, 2.0, 3.0])],
        label="position",
    ),
    "note_nodes": Property(
        "annotation",
        get_note_nodes,
        set_note_nodes,
        lambda scratch: [(loose_note(scratch), [describe("node", scratch.box())])],
        same_selection,
        "part",
    ),
    "selection": Property(
        "scene",
        get_selection,
        set_selection,
        lambda scratch: [(SCENE, [describe("node", scratch.node("selected"))])],
        same_selection,
    ),
    "clipping": Property("scene", get_clipping, set_clipping, lambda _: [(SCENE, CLIPPING)]),
}


def create_annotation(value: AnnotationSpec) -> Any:
    annotation = vrAnnotationService.createAnnotation(value["name"])
    with removed_on_failure(lambda: vrAnnotationService.deleteAnnotation(annotation)):
        annotation.setText(value["text"])
        if node := value.get("node"):
            annotation.setSceneNode(locate(node))
        annotation.setPosition(to_vector(value["position"]))
    return annotation


def get_annotation(annotation: Any) -> Json:
    return {
        "name": annotation.getName(),
        "text": annotation.getText(),
        "position": from_vector(annotation.getPosition()),
        "node": next(iter(get_note_nodes(annotation)), None),
    }


CREATIONS = {
    "annotation": Creation(
        "annotation",
        create_annotation,
        get_annotation,
        lambda spec, state: all(same(spec.get(key), state[key]) for key in ("text", "position", "node")),
        lambda item, _: vrAnnotationService.deleteAnnotation(item),
        lambda scratch: {
            "name": scratch.name("new"),
            "text": "selftest",
            "position": [1, 2, 3],
            "node": describe("node", scratch.box()),
        },
    )
}
