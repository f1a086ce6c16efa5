"""Animation clips, and the scene at one frame of a clip."""

from contextlib import ExitStack
from typing import Any

from .errors import Refusal
from .features import descendants
from .observations import observed
from .targets import LISTS, SCENE
from .values import Json
from .vred import vrAnimWidgets, vrNodeService
from .watch import Slot, Watch
from .wire import ClipFrame, Kind

RESET_QUIRK = "clip-reset-keeps-pose"
ANIMATED = {
    "node": ("transform", "visible", "chosen", "light"),
    "material": ("look", "chosen", "environment_rotation"),
    "camera": ("camera", "camera_look"),
}


def clips() -> list[Json]:
    """No call gives a clip's range. Its box has the start and the end, in seconds."""
    found: list[Json] = []
    for clip in vrAnimWidgets.getAnimClipNodes():
        box = clip.getBoundingBox()
        has_range = len(box) > 3 and all(isinstance(box[at], (int, float)) for at in (0, 3))
        found.append({"name": clip.getName()} | ({"seconds": [box[0], box[3]]} if has_range else {}))
    return found


def animated_slots() -> list[Slot]:
    """VRED does not tell what a clip drives, so this is all that it could."""
    nodes: list[Any] = descendants(vrNodeService.getRootNode())
    items: dict[Kind, list[Any]] = {
        "node": nodes,
        "material": LISTS["material"](),
        "camera": LISTS["camera"](),
    }
    slots = [Slot(kind, item, name) for kind in items for item in items[kind] for name in ANIMATED[kind]]
    return [slot for slot in slots if slot.read() is not None] + [Slot("scene", SCENE, "clipping")]


def reset_clip(name: str, watch: Watch) -> None:
    before = [] if RESET_QUIRK in observed else watch.before.values()
    posed = [(slot, slot.read()) for slot, value in before if not slot.holds(value)]
    vrAnimWidgets.resetAnim(name)
    if posed:
        observed[RESET_QUIRK] = all(slot.holds(value) for slot, value in posed)


def go_to_frame(at: ClipFrame, watch: Watch, undo: ExitStack) -> None:
    """`undo` resets the clip. Whether that restores its values is not confirmed, so `watch` has them."""
    name, frame = at["clip"], at["frame"]
    if name not in vrAnimWidgets.getAnimClips():
        raise Refusal("CONFLICT", f"The clip '{name}' is no longer in the scene.")
    if vrAnimWidgets.isPlaying(name):
        raise Refusal("CONFLICT", f"The clip '{name}' is playing in VRED. Stop it, and repeat the call.")
    clip = Watch()
    clip.add(animated_slots())
    watch.before = clip.before | watch.before
    undo.callback(vrAnimWidgets.setCurrentFrame, vrAnimWidgets.getCurrentFrame())
    undo.callback(reset_clip, name, clip)
    # An empty range might not be played at all.
    vrAnimWidgets.playAnim(name, frame - 0.5, frame)
