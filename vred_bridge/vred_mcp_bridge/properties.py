"""The one table of everything that an edit can change. A getter gives None where it does not apply."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .cameras import get_camera, same_camera, set_camera
from .materials import get_look, get_material, set_look, set_material
from .targets import describe, locate
from .transforms import get_transform, set_transform
from .values import Json, Part, read_parts, same, vector_part, write_parts
from .vred import kernel, vrCameraService, vrClippingModule, vrOSGTypes, vrScenegraphService


class Property(NamedTuple):
    get: Callable[[Any], Any]
    set: Callable[[Any, Any], Any]
    same: Callable[[Any, Any], bool] = same


LIGHT = {
    "on": Part("getOn", "setOn"),
    "intensity": Part("getIntensity", "setIntensity"),
    "temperature": Part("getTemperature", "setTemperature"),
    "use_temperature": Part("getUseLightTemperature", "setUseLightTemperature"),
    "color": vector_part("getDiffuseColor", "setDiffuseColor"),
    "glossy_color": vector_part("getGlossyColor", "setGlossyColor"),
}


def get_light(node: Any) -> Json | None:
    return read_parts(node, LIGHT) if node.isType(kernel.vrdBaseLightNode) else None


def choices(item: Any) -> list[str] | None:
    if item.isType(kernel.vrdSwitchMaterial):
        return item.getStateNames()
    return [child.getName() for child in item.getChildren()] if item.isType(kernel.vrdSwitchNode) else None


def get_choice(item: Any) -> int | None:
    is_switch = item.isType(kernel.vrdSwitchNode) or item.isType(kernel.vrdSwitchMaterial)
    return item.getChoice() if is_switch else None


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
    "name": Property(lambda item: item.getName(), lambda item, name: item.setName(name)),
    "visible": Property(lambda node: node.getVisibilityFlag(), lambda node, on: node.setVisibilityFlag(on)),
    "transform": Property(get_transform, set_transform),
    "choice": Property(get_choice, lambda item, choice: item.setChoice(choice)),
    "material": Property(get_material, set_material),
    "light": Property(get_light, lambda node, value: write_parts(node, LIGHT, value)),
    "look": Property(get_look, set_look),
    "camera": Property(get_camera, set_camera, same_camera),
    "active_camera": Property(
        lambda _: describe("camera", vrCameraService.getActiveCamera()),
        lambda _, camera: locate(camera).activate(),
    ),
    "selection": Property(get_selection, set_selection, same_selection),
    "clipping": Property(get_clipping, set_clipping),
}
