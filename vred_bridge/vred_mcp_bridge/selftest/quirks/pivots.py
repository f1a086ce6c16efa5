"""What pivots do to a node."""

from ...editable.nodes import TRANSFORM
from ...places import same_world
from ...transforms import set_transform
from ...values import from_matrix, to_vector
from ..scratch import Scratch
from . import probe

# The matrix that TRANSFORM has if its parts are composed as in Maya, which the server's planning assumes.
AS_IN_MAYA = [
    *(0.612372, 0.774519, -0.158494, 0),
    *(-0.918559, 1.570272, 0.969791, 0),
    *(0.25, -0.112072, 0.418258, 0),
    *(12.525255, -18.988678, 31.725697, 1),
]


@probe("pivot-keeps-place", "Does a turned node stay where it is when its pivot is moved?")
def pivot_keeps_place(scratch: Scratch) -> bool:
    node = scratch.node("turned")
    node.setRotationAsEuler(to_vector([0, 0, 90]))
    before = from_matrix(node.getWorldTransform())
    node.setRotatePivot(to_vector([100, 0, 0]))
    return same_world(before, from_matrix(node.getWorldTransform()))


@probe("pivots-compose-otherwise", "Do pivots, shear and orientation combine otherwise than in Maya?")
def pivots_compose_otherwise(scratch: Scratch) -> bool:
    node = scratch.node("posed")
    set_transform(node, TRANSFORM)
    return not same_world(AS_IN_MAYA, from_matrix(node.getTransform()))
