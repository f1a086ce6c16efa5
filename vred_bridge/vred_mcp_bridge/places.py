"""Where a node is in the hierarchy, and moving it elsewhere."""

import math
from typing import Any

from .errors import Refusal
from .hierarchy import parent_of, shares_children
from .switches import get_chosen, keeping_choices, same_choice
from .targets import describe, find_by_id, locate
from .transforms import get_transform, set_transform
from .values import same
from .wire import Place


def get_place(node: Any) -> Place | None:
    parent = parent_of(node)
    if parent is None:
        return None
    index = parent.getChildIndex(node)
    place: Place = {"parent": describe("node", parent), "index": index}
    if index > 0:
        place["follows"] = describe("node", parent.getChild(index - 1))
    if index + 1 < parent.getChildCount():
        place["precedes"] = describe("node", parent.getChild(index + 1))
    return place


def index_for(node: Any, parent: Any, place: Place) -> int:
    """For a node that is one of the parent's children already."""
    sibling = find_by_id(place["follows"]) if "follows" in place else None
    position = -1 if sibling is None else parent.getChildIndex(sibling)
    if position >= 0:
        return position + (position < parent.getChildIndex(node))
    last = parent.getChildCount() - 1
    return min(place.get("index", last), last)


def check_move(node: Any, old: Any, new: Any) -> None:
    if shared := [parent for parent in (old, new) if shares_children(parent)]:
        raise Refusal("CONFLICT", f"{shared[0].getName()} has clones, which share its children.")
    if old.getObjectId() == new.getObjectId():
        return
    if not new.children.canInsert(node):
        raise Refusal("CONFLICT", f"VRED does not let {new.getName()} hold {node.getName()}.")
    if same_choice(get_chosen(old), describe("node", node)):
        message = f"The switch {old.getName()} shows {node.getName()}. Choose another of its children first."
        raise Refusal("CONFLICT", message)


class IdRenewed(Refusal):
    """The node is back in its place, but no handle or id leads to it any more."""


def append(node: Any, old: Any, new: Any) -> None:
    name, transform = node.getName(), get_transform(node)
    index, count = old.getChildIndex(node), new.getChildCount()
    new.children.append(node)
    if not node.isValid() and new.getChildCount() > count:
        old.children.append(new.getChild(count))
        old.children.move(old.getChildCount() - 1, index)
        if transform is not None:
            set_transform(old.getChild(index), transform)
        message = f"This VRED gives a moved node a new id, so moving {name} could not be undone"
        raise IdRenewed("UNSUPPORTED_OPERATION", message, feature="move-renews-id")


def set_place(node: Any, place: Place) -> None:
    old, new = node.getParent(), locate(place["parent"])
    check_move(node, old, new)
    transform = get_transform(node)
    with keeping_choices([old, new]):
        if old.getObjectId() != new.getObjectId():
            append(node, old, new)
        now, wanted = new.getChildIndex(node), index_for(node, new, place)
        if now >= 0 and now != wanted:
            new.children.move(now, wanted)
        # The reference does not say whether a move keeps the local transform or the world's.
        if transform is not None and get_transform(node) != transform:
            set_transform(node, transform)
    if new.getChildIndex(node) != wanted or not same(get_transform(node), transform):
        raise Refusal("VRED_ERROR", f"VRED did not move {node.getName()} to its place in {new.getName()}.")


def same_world(a: list[float], b: list[float]) -> bool:
    """Within the rounding of a chain of 32-bit matrices: a hundredth of a millimetre on a car."""
    size = max(math.hypot(*a[start : start + 3]) for start in (0, 4, 8))
    slack = max(0.01, 2e-6 * math.hypot(*a[12:15]))
    return math.dist(a[:12], b[:12]) <= 1e-5 * size and math.dist(a[12:15], b[12:15]) <= slack
