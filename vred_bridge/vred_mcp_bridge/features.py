"""What older releases of VRED lack. Features are tested for, never version numbers."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from .errors import Refusal
from .values import from_box
from .vred import vrController, vrMovieExport, vrNodeService


def require(owner: Any, name: str, purpose: str) -> None:
    """Refuses what has no other way. `purpose` completes "This release of VRED cannot ..."."""
    if not hasattr(owner, name):
        message = f"This release of VRED ({vrController.getVredVersion()}) cannot {purpose}."
        raise Refusal("UNSUPPORTED_OPERATION", f"{message} It needs a newer one.", feature=name)


def descendants(node: Any, *, include_self: bool = True, surfaces: bool = False) -> list[Any]:
    try:
        return node.getChildrenRecursive(include_self, surfaces)
    except TypeError:
        nodes = node.getChildrenRecursive() if surfaces else vrNodeService.getAllNodes(node)
    # Whether these two include the node itself is not documented.
    own_id = node.getObjectId()
    below = [each for each in nodes if each.getObjectId() != own_id]
    return [node, *below] if include_self else below


def find_nodes(names: list[str], root: Any, *, partial: bool = False, match_case: bool = False) -> list[Any]:
    """The nodes that have one of the names or, with `partial`, contain one."""
    if hasattr(vrNodeService, "findNodes"):
        patterns = [f"*{name}*" for name in names] if partial else names
        return vrNodeService.findNodes(patterns, partial, False, root, match_case)
    fold = str if match_case else str.casefold
    wanted = set(map(fold, names))
    named = ((node, fold(node.getName())) for node in descendants(root))
    return [node for node, name in named if name in wanted or (partial and any(n in name for n in wanted))]


def object_box(geometry: Any) -> list[float] | None:
    """The box of a geometry's own mesh, with no transform applied."""
    if hasattr(geometry, "getObjectBoundingBox"):
        return from_box(geometry.getObjectBoundingBox())
    meshes = geometry.getChildren() if geometry.isShell() else [geometry]
    boxes = [box_of_points(points) for mesh in meshes if (points := mesh.getPositions())]
    return box_of_points([value for box in boxes for value in box]) if boxes else None


def box_of_points(points: list[float]) -> list[float]:
    return [pick(points[axis::3]) for pick in (min, max) for axis in range(3)]


@contextmanager
def quiet_snapshots() -> Iterator[None]:
    """No viewer and no sound. A preference that cannot be read could not be put back, so it is left alone."""
    with ExitStack() as undo:
        if hasattr(vrMovieExport, "getSnapshotNoShowImage"):
            undo.callback(vrMovieExport.setSnapshotNoShowImage, vrMovieExport.getSnapshotNoShowImage())
            vrMovieExport.setSnapshotNoShowImage(True)
        if hasattr(vrMovieExport, "getSnapshotNoSound") and hasattr(vrMovieExport, "setSnapshotNoSound"):
            undo.callback(vrMovieExport.setSnapshotNoSound, vrMovieExport.getSnapshotNoSound())
            vrMovieExport.setSnapshotNoSound(True)
        yield


def begin_snapshots(width: int, height: int) -> None:
    try:
        vrMovieExport.createSnapshotFastInit(width, height)
    except TypeError:
        # source: EduardtAlbergII/vred-python-typings vrMovieExport.pyi, which gives supersampling no default
        vrMovieExport.createSnapshotFastInit(width, height, 0)
