"""Cameras, and new viewpoints."""

from typing import Any

from ..cameras import get_camera, get_camera_look, same_camera, set_camera, set_camera_look
from ..targets import SCENE, describe, locate
from ..values import Json
from ..variants import all_variant_sets
from ..vred import kernel, vrCameraService, vrNodeService
from ..wire import ViewpointSpec
from .rows import Creation, Property, removed_on_failure

VIEW: Json = {
    "from": [1200.0, -3400.0, 900.0],
    "at": [100.0, 50.0, 400.0],
    "up": [0.0, 0.0, 1.0],
    "projection": "ProjectionPerspective",
    "fov_mode": "Vertical",
    "fov": 33.0,
    "ortho_size": 750.0,
    "near": 20.0,
    "far": 50_000.0,
}


def look_examples(scratch: Any) -> list[tuple[Any, Any]]:
    camera = scratch.camera()
    wanted = {"exposure": 2.0, "depth_of_field": "Always", "f_stop": 2.0, "focus_distance": 3000.0}
    return [(camera, look | wanted)] if (look := get_camera_look(camera)) else []


PROPERTIES = {
    "camera": Property(
        "camera",
        get_camera,
        set_camera,
        lambda scratch: [
            (scratch.camera("a"), VIEW),
            (scratch.camera("b"), VIEW | {"projection": "ProjectionOrthographic", "fov_mode": "Horizontal"}),
        ],
        same_camera,
    ),
    "camera_look": Property("camera", get_camera_look, set_camera_look, look_examples, label="look"),
    "active_camera": Property(
        "scene",
        lambda _: describe("camera", vrCameraService.getActiveCamera()),
        lambda _, camera: locate(camera).activate(),
        lambda scratch: [(SCENE, [describe("camera", scratch.camera(each)) for each in "ab"][0])],
    ),
}


def create_viewpoint(value: ViewpointSpec) -> Any:
    viewpoint = vrCameraService.createViewpoint(value["name"])
    with removed_on_failure(lambda: vrNodeService.removeNodes([viewpoint])):
        set_camera(viewpoint, value["camera"])
    return viewpoint


def remove_viewpoint(viewpoint: Any, new_tracks: int) -> None:
    track = viewpoint.getParent()
    vrNodeService.removeNodes([viewpoint])
    if new_tracks and track.isType(kernel.vrdCameraTrackNode) and not track.getViewpoints():
        vrNodeService.removeNodes([track])


def viewpoint_users(viewpoint: Any) -> list[Any]:
    return [
        each
        for each in all_variant_sets()
        if any(state.type == "Viewpoint" and state.target == viewpoint.getName() for state in each.states())
    ]


CREATIONS = {
    "viewpoint": Creation(
        "viewpoint",
        create_viewpoint,
        lambda item: {"name": item.getName(), "camera": get_camera(item)},
        lambda spec, state: same_camera(spec["camera"], state["camera"]),
        remove_viewpoint,
        lambda scratch: {"name": scratch.name("new"), "camera": VIEW},
        viewpoint_users,
        lambda: len(vrCameraService.getAllCameraTracks()),
    )
}
