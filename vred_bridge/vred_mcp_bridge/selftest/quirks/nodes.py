"""The scene graph: paths, look-ups, deletion, boxes and signals."""

from ..scratch import Scratch
from . import probe


@probe("other-path-format", "Does a unique path differ from the form 2:Car/0:Door?")
def other_path_format(scratch: Scratch) -> bool:
    node = scratch.node("part")
    index = scratch.root.getParent().getChildIndex(scratch.root)
    return node.getUniquePath() != f"{index}:{scratch.root.getName()}/0:{node.getName()}"
