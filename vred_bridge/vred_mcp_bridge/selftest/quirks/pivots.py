"""What moving a pivot does to a node."""

from ...places import same_world
from ...values import from_matrix, to_vector
from ..scratch import Scratch
from . import probe


@probe("pivot-keeps-place", "Does a turned node stay where it is when its pivot is moved?")
def pivot_keeps_place(scratch: Scratch) -> bool:
    node = scratch.node("turned")
    node.setRotationAsEuler(to_vector([0, 0, 90]))
    before = from_matrix(node.getWorldTransform())
    node.setRotatePivot(to_vector([100, 0, 0]))
    return same_world(before, from_matrix(node.getWorldTransform()))
