"""Animation clips. Each track moves one node steadily from one pose to another."""

from collections.abc import Iterator

from . import maths
from .maths import Transform, Vec
from .model import Item, Node

# VRED's default. No call reads a scene's own rate.
FRAMES_A_SECOND = 24


def new_clip(name: str, seconds: float, ends: dict[Node, Transform]) -> Node:
    """Each node starts where it is now."""
    tracks = tuple(
        Item("clip track", link=node, poses=(("start", node.props.transform), ("end", end)))
        for node, end in ends.items()
    )
    return Node("clip", name, on=False, seconds=seconds, members=tracks)


def poses_at(clip: Node, frame: float) -> Iterator[tuple[Node, Transform]]:
    share = min(max(frame / FRAMES_A_SECOND / clip.props.seconds, 0.0), 1.0)

    def between(start: Vec, end: Vec) -> Vec:
        return maths.single(maths.add(start, maths.times(maths.subtract(end, start), share)))

    for track in clip.props.members:
        node, (_, start), (_, end) = track.props.link, *track.props.poses
        if isinstance(node, Node) and node.alive:
            moved = between(start.translation, end.translation), between(start.rotation, end.rotation)
            yield node, node.props.transform._replace(translation=moved[0], rotation=moved[1])
