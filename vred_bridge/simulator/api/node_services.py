"""vrNodeService, vrScenegraphService and vrReferenceService."""

import re
from collections.abc import Callable

from .. import maths
from ..model import LIGHT_KINDS, Node, Props
from ..quirks import Quirk
from ..session import session
from ..variants import set_visible
from .enums import NodeType
from .nodes import NO_NODE, OTHER_PATH_FORMAT, other_level, vrdNode, vrdReferenceNode, without_surfaces
from .objects import by_id, item_or, looked_up, to_box, unwrap, vrdBoundingBox, wrap, wrap_all
from .releases import since
from .strict import Service

NEW_NODES_TURN_ZYX = Quirk("new-nodes-turn-zyx")
OTHER_TREE_INFO = Quirk("other-tree-info")
IDS_ARE_REUSED = Quirk("ids-are-reused", is_refused=True)

_KINDS = {
    "TransformNode": "transform",
    "MaterialNode": "material",
    "MatrixTransformNode": "matrix",
    "ClipPlaneNode": "clip_plane",
}


class vrdFindOptions(Service):
    _has_components = False

    def setIncludeComponents(self, value: bool) -> None:
        self._has_components = value


class vrdNodeInfo(Service):
    def __init__(self, nodes: list[Node] | None = None) -> None:
        self._totals = [node.totals() for node in nodes or []]
        self._box = maths.union([node.box() for node in nodes or []])
        self._nodes = nodes or []

    def getSurfaces(self) -> int:
        return sum(each.is_surface() for node in self._nodes for each in node.walk())

    def getNodes(self) -> int:
        return sum(totals[0] for totals in self._totals)

    def getTriangles(self) -> int:
        return sum(totals[1] for totals in self._totals)

    def getVertices(self) -> int:
        return sum(totals[2] for totals in self._totals)

    def getBoundingBox(self) -> vrdBoundingBox:
        return to_box(self._box)


_NO_OPTIONS = vrdFindOptions()


def _below(root: vrdNode) -> list[Node]:
    """A null root means the scene's."""
    return session.scene.nodes(root._item if root._item.id else None)


def _find(names: list[str], wildcard: bool, root: vrdNode, case_sensitive: bool) -> list[Node]:
    scene = session.scene
    index = scene.names()
    if wildcard or not case_sensitive:
        patterns = [re.escape(name) for name in names]
        if wildcard:
            patterns = [re.sub(r"(\\\*)+", ".*", pattern).replace(r"\?", ".") for pattern in patterns]
        expression = re.compile("|".join(patterns), re.DOTALL | (0 if case_sensitive else re.IGNORECASE))
        names = list(filter(expression.fullmatch, index)) if names else []
    if root._item.id and root._item is not scene.root:
        wanted = set(names)
        return [node for node in _below(root) if node.props.name in wanted]
    return [node for name in dict.fromkeys(names) for node in index.get(name, ())]


def _with_id(node_id: int) -> vrdNode:
    item = session.scene.items.get(node_id)
    return by_id(item if isinstance(item, Node) else None, vrdNode)


def _at_path(path: str) -> Node | None:
    node, start = session.scene.root, 0
    while start < len(path):
        digits = path[start : path.find(":", start)]
        if not digits.isdecimal() or int(digits) >= len(node.children):
            return None
        node = node.children[int(digits)]
        level = f"{digits}:{node.props.name}"
        end = start + len(level)
        if path[start:end] != level or path[end : end + 1] not in ("", "/"):
            return None
        start = end + 1
    return node


def _at_other_path(path: str) -> Node | None:
    node = session.scene.root
    top, *levels = path.split("|")
    for level in levels:
        number = re.search(r"\[([1-9][0-9]*)\]$", level)
        if not number or int(number[1]) > len(node.children):
            return None
        node = node.children[int(number[1]) - 1]
        if other_level(node) != level:
            return None
    return node if top == other_level(session.scene.root) else None


def unique_name(name: str, taken: Callable[[str], bool]) -> str:
    number = 0
    while taken(candidate := f"{name}{number or ''}"):
        number += 1
    return candidate


def _remove(nodes: list[vrdNode]) -> None:
    for node in unwrap(nodes):
        session.scene.remove(node)


class vrNodeService(Service):
    def getRootNode(self) -> vrdNode:
        return wrap(session.scene.root)

    def getAllNodes(self, root: vrdNode, options: vrdFindOptions = _NO_OPTIONS) -> list[vrdNode]:
        return wrap_all(_below(root) if options._has_components else without_surfaces(_below(root)))

    def getNodeFromId(self, node_id: int) -> vrdNode:
        return _with_id(node_id)

    def getNodesFromIds(self, node_ids: list[int]) -> list[vrdNode]:
        return [*map(_with_id, node_ids)]

    def getSelectedNodes(self) -> list[vrdNode]:
        return wrap_all(session.scene.selection)

    def findNode(
        self,
        name: str,
        wildcard: bool = False,
        includeComponents: bool = False,
        root: vrdNode = NO_NODE,
        caseSensitive: bool = True,
    ) -> vrdNode:
        found = _find([name], wildcard, root, caseSensitive)
        return wrap(next(iter(found if includeComponents else without_surfaces(found)), None), vrdNode)

    @since(2027)
    def findNodes(
        self,
        name: str | list[str],
        wildcard: bool = False,
        includeComponents: bool = False,
        root: vrdNode = NO_NODE,
        caseSensitive: bool = True,
    ) -> list[vrdNode]:
        found = _find([name] if isinstance(name, str) else name, wildcard, root, caseSensitive)
        return wrap_all(found if includeComponents else without_surfaces(found))

    def findNodeWithUniquePath(self, path: str) -> vrdNode:
        return looked_up(_at_other_path(path) if OTHER_PATH_FORMAT else _at_path(path), vrdNode)

    def removeNodes(self, nodes: list[vrdNode]) -> None:
        _remove(nodes)


class vrScenegraphService(Service):
    _transformable_clones = False

    def getRootNode(self) -> vrdNode:
        return wrap(session.scene.root)

    def getAllNodes(self, root: vrdNode = NO_NODE, options: vrdFindOptions = _NO_OPTIONS) -> list[vrdNode]:
        return wrap_all(_below(root) if options._has_components else without_surfaces(_below(root)))

    def getSelectedNodes(self) -> list[vrdNode]:
        return wrap_all(session.scene.selection)

    def setSelection(self, nodes: list[vrdNode]) -> None:
        session.scene.set(session.scene, "selection", list(dict.fromkeys(unwrap(nodes))))

    def clearSelection(self) -> None:
        session.scene.set(session.scene, "selection", [])

    def getNodeInfo(self, nodes: list[vrdNode]) -> vrdNodeInfo:
        return vrdNodeInfo(unwrap(nodes))

    # source: Vperezmunoz/Vred, skills/vred-python-api/data/19.2/blocks/vrScenegraphService.txt
    def getTreeInfo(self) -> list[int]:
        """A node's "children" are their own entries or, with the quirk, first their ids."""
        numbers: list[int] = []
        for node in session.scene.nodes():
            numbers += node.id, node.parent.id if node.parent else 0, node.index(), len(node.children)
            if OTHER_TREE_INFO:
                numbers += [child.id for child in node.children]
        return numbers

    def getMirroredNodes(self, node: vrdNode = NO_NODE) -> list[vrdNode]:
        def mirrors(props: Props) -> bool:
            x, y, z = props.transform.scale
            return maths.determinant(props.matrix) < 0 if props.matrix else x * y * z < 0

        return wrap_all(each for each in _below(node) if mirrors(each.props))

    def getNodesWithAnyTag(self, tags: list[str], root: vrdNode = NO_NODE) -> list[vrdNode]:
        wanted = set(tags)
        return wrap_all(
            node for node in _below(root) if node.props.tags and wanted.intersection(node.props.tags)
        )

    def setNodeVisibility(self, nodes: list[vrdNode], visible: bool, recursive: bool = False) -> None:
        for top in unwrap(nodes):
            for node in top.walk() if recursive else [top]:
                set_visible(node, bool(visible))

    def getSyncShowHide(self) -> bool:
        return session.sync_show_hide

    # source: Vperezmunoz/Vred, skills/vred-python-api/data/19.2/blocks/vrScenegraphService.txt
    def setSyncShowHide(self, value: bool) -> None:
        session.sync_show_hide = bool(value)

    def createNode(
        self, kind: NodeType, parent: vrdNode = NO_NODE, name: str = "", forceUniqueName: bool = True
    ) -> vrdNode:
        scene = session.scene
        name = name or kind.name.removesuffix("Node")
        if forceUniqueName:
            name = unique_name(name, scene.names().__contains__)
        above = item_or(parent, scene.root)
        node = Node(_KINDS.get(kind.name, "switch"), name)
        if IDS_ARE_REUSED:
            free = [key for key, item in scene.items.items() if not item.is_valid]
            node.id = scene.items.pop(max(free)).id if free else node.id
        scene.attach(above, node)
        if NEW_NODES_TURN_ZYX and node.kind == "transform":
            node.props.transform = maths.REST._replace(order="ZYX")
        relatives = [n for n in scene.nodes() if n.family is above.family] if above.family else above.clones()
        for relative in relatives:
            if relative is not above:
                scene.attach(relative, node.clone())
        return wrap(node)

    def isIsolateViewActive(self, renderWindowIndex: int = -1) -> bool:
        return bool(session.scene.isolated)

    def setIsolateView(self, nodes: list[vrdNode], renderWindowIndex: int = -1) -> None:
        session.scene.set(session.scene, "isolated", unwrap(nodes))

    def resetIsolateView(self, renderWindowIndex: int = -1) -> None:
        session.scene.set(session.scene, "isolated", [])

    def cloneNodes(self, nodes: list[vrdNode]) -> list[vrdNode]:
        own = self._transformable_clones
        return wrap_all(session.scene.attach(n.parent, n.clone(own)) for n in unwrap(nodes) if n.parent)

    def getTransformableCloneRootEnabled(self) -> bool:
        return self._transformable_clones

    def setTransformableCloneRootEnabled(self, value: bool) -> None:
        self._transformable_clones = bool(value)

    def duplicateNodes(self, nodes: list[vrdNode]) -> list[vrdNode]:
        scene = session.scene
        copies = [scene.attach(node.parent, node.duplicate()) for node in unwrap(nodes) if node.parent]
        for node in (each for copy in copies for each in copy.walk()):
            if node.kind == "camera" or node.kind in LIGHT_KINDS:
                editor = scene.camera_root if node.kind == "camera" else scene.light_root
                scene.attach(editor, Node(node.kind, props=node.props))
        return wrap_all(copies)

    def deleteNodes(self, nodes: list[vrdNode], keepChildren: bool = False) -> None:
        for node in unwrap(nodes) if keepChildren else []:
            for child in node.children if node.parent else []:
                session.scene.attach(node.parent, child)
        _remove(nodes)


class vrReferenceService(Service):
    def getSceneReferences(self) -> list[vrdReferenceNode]:
        return wrap_all(n for n in session.scene.nodes() if n.kind == "reference" and n.props.nodes[0] is n)
