"""Walks of the scene graph. VRED's own visibility is not known to respect switches."""

from collections.abc import Callable, Container, Iterator
from itertools import pairwise
from typing import Any

from .features import descendants, find_nodes
from .targets import type_of
from .values import Sliced, enum_name, from_matrix
from .vred import kernel, vrNodeService, vrScenegraphService

SHOW_ALL = -2
# From here on, VRED's own search is quicker than asking each child for its name.
MANY_CHILDREN = 1000
DISCARD_BIN = "Discarded by vred-mcp"


def parent_of(node: Any) -> Any:
    """None for the root, although VRED has hidden nodes above it."""
    if node.getObjectId() == vrNodeService.getRootNode().getObjectId():
        return None
    parent = node.getParent()
    return None if parent.isNull() else parent


def line_up(node: Any, known: Container[int]) -> list[tuple[int, Any]]:
    """A node and its ancestors with their ids, up to and including the root or the first that is known."""
    line = [(key := node.getObjectId(), node)]
    root = key if key in known else vrNodeService.getRootNode().getObjectId()
    # A null node's id is 0.
    while key != root and key not in known and (key := (node := node.getParent()).getObjectId()):
        line.append((key, node))
    return line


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
    parent = value = None
    for key, child in reversed(line_up(node, known)):
        value = known[key] = known[key] if key in known else step(child, parent, value)
        parent = child
    return value


def depth_of(node: Any, known: dict[int, int]) -> int:
    return inherited(node, known, lambda _, parent, above: 0 if parent is None else above + 1)


def shown_geometry(root: Any, enter: Callable[[Any], bool] = lambda _: True) -> Iterator[Any]:
    """Yields the geometry that is drawn when `root` is, environments aside, and None between."""
    return (step and step[0] for step in shown_with_depths(root, enter, False))


def shown_with_depths(
    root: Any, enter: Callable[[Any], bool], whole_shells: bool
) -> Iterator[tuple[Any, int] | None]:
    waiting = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        wanted = (node is root or node.getVisibilityFlag()) and enter(node) and not is_environment(node)
        is_mesh = wanted and is_geometry(node)
        if is_mesh and node.isShell():
            is_mesh = whole_shells and is_one_mesh(node)
            wanted = not is_mesh
        if wanted:
            waiting += [(child, depth + 1) for child in reversed(chosen_children(node))]
        yield (node, depth) if is_mesh else None


def holds_geometry(root: Any, known: dict[int, bool]) -> Sliced[bool]:
    """Whether a branch has any geometry, shown or not, other than environments and lights.

    `known` keeps the answer for each group on the way, so that no branch is searched twice.
    """
    waiting, above = [(root, 0)], []
    while waiting:
        node, depth = waiting.pop()
        del above[depth:]
        if not (is_environment(node) or isinstance(node, kernel.vrdBaseLightNode)):
            if is_geometry(node) or known.get(key := node.getObjectId()):
                known.update(dict.fromkeys(above, True))
                return True
            if key not in known:
                known[key] = False
                above.append(key)
                waiting += [(child, depth + 1) for child in node.getChildren()]
        yield
    return False


def main_parts(root: Any, known: dict[int, bool]) -> Sliced[tuple[list[Any], list[Any]]]:
    """The children that hold geometry, from below any wrappers that have only one such child.

    Also the geometry that lies above them, from the nearest up to `root`.
    """
    node, meshes = root, []
    while True:
        parts = children = children_of(node)
        # A wrapper is known to hold geometry, so its only child does.
        if len(children) != 1 or node is root or is_geometry(node):
            parts = []
            for child in children:
                if child.getName() != DISCARD_BIN and (yield from holds_geometry(child, known)):
                    parts.append(child)
        if is_geometry(node):
            if not parts:
                return [node], meshes[::-1]
            meshes.append(node)
        if len(parts) != 1 or (is_geometry(parts[0]) and len(children_of(parts[0])) < 2):
            return parts, meshes[::-1]
        node = parts[0]
        yield


def triangles(geometry: Any, has_surfaces: bool | None = None) -> int:
    if geometry.isShell() if has_surfaces is None else has_surfaces:
        return vrScenegraphService.getNodeInfo([geometry]).getTriangles()
    return geometry.getPrimitiveCount() if enum_name(geometry.getPrimitiveType()) == "Triangles" else 0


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
        parents.update(pairwise(key for key, _ in line_up(node, parents)))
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
        found.update(line_up(node, found)[1:])
        yield
    return list(found.values())
