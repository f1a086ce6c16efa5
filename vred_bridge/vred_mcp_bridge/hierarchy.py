"""Walks of the scene graph. VRED's own visibility and boxes are not known to respect switches."""

from collections.abc import Callable
from typing import Any

from .features import descendants, find_nodes, object_box
from .targets import type_of
from .values import Sliced, enum_name, from_box, from_matrix
from .vred import kernel, vrNodeService, vrScenegraphService

SHOW_ALL = -2
# From here on, VRED's own search is quicker than asking each child for its name.
MANY_CHILDREN = 1000
DISCARD_BIN = "Discarded by vred-mcp"

Box = list[float]


def parent_of(node: Any) -> Any:
    """None for the root, although VRED has hidden nodes above it."""
    if node.getObjectId() == vrNodeService.getRootNode().getObjectId():
        return None
    parent = node.getParent()
    return None if parent.isNull() else parent


def is_geometry(node: Any) -> bool:
    return isinstance(node, kernel.vrdGeometryNode)


def is_shell(node: Any) -> bool:
    return is_geometry(node) and node.isShell()


def wears_its_shells_material(node: Any) -> bool:
    is_surface = is_geometry(node) and node.isComponent()
    return is_surface and node.getMaterial().getObjectId() == node.getParent().getMaterial().getObjectId()


def is_one_mesh(shell: Any) -> bool:
    """Whether a shell's surfaces are all shown, and lie in the shell's own space."""
    world = shell.getWorldTransform().data()
    return all(
        is_geometry(each) and each.getVisibilityFlag() and each.getWorldTransform().data() == world
        for each in shell.getChildren()
    )


def is_clip_plane(node: Any) -> bool:
    """It has a transform, but does not hand that down to its children."""
    return type_of(node) == "ClipPlane"


def frame_of_children(node: Any) -> list[float]:
    while is_clip_plane(node):
        node = node.getParent()
    return from_matrix(node.getWorldTransform())


def is_environment(node: Any) -> bool:
    if type_of(node) == "Environment":
        return True
    return is_geometry(node) and isinstance(node.getMaterial(), kernel.vrdEnvironmentMaterial)


def overrides_materials(node: Any) -> bool:
    """Whether a node is a material group whose material is displayed on all below it."""
    return type_of(node) == "MaterialGroup" and node.getEnabled() and node.getMaterial().isValid()


def group_above(node: Any, known: dict[int, Any]) -> Any:
    """The outermost material group above a node, if any: its material is the one displayed."""

    def step(_: Any, parent: Any, outer: Any) -> Any:
        return parent if outer is None and parent is not None and overrides_materials(parent) else outer

    return inherited(node, known, step)


def is_within(node: Any, root: Any) -> bool:
    return node.getObjectId() == root.getObjectId() or node.hasParent(root)


def twins(node: Any) -> list[Any]:
    """A node's clones. A light or a camera is also shared with its node in its editor, which is none."""
    shared = node.getSharedNodes() if node.isShared() else []
    if shared and (isinstance(node, (kernel.vrdBaseLightNode, kernel.vrdCameraNode))):
        return [other for other in shared if other.hasParent(vrNodeService.getRootNode())]
    return shared


def shares_children(node: Any) -> bool:
    """A transformable clone has properties of its own, and so is no twin, but its children are shared."""
    return bool(twins(node)) or node.isSynchronized()


def discard_bins() -> list[Any]:
    """The hidden group that holds what was discarded. Saving and reopening keeps only its name."""
    return children_named(vrNodeService.getRootNode(), {DISCARD_BIN})


def without_discarded(nodes: list[Any]) -> list[Any]:
    bins = discard_bins() if nodes else []
    gone = {node.getObjectId() for each in bins for node in descendants(each)}
    return [node for node in nodes if node.getObjectId() not in gone] if gone else nodes


def is_chosen(node: Any, parent: Any) -> bool:
    if not isinstance(parent, kernel.vrdSwitchNode):
        return True
    return parent.getChoice() in (SHOW_ALL, parent.getChildIndex(node))


def chosen_children(node: Any) -> list[Any]:
    if not isinstance(node, kernel.vrdSwitchNode) or (choice := node.getChoice()) == SHOW_ALL:
        return node.getChildren()
    return [node.getChild(choice)] if 0 <= choice < node.getChildCount() else []


def inherited(node: Any, known: dict[int, Any], step: Callable[[Any, Any, Any], Any]) -> Any:
    """A value handed down from the root, as `step(node, parent, parent's value)`, each computed once."""
    chain: list[Any] = []
    while node is not None and node.getObjectId() not in known:
        chain.append(node)
        node = parent_of(node)
    value = None if node is None else known[node.getObjectId()]
    for child in reversed(chain):
        value = known[child.getObjectId()] = step(child, node, value)
        node = child
    return value


def shown_geometry(
    root: Any, enter: Callable[[Any], bool] = lambda _: True, whole_shells: bool = False
) -> Sliced[None]:
    """Yields the geometry that is drawn when `root` is, environments aside, and None between."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        wanted = (node is root or node.getVisibilityFlag()) and enter(node) and not is_environment(node)
        is_whole = wanted and whole_shells and is_shell(node) and is_one_mesh(node)
        if wanted and not is_whole:
            waiting += reversed(chosen_children(node))
        yield node if is_whole or (wanted and is_geometry(node) and not node.isShell()) else None


def holds_geometry(root: Any) -> Sliced[bool]:
    """Whether a branch has any geometry, shown or not, other than environments and lights."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if not (is_environment(node) or isinstance(node, kernel.vrdBaseLightNode)):
            if is_geometry(node):
                return True
            waiting += node.getChildren()
        yield
    return False


def main_parts(root: Any) -> Sliced[list[Any]]:
    """The children that hold geometry, from below any wrappers that have only one such child."""
    node = root
    while True:
        parts: list[Any] = []
        for child in children_of(node):
            if child.getName() != DISCARD_BIN and (yield from holds_geometry(child)):
                parts.append(child)
        if len(parts) != 1 or (is_geometry(parts[0]) and len(children_of(parts[0])) < 2):
            return parts or ([node] if is_geometry(node) else [])
        node = parts[0]


def triangles(geometry: Any, has_surfaces: bool | None = None) -> int:
    if geometry.isShell() if has_surfaces is None else has_surfaces:
        return vrScenegraphService.getNodeInfo([geometry]).getTriangles()
    return geometry.getPrimitiveCount() if enum_name(geometry.getPrimitiveType()) == "Triangles" else 0


def own_box(geometry: Any) -> Box | None:
    if geometry.getChildCount() == 0:
        return from_box(geometry.getWorldBoundingBox())
    local = object_box(geometry)
    if local is None:
        return None
    matrix = geometry.getWorldTransform().data()
    spans = [
        [(matrix[4 * j + i] * local[j], matrix[4 * j + i] * local[j + 3]) for j in range(3)] for i in range(3)
    ]
    return [matrix[12 + i] + sum(map(pick, spans[i])) for pick in (min, max) for i in range(3)]


def encloses(outer: Box, inner: Box) -> bool:
    return bool(outer) and all(outer[i] <= inner[i] and inner[i + 3] <= outer[i + 3] for i in range(3))


def shown_box(
    roots: list[Any], box_of: Callable[[Any, Box], Box | None] = lambda node, _: own_box(node)
) -> Sliced[Box | None]:
    """The world box of the shown geometry. A branch that cannot widen it is never entered.

    `box_of` is given each geometry, and the box so far.
    """
    total: Box = []

    def may_widen(node: Any) -> bool:
        box = from_box(node.getWorldBoundingBox()) if total else None
        return box is None or not encloses(total, box)

    for root in roots:
        for geometry in shown_geometry(root, may_widen):
            if geometry is not None and (box := box_of(geometry, total)):
                total[:] = [*map(min, total[:3], box[:3]), *map(max, total[3:], box[3:])] if total else box
            yield
    return total or None


def subtree(roots: list[Any], depth: int | None) -> Sliced[list[Any]]:
    if depth is None:
        return [node for root in roots for node in descendants(root)]
    nodes: list[Any] = []
    waiting = [(root, depth) for root in reversed(roots)]
    while waiting:
        node, levels_left = waiting.pop()
        nodes.append(node)
        if levels_left:
            waiting += [(child, levels_left - 1) for child in reversed(children_of(node))]
        yield
    return nodes


def children_of(node: Any) -> list[Any]:
    """Without a shell's surfaces, which are parts of one geometry."""
    return [] if is_shell(node) else node.getChildren()


def parent_ids(nodes: list[Any]) -> Sliced[dict[int, int]]:
    """For the nodes and all their ancestors, each visited once."""
    parents: dict[int, int] = {}
    for node in nodes:
        while node.getObjectId() not in parents and (parent := parent_of(node)) is not None:
            parents[node.getObjectId()], node = parent.getObjectId(), parent
        yield
    return parents


def children_named(parent: Any, names: set[str]) -> list[Any]:
    if parent.getChildCount() < MANY_CHILDREN or len(names) > 10 or "" in names:
        return [child for child in children_of(parent) if child.getName() in names]
    found, parent_id = find_nodes(list(names), parent, match_case=True), parent.getObjectId()
    return [node for node in found if node.getParent().getObjectId() == parent_id]


def ancestors(nodes: list[Any]) -> Sliced[list[Any]]:
    found: dict[int, Any] = {}
    for node in nodes:
        while (node := parent_of(node)) is not None and node.getObjectId() not in found:
            found[node.getObjectId()] = node
        yield
    return list(found.values())
