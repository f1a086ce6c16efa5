"""The pose and lens of a camera or a viewpoint."""

import math
from collections.abc import Mapping
from typing import Any

from .values import Json, Part, enum_part, from_vector, read_parts, to_vector, write_parts
from .vred import kernel

LENS = {
    "projection": enum_part(
        "getProjectionMode", "setProjectionMode", kernel.vrCameraTypes.CameraProjectionMode
    ),
    "fov_mode": enum_part("getFovMode", "setFovMode", kernel.vrCameraTypes.FovMode),
    "fov": Part("getFov", "setFov"),
    "ortho_size": Part("getOrthographicSize", "setOrthographicSize"),
    "near": Part("getNearClippingDistance", "setNearClippingDistance"),
    "far": Part("getFarClippingDistance", "setFarClippingDistance"),
}
LENS_NUMBERS = {"fov", "ortho_size", "near", "far"}
FOCUS = {
    "depth_of_field": enum_part(
        "getDepthOfFieldMode", "setDepthOfFieldMode", getattr(kernel.vrCameraTypes, "DepthOfFieldMode", None)
    ),
    "focus_distance": Part("getFocusDistance", "setFocusDistance"),
}
# The ISO may follow the f-stop, so it is written after it.
TONE = {
    "exposure": Part("getExposure", "setExposure"),
    "iso_follows": Part("getAutoAdjustISO", "setAutoAdjustISO"),
    "iso": Part("getISO", "setISO"),
}
POSE = ("from", "at", "up")


def get_pose(camera: Any) -> list[list[float]]:
    pose = camera.getFromAtUpWorld()
    return [from_vector(pose.getFrom()), from_vector(pose.getAt()), from_vector(pose.getUp())]


def get_camera(camera: Any) -> Json:
    return dict(zip(POSE, get_pose(camera), strict=True)) | read_parts(camera, LENS)


def set_camera(camera: Any, value: Mapping[str, Any]) -> None:
    write_parts(camera, LENS, value)
    pose = [value[key] for key in POSE]
    if pose != get_pose(camera):
        camera.setFromAtUpWorld(kernel.vrCameraFromAtUp(*map(to_vector, pose)))


def tone_parts(tonemapper: Any) -> dict[str, Part]:
    if hasattr(tonemapper, "getAutoAdjustISO") and hasattr(tonemapper, "setAutoAdjustISO"):
        return TONE
    return {key: part for key, part in TONE.items() if key != "iso_follows"}


def get_camera_look(camera: Any) -> Json | None:
    if not hasattr(camera, "getDepthOfFieldMode"):
        return None
    tonemapper = camera.getTonemapper()
    tone = {"iso_follows": False} | read_parts(tonemapper, tone_parts(tonemapper))
    return read_parts(camera, FOCUS) | {"f_stop": camera.getFStop()} | tone


def set_camera_look(camera: Any, value: Json) -> None:
    if camera.getFStop() != value["f_stop"]:
        # VRED takes an f-stop only while depth of field is on.
        camera.setDepthOfField(True)
        camera.setFStop(value["f_stop"])
    write_parts(camera, FOCUS, value)
    tonemapper = camera.getTonemapper()
    write_parts(tonemapper, tone_parts(tonemapper), value)


def sideways(view: Json) -> list[float]:
    x, y, z = (at - eye for at, eye in zip(view["at"], view["from"], strict=True))
    u, v, w = view["up"]
    cross = [y * w - z * v, z * u - x * w, x * v - y * u]
    length = math.hypot(*cross) or 1.0
    return [part / length for part in cross]


def same_camera(a: Json, b: Json) -> bool:
    """VRED keeps a pose as a transform, so it comes back with more rounding and a squared-up `up`."""
    slack = 1e-5 * max(1.0, math.hypot(*a["from"]), math.hypot(*a["at"]))
    return (
        math.dist(a["from"], b["from"]) <= slack
        and math.dist(a["at"], b["at"]) <= slack
        and math.dist(sideways(a), sideways(b)) <= 1e-4
        and all(math.isclose(a[key], b[key], rel_tol=1e-5) for key in LENS_NUMBERS)
        and all(a[key] == b[key] for key in LENS.keys() - LENS_NUMBERS)
    )
