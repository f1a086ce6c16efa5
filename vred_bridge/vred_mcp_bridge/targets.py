"""Names VRED's objects for the server, and finds them again."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from .errors import Refusal
from .variants import all_variant_sets
from .vred import vrAnnotationService, vrCameraService, vrMaterialService, vrNodeService, vrSceneplateService
from .wire import Kind, Target

# The target of properties that belong to no object, such as the selection.
SCENE: Target = {"kind": "scene", "id": 0, "path": "", "name": "", "type": "Scene"}

LISTS: dict[Kind, Callable[[], list[Any]]] = {
    "material": lambda: vrMaterialService.getAllMaterials(),
    "camera": lambda: vrCameraService.getCameras(),
    "viewpoint": lambda: vrCameraService.getAllViewpoints(),
    "annotation": lambda: vrAnnotationService.getAnnotations(),
    "sceneplate": lambda: vrSceneplateService.getAllNodes(),
    "variant_set": all_variant_sets,
}


@cache
def class_label(cls: type) -> str:
    name = cls.__name__.removeprefix("vrd")
    return {"Node": "Group", "MaterialNode": "MaterialGroup"}.get(name) or (
        name.removesuffix("Node").removesuffix("Material") or "Material"
    )


def type_of(item: Any) -> str:
    return class_label(type(item))


def describe(kind: Kind, item: Any) -> Target:
    if kind == "scene":
        return SCENE.copy()
    name = item.getName()
    path = item.getUniquePath() if kind == "node" else name
    label = "VariantSet" if kind == "variant_set" else type_of(item)
    return {"kind": kind, "id": item.getObjectId(), "path": path, "name": name, "type": label}


def find_by_id(target: Mapping[str, Any], present: set[int] | None = None) -> Any:
    """For many targets in a row with no edit between, `present` gathers the ids of nodes in the scene."""
    kind, wanted = target["kind"], target["id"]
    if kind == "scene":
        return SCENE
    if wanted < 0:  # a reference to something that was to be created
        return None
    if kind not in ("node", "material"):
        return next((item for item in LISTS[kind]() if item.getObjectId() == wanted), None)
    item = look_up(kind, wanted)
    if not exists(item) or type_of(item) != target["type"]:
        return None
    # VRED's undo stack may keep a deleted object valid.
    if kind == "material":
        return item if is_listed_material(item) else None
    return item if is_in_scene(item, present) else None


def look_up(kind: str, object_id: int) -> Any:
    """An unused id may make VRED raise. Any other failure must not pass for a deleted object."""
    find = vrNodeService.getNodeFromId if kind == "node" else vrMaterialService.getMaterialFromId
    with suppress(Exception):
        return find(object_id)
    present = vrNodeService.getRootNode() if kind == "node" else LISTS["material"]()[0]
    find(present.getObjectId())
    with suppress(Exception):
        return find(object_id)
    return None


def exists(found: Any) -> bool:
    """What a failed look-up returns is not documented."""
    return found is not None and found.isValid()


def is_among(item: Any, others: Iterable[Any]) -> bool:
    wanted = item.getObjectId()
    return any(other.getObjectId() == wanted for other in others)


def is_listed_material(material: Any) -> bool:
    # VRED's own search is quick, but may take a name for a pattern.
    namesakes = vrMaterialService.findMaterials(material.getName())
    return is_among(material, namesakes) or is_among(material, LISTS["material"]())


def is_in_scene(node: Any, present: set[int] | None = None) -> bool:
    """VRED's own test climbs every ancestor, which a neighbour that is known to be `present` spares."""
    ids = () if present is None else (node.getObjectId(), node.getParent().getObjectId())
    if (not present or present.isdisjoint(ids)) and not node.hasParent(root := vrNodeService.getRootNode()):
        return node.getObjectId() == root.getObjectId()
    if present is not None:
        # Above the root is the null node, id 0, which is a deleted node's parent too.
        present.update(filter(None, ids))
    return True


def node_at(path: str) -> Any:
    node = vrNodeService.findNodeWithUniquePath(path)
    return node if exists(node) and node.getUniquePath() == path else None


def locate(target: Mapping[str, Any], present: set[int] | None = None) -> Any:
    item = find_by_id(target, present)
    if item is None:
        label = target.get("path") or f"with id {target['id']}"
        raise Refusal("CONFLICT", f"The {target['kind']} {label} is no longer in the scene.")
    return item
