"""Which material a node wears, and how another is put on it."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from .errors import Refusal
from .features import descendants, object_box
from .hierarchy import depth_of, is_shell
from .targets import describe, locate
from .vred import kernel
from .wire import Target, Worn, WornSurfaces

# If VRED hands a material down, the work grows with the square of the nesting, and all within one frame.
MAX_NESTING = 500


def material_of(node: Any, known: dict[int, Target | None]) -> Target | None:
    material = node.getMaterial()
    if (key := material.getObjectId()) not in known:
        known[key] = describe("material", material) if material.isValid() else None
    return known[key]


def centre_of(surface: Any) -> list[float]:
    """To the millimetre: enough to notice that another surface has taken this one's place."""
    box = object_box(surface) or [0.0] * 6
    return [round((box[axis] + box[axis + 3]) / 2) for axis in range(3)]


def worn(node: Any, surfaces: Sequence[Any], known: dict[int, Target | None]) -> Worn | None:
    """A shell's material comes with the `surfaces` that wear another, so that writing it back loses none."""
    own, below = material_of(node, known), [material_of(surface, known) for surface in surfaces]
    base = own or next(filter(None, below), None)
    if base is None:
        return None
    others: list[WornSurfaces] = [
        {"index": index, "centre": centre_of(surfaces[index]), "material": material}
        for index, material in enumerate(below)
        if material is not base
    ]
    return {**base, "surfaces": others} if others else {**base}


def get_material(node: Any) -> Worn | None:
    return worn(node, node.getChildren() if is_shell(node) else [], {})


def wanted_materials(node: Any, value: Worn | None) -> dict[int, Any]:
    """By the id of the node, and of each of its surfaces."""

    def found(target: Target | None) -> Any:
        return locate(target) if target else kernel.vrdMaterial()

    surfaces = node.getChildren() if is_shell(node) else []
    wanted = dict.fromkeys((each.getObjectId() for each in (node, *surfaces)), found(value))
    for other in (value or {}).get("surfaces", []):
        index = other["index"]
        if index >= len(surfaces) or centre_of(surfaces[index]) != other["centre"]:
            raise Refusal("CONFLICT", f"The surfaces of {node.getName()} are not the ones recorded.")
        wanted[surfaces[index].getObjectId()] = found(other["material"])
    return wanted


def put_on(node: Any, material: Any) -> None:
    if node.getMaterial().getObjectId() != material.getObjectId():
        node.applyMaterial(material)


def nesting(branch: list[Any], materials: list[Any]) -> int:
    """How often the material changes on the way down to a node, at most."""
    met: dict[int, tuple[int, int]] = {}
    for node, material in zip(branch, materials, strict=True):
        own = material.getObjectId()
        changes, above = met.get(node.getParent().getObjectId(), (0, own))
        met[node.getObjectId()] = changes + (own != above), own
    return max(met.values())[0]


def is_too_nested(branch: list[Any], materials: list[Any]) -> bool:
    """The present materials count too, since an undo must be able to bring them back."""
    if len(branch) <= MAX_NESTING:
        return False
    present = [node.getMaterial() for node in branch]
    return max(nesting(branch, materials), nesting(branch, present)) > MAX_NESTING


def paint_branch(top: Any, wanted: dict[int, Any]) -> None:
    """Takes from `wanted` what it has put on.

    Whether VRED hands a material down to child nodes is not documented, so each then gets its own again.
    """
    branch = [top, *descendants(top, include_self=False, surfaces=True)]
    materials = [
        wanted.pop(key) if (key := node.getObjectId()) in wanted else node.getMaterial() for node in branch
    ]
    if is_too_nested(branch, materials):
        raise Refusal(
            "LIMIT_EXCEEDED",
            f"{top.getName()} holds parts of different materials nested more than {MAX_NESTING} deep. "
            "Painting it could block VRED for minutes. Move those parts out of it first.",
        )
    # From the top down, and one failure does not stop the rest.
    with ExitStack() as steps:
        for node, material in zip(reversed(branch), reversed(materials), strict=True):
            steps.callback(put_on, node, material)


def set_material(node: Any, value: Worn | None) -> None:
    paint_branch(node, wanted_materials(node, value))


def set_nested_materials(values: list[tuple[Any, Any]]) -> None:
    """Paints those nodes that hold others, in one pass for each outermost one. Node by node is quadratic."""
    holders = [(node, value) for node, value in values if node.getChildCount() and not is_shell(node)]
    if len(holders) < 2:
        return
    wanted = {key: each for holder in holders for key, each in wanted_materials(*holder).items()}
    depths: dict[int, int] = {}
    for node, _ in sorted(holders, key=lambda holder: depth_of(holder[0], depths)):
        if node.getObjectId() in wanted:
            paint_branch(node, wanted)
