"""Which side of the clipping plane VRED keeps. Its reference does not say, so pictures decide."""

from .apply import with_outcome
from .editable.review_aids import get_clipping, place_plane
from .errors import Refusal
from .targets import SCENE
from .thumbnails import Levels, resembles, thumbnail
from .values import from_box
from .vred import vrClippingModule, vrNodeService
from .watch import Slot, Watch

# For a plane that is flipped, and one that is not: 1 if the side is kept that its normal points to, else -1.
known_sides: dict[bool, int] = {}


def find_kept_side(flipped: bool) -> int | None:
    """A plane beyond the whole scene removes all of it or nothing. None if the view does not tell which."""
    box = from_box(vrNodeService.getRootNode().getWorldBoundingBox()) or [0.0] * 6
    beyond = [2 * box[3] - box[0] + 1, 0.0, 0.0]
    cut: dict[int, Levels] = {}
    watch = Watch()
    watch.add([Slot("scene", SCENE, "clipping")])
    try:
        vrClippingModule.enableClippingPlane(False)
        whole = thumbnail()
        vrClippingModule.enableClippingPlane(True)
        for x in (1.0, -1.0):
            place_plane(beyond, [x, 0.0, 0.0], flipped)
            # The scene is on the side that the normal, as VRED reports it, points to or away from.
            cut[-round(get_clipping(SCENE)["normal"][0])] = thumbnail()
    finally:
        if left := watch.put_back():
            raise with_outcome(Refusal("VRED_ERROR", "The clipping plane was moved for a moment."), left)
    keeps_front = resembles(whole, cut[1], cut[-1]) if cut.keys() == {1, -1} else None
    if keeps_front is not None:
        known_sides[flipped] = 1 if keeps_front else -1
    return known_sides.get(flipped)


def kept_side(flipped: bool) -> int | None:
    return known_sides.get(flipped) or find_kept_side(flipped)
