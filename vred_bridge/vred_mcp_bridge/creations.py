"""The `exists` property: things that the product creates, and removes again while they are untouched."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from .cameras import get_camera, set_camera
from .errors import Refusal
from .materials import get_look, members, set_look, textures
from .targets import describe, find_by_id, locate, type_of
from .values import Json, from_vector, to_vector
from .variants import all_variant_sets, count_variant_groups, create_variant_set
from .vred import kernel, vrAnnotationService, vrCameraService, vrMaterialService, vrNodeService


class Creation(NamedTuple):
    create: Callable[[Json], Any]
    get: Callable[[Any], Json]
    remove: Callable[[Any, Json], Any]
    in_use: Callable[[Any], bool] = lambda _: False
    # Creating may also add a group to hold the new thing.
    count_groups: Callable[[], int] = lambda: 0


@contextmanager
def removed_on_failure(remove: Callable[[], Any]) -> Iterator[None]:
    try:
        yield
    except Exception:
        remove()
        raise


def create_material(value: Json) -> Any:
    material = vrMaterialService.createMaterial(
        value["name"], kernel.vrMaterialTypes.MaterialType[value["type"]]
    )
    with removed_on_failure(lambda: vrMaterialService.deleteMaterials([material])):
        set_look(material, value["look"])
    return material


def get_material(material: Any) -> Json:
    paths = [texture["path"] for texture in textures(material)]
    return {
        "name": material.getName(),
        "type": type_of(material),
        "look": get_look(material),
        "textures": paths,
    }


def material_in_use(material: Any) -> bool:
    holders = [member for each in vrMaterialService.getAllMaterials() for member in members(each)]
    used = holders + vrMaterialService.findMaterialsUsedInVariants()
    return bool(vrMaterialService.findNodesWithMaterial(material)) or any(
        other.getObjectId() == material.getObjectId() for other in used
    )


def create_viewpoint(value: Json) -> Any:
    viewpoint = vrCameraService.createViewpoint(value["name"])
    with removed_on_failure(lambda: vrNodeService.removeNodes([viewpoint])):
        set_camera(viewpoint, value["camera"])
    return viewpoint


def remove_viewpoint(viewpoint: Any, change: Json) -> None:
    track = viewpoint.getParent()
    vrNodeService.removeNodes([viewpoint])
    if change.get("owns_group") and track.isType(kernel.vrdCameraTrackNode) and not track.getViewpoints():
        vrNodeService.removeNodes([track])


def viewpoint_in_use(viewpoint: Any) -> bool:
    states = (state for each in all_variant_sets() for state in each.states())
    return any(state.type == "Viewpoint" and state.target == viewpoint.getName() for state in states)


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
        "node": describe("node", node) if node.isValid() else None,
    }


def create_set(value: Json) -> Any:
    if any(each.getName() == value["name"] for each in all_variant_sets()):
        raise Refusal("CONFLICT", f"A variant set named '{value['name']}' already exists.")
    states = [(state["type"], locate(state["item"]), state["value"]) for state in value["states"]]
    return create_variant_set(value["name"], value.get("group"), states)


def get_set(variant_set: Any) -> Json:
    return {
        "name": variant_set.getName(),
        "group": variant_set.group(),
        "script": variant_set.has_script(),
        "references": [other.getName() for other in variant_set.references()],
        "states": [
            {"type": each.type, "target": each.target, "value": each.value} for each in variant_set.states()
        ],
    }


def set_in_use(variant_set: Any) -> bool:
    referenced = (other for each in all_variant_sets() for other in each.references())
    return any(other.getObjectId() == variant_set.getObjectId() for other in referenced)


CREATIONS = {
    "material": Creation(
        create_material,
        get_material,
        lambda item, _: vrMaterialService.deleteMaterials([item]),
        material_in_use,
    ),
    "viewpoint": Creation(
        create_viewpoint,
        lambda item: {"name": item.getName(), "camera": get_camera(item)},
        remove_viewpoint,
        viewpoint_in_use,
        lambda: len(vrCameraService.getAllCameraTracks()),
    ),
    "annotation": Creation(
        create_annotation, get_annotation, lambda item, _: vrAnnotationService.deleteAnnotation(item)
    ),
    "variant_set": Creation(
        create_set,
        get_set,
        lambda item, change: item.delete(change.get("owns_group", False)),
        set_in_use,
        count_variant_groups,
    ),
}


def remove(change: Json) -> None:
    target = change["target"]
    CREATIONS[target["kind"]].remove(locate(target), change)
    if find_by_id(target) is not None:
        raise Refusal("VRED_ERROR", f"VRED did not remove the {target['kind']} with id {target['id']}.")
