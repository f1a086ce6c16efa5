"""What numbers mean for a picture. Each probe compares tiny snapshots of a box."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...cameras import get_camera, get_camera_look
from ...capture import snapshot, write_viewport
from ...clipping_side import find_kept_side
from ...editable.backdrops import get_backplates, shown_environment
from ...editable.review_aids import CLIPPING, get_clipping, place_plane
from ...materials import get_look
from ...targets import SCENE
from ...thumbnails import SIZE, Levels, resembles, thumbnail
from ...values import Json, same
from ...watch import Slot, Watch, write_all
from ..exercises import BOX_DISTANCE, look_at_box
from ..outcome import NotRun, expect
from ..scratch import Scratch
from . import probe

Value = tuple[Slot, Any]

# The linear value of the sRGB level 0.5.
SRGB_HALF = 0.214
# A far clipping distance that reaches the environment.
FAR = 10_000_000.0


@contextmanager
def with_values(*values: Value) -> Iterator[None]:
    watch = Watch()
    watch.add(slot for slot, _ in values)
    try:
        write_all(list(values))
        yield
    finally:
        expect(not watch.put_back(), "a value that was set for a snapshot did not go back")


def seen_with(*values: Value) -> Levels:
    with with_values(*values):
        return thumbnail()


def decided(answer: bool | None) -> bool:
    if answer is None:
        raise NotRun("the snapshots do not tell")
    return answer


def camera_look(camera: Any, **values: Any) -> Value:
    if (look := get_camera_look(camera)) is None:
        raise NotRun("this VRED cannot set a camera's exposure or focus")
    return Slot("camera", camera, "camera_look"), look | values


def environment_slot(name: str) -> Slot:
    if (material := shown_environment()) is None:
        raise NotRun("the scene shows no environment")
    return Slot("material", material, name)


@probe("clipping-removes-other-side", "Does a clipping plane keep the side that its normal points to?")
def clipping_removes_other_side(scratch: Scratch) -> bool:
    look_at_box(scratch)
    side = find_kept_side(flipped=False)
    return decided(None if side is None else side == 1)


@probe("clipping-normal-includes-flip", "Does a flipped clipping plane report its normal reversed?")
def clipping_normal_includes_flip(_: Scratch) -> bool:
    place_plane(CLIPPING["position"], CLIPPING["normal"], True)
    expect(get_clipping(SCENE)["flipped"], "the plane was not flipped")
    return not same(get_clipping(SCENE)["normal"], CLIPPING["normal"])


@probe("colors-are-srgb", "Are material colours sRGB, and not linear?")
def colors_are_srgb(scratch: Scratch) -> bool:
    """Whatever the tone mapper does, a grey looks like white under as much less exposure as it is darker."""
    box, camera = look_at_box(scratch, fills_view=True)
    material = box.getMaterial()

    def seen(level: float, exposure: float) -> Levels:
        look = get_look(material) | {"color": [level] * 3, "roughness": 1.0}
        return seen_with((Slot("material", material, "look"), look), camera_look(camera, exposure=exposure))

    grey = seen(0.5, 1)
    if sum(seen(1, 0)) > sum(grey) / 4:
        raise NotRun("the camera's exposure is not a factor, so it cannot measure a colour")
    return decided(resembles(grey, seen(1, SRGB_HALF), seen(1, 0.5)))


@probe("focus-distance-in-metres", "Is a camera's focus distance in metres, and not millimetres?")
def focus_distance_in_metres(scratch: Scratch) -> bool:
    _, camera = look_at_box(scratch)
    in_metres, in_millimetres = (
        seen_with(
            camera_look(camera, depth_of_field="Always", f_stop=1.0, focus_distance=BOX_DISTANCE / unit)
        )
        for unit in (1000, 1)
    )
    return decided(resembles(seen_with(camera_look(camera, depth_of_field="Off")), in_metres, in_millimetres))


@probe("environment-turns-in-radians", "Is an environment's rotation in radians, and not degrees?")
def environment_turns_in_radians(scratch: Scratch) -> bool:
    look_at_box(scratch, fills_view=True)
    rotation = environment_slot("environment_rotation")
    start, in_radians, in_degrees = (seen_with((rotation, [0, 0, turn])) for turn in (0, math.tau, 360))
    return decided(resembles(start, in_radians, in_degrees))


@probe("backplate-over-environment", "Does a backplate show although the environment is visible?")
def backplate_over_environment(scratch: Scratch) -> bool:
    box, camera = look_at_box(scratch, fills_view=True)
    environment, plates = environment_slot("environment_visible"), get_backplates(SCENE)
    with tempfile.TemporaryDirectory(prefix="vred-mcp-", ignore_cleanup_errors=True) as folder:
        image = write_viewport(Path(folder), lambda path: snapshot(path, *SIZE)).as_posix()
        box.setVisibilityFlag(False)
        scratch.edit("camera", camera, "camera", get_camera(camera) | {"far": FAR})
        others: list[Json] = [plate | {"visible": False} for plate in plates["plates"]]
        own = {"name": scratch.name("plate"), "visible": True, "image": image}
        slot, switches = Slot("scene", SCENE, "backplates"), {"sceneplates_on": True, "backplates_on": True}
        sky = seen_with((slot, switches | {"plates": others}), (environment, True))
        with with_values((slot, switches | {"plates": [*others, own]})):
            both, plate = seen_with((environment, True)), seen_with((environment, False))
    return decided(resembles(both, plate, sky))
