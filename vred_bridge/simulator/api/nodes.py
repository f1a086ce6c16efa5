"""The nodes of the scene graph."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import maths
from ..model import Item, Mesh, Node
from ..packed_mesh import UnreadMesh
from ..quirks import Quirk
from ..session import session
from ..variants import set_visible
from .enums import EulerRotationOrder, FileState, PrimitiveType
from .materials import vrdMaterial
from .objects import (
    first_named,
    renew_id,
    to_box,
    view_of,
    vrdBoundingBox,
    vrdObject,
    vrdSceneObject,
    wrap,
    wrap_all,
)
from .poses import vrdTransformNodeVariant
from .qt import QMatrix4x4, QVector3D, to_matrix, to_vector
from .releases import since

OTHER_PATH_FORMAT = Quirk("other-path-format")
BOXES_SKIP_HIDDEN = Quirk("boxes-skip-hidden")
MOVE_KEEPS_WORLD = Quirk("move-keeps-world")
CHOICE_FOLLOWS_CHILD = Quirk("choice-follows-child")
PIVOT_KEEPS_PLACE = Quirk("pivot-keeps-place")
MATERIAL_STAYS_ON_GROUP = Quirk("material-stays-on-group")
MOVE_RENEWS_ID = Quirk("move-renews-id", is_refused=True)
ANGLES_ARE_NORMALISED = Quirk("angles-are-normalised", is_refused=True)


def apply_material(node: Node, material: vrdMaterial) -> None:
    for each in [node] if MATERIAL_STAYS_ON_GROUP and not node.props.is_shell else node.walk():
        session.scene.set(each.props, "material", material._item if material._item.alive else None)


def other_level(node: Node) -> str:
    """One level of `Root|Car[3]|Door[1]`, which differs from the likelier format in all that it can."""
    name = node.props.name.replace("%", "%25").replace("|", "%7C")
    return f"{name}[{node.index() + 1}]" if node.parent else name


def without_surfaces(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if not (node.parent and node.parent.props.is_shell)]


def _shown_box(top: Node) -> maths.Box:
    shown = [top]
    for node in shown:
        choice = node.props.choice if node.kind == "switch" else -2
        shown += [child for at, child in enumerate(node.children) if child.visible and choice in (-2, at)]
    return maths.union(
        [maths.map_box(node.world(), node.props.mesh.box) for node in shown if node.props.mesh]
    )


@contextmanager
def _changing_children(*parents: Node | None) -> Iterator[None]:
    switches = [each for each in parents if CHOICE_FOLLOWS_CHILD and each and each.kind == "switch"]
    shown = [
        (each, each.children[each.props.choice])
        for each in switches
        if 0 <= each.props.choice < len(each.children)
    ]
    yield
    for switch, child in shown:
        session.scene.set(switch.props, "choice", child.index() if child.parent is switch else -1)


class vrdNode(vrdSceneObject, kinds=["group"]):
    _item: Node

    @property
    def children(self) -> "vrdNodeList":
        return view_of(self._item, vrdNodeList)

    def getParent(self) -> "vrdNode":
        return wrap(self._item.parent, vrdNode)

    def hasParent(self, parent: "vrdNode") -> bool:
        return parent._item is not self._item and parent._item in self._item.lineage()

    def getChildCount(self) -> int:
        return len(self._item.children)

    def getChild(self, index: int) -> "vrdNode":
        children = self._item.children
        return wrap(children[index] if 0 <= index < len(children) else None, vrdNode)

    def getChildIndex(self, child: "vrdNode") -> int:
        return child._item.index() if child._item.alive and child._item.parent is self._item else -1

    def getChildren(self) -> "list[vrdNode]":
        children = self._item.children
        return wrap_all(children) if children else []

    @since(2027, "includeSelf", "includeComponents")
    def getChildrenRecursive(
        self, includeSelf: bool = True, includeComponents: bool = True
    ) -> "list[vrdNode]":
        below = session.scene.nodes(self._item)[1:]
        return wrap_all(
            [self._item] * includeSelf + (below if includeComponents else without_surfaces(below))
        )

    def getPath(self) -> str:
        return "/" + "/".join([node.props.name for node in self._item.lineage()][::-1])

    def getUniquePath(self) -> str:
        if OTHER_PATH_FORMAT:
            return "|".join(map(other_level, [*self._item.lineage()][::-1]))
        return self._item.unique_path()

    def getVisibilityFlag(self) -> bool:
        return self._item.visible

    def setVisibilityFlag(self, visible: bool) -> None:
        set_visible(self._item, bool(visible))

    def isVisible(self) -> bool:
        node = self._item
        while node and node.visible:
            node = node.parent
        return node is None

    def getMaterial(self) -> vrdMaterial:
        return wrap(self._item.props.material, vrdMaterial)

    def applyMaterial(self, material: vrdMaterial) -> None:
        apply_material(self._item, material)

    def getWorldTransform(self) -> QMatrix4x4:
        return to_matrix(self._item.world())

    def getWorldBoundingBox(self) -> vrdBoundingBox:
        return to_box(_shown_box(self._item) if BOXES_SKIP_HIDDEN else self._item.box())

    def isShared(self) -> bool:
        return any(node is not self._item and node.alive for node in self._item.props.nodes)

    def isSharedWith(self, node: "vrdNode") -> bool:
        return node._item in self._item.clones()

    def getSharedNodes(self) -> "list[vrdNode]":
        return wrap_all(self._item.clones())

    def isSynchronized(self) -> bool:
        item = self._item
        return item.family is not None and any(
            node.family is item.family and node is not item for node in session.scene.nodes()
        )


NO_NODE = vrdNode()


class vrdNodeList(vrdObject):
    def canInsert(self, value: vrdNode) -> bool:
        return value._item.alive and value._item not in self._item.lineage()

    def append(self, value: vrdNode) -> None:
        if not self.canInsert(value):
            return
        node, world, frame = value._item, value._item.world(), value._item.parent_world()
        with _changing_children(node.parent, self._item):
            session.scene.attach(self._item, node)
        has_moved = node.parent_world() != frame and maths.determinant(node.parent_world()) != 0
        if MOVE_KEEPS_WORLD and has_moved and isinstance(value, vrdTransformNode):
            value.setWorldTransform(to_matrix(world))
        if MOVE_RENEWS_ID:
            renew_id(node)

    def move(self, source: int, to: int, /) -> bool:
        children = list(self._item.children)
        if not (0 <= source < len(children) and 0 <= to < len(children)):
            return False
        children.insert(to, children.pop(source))
        with _changing_children(self._item):
            session.scene.set(self._item, "children", children)
        return True


class vrdSwitchNode(vrdNode, kinds=["switch"]):
    def getChoice(self) -> int:
        return self._item.props.choice

    def setChoice(self, choice: int) -> None:
        if -2 <= choice < len(self._item.children):
            self._set("choice", choice)


# source: Autodesk's example convertAllMaterialGroups, which finds material groups by this class
class vrdMaterialNode(vrdNode, kinds=["material"]):
    def getEnabled(self) -> bool:
        return self._item.props.on

    def setEnabled(self, enabled: bool) -> None:
        self._set("on", enabled)


# source: Vperezmunoz/Vred, skills/vred-python-api/data/19.1/blocks/vrdEnvironmentNode.txt
class vrdEnvironmentNode(vrdNode, kinds=["environment"]):
    pass


class vrdMatrixTransformNode(vrdNode, kinds=["matrix"]):
    def getTransform(self) -> QMatrix4x4:
        return to_matrix(self._item.local())

    def setTransform(self, matrix: QMatrix4x4) -> None:
        self._set("matrix", matrix.copyDataTo()[:12])


class vrdTransformNode(vrdNode, kinds=["transform"]):
    def _read(self, component: str) -> QVector3D:
        return to_vector(getattr(self._item.props.transform, component))

    def _write(self, component: str, value: QVector3D | str) -> None:
        stored = value if isinstance(value, str) else value.toTuple()
        session.scene.set_transform(self._item, self._item.props.transform._replace(**{component: stored}))

    def _write_pivot(self, pivot: str, value: QVector3D) -> None:
        before = maths.map_point(self._item.local(), maths.ZERO)
        self._write(pivot, value)
        if PIVOT_KEEPS_PLACE:
            drift = maths.subtract(before, maths.map_point(self._item.local(), maths.ZERO))
            key = "rotate_pivot_translation"
            self._write(key, to_vector(maths.add(self._read(key).toTuple(), drift)))

    def _fit(self, matrix: maths.Matrix) -> None:
        session.scene.set_transform(self._item, self._item.props.transform.fitted(matrix))

    def _variants(self) -> list[Item]:
        return [Item("pose", name, transform=pose, link=self._item) for name, pose in self._item.props.poses]

    def getTranslation(self) -> QVector3D:
        return self._read("translation")

    def setTranslation(self, value: QVector3D) -> None:
        self._write("translation", value)

    def getRotationAsEuler(self) -> QVector3D:
        return self._read("rotation")

    def setRotationAsEuler(self, value: QVector3D) -> None:
        turns = tuple(angle - 360 * round(angle / 360) for angle in value.toTuple())
        self._write("rotation", to_vector(turns) if ANGLES_ARE_NORMALISED else value)

    def getScale(self) -> QVector3D:
        return self._read("scale")

    def setScale(self, value: QVector3D) -> None:
        self._write("scale", value)

    def getShear(self) -> QVector3D:
        return self._read("shear")

    def setShear(self, value: QVector3D) -> None:
        self._write("shear", value)

    def getRotationOrientationAsEuler(self) -> QVector3D:
        return self._read("orientation")

    def setRotationOrientationAsEuler(self, value: QVector3D) -> None:
        self._write("orientation", value)

    def getRotatePivot(self) -> QVector3D:
        return self._read("rotate_pivot")

    def setRotatePivot(self, value: QVector3D) -> None:
        self._write_pivot("rotate_pivot", value)

    def getRotatePivotTranslation(self) -> QVector3D:
        return self._read("rotate_pivot_translation")

    def setRotatePivotTranslation(self, value: QVector3D) -> None:
        self._write("rotate_pivot_translation", value)

    def getScalePivot(self) -> QVector3D:
        return self._read("scale_pivot")

    def setScalePivot(self, value: QVector3D) -> None:
        self._write_pivot("scale_pivot", value)

    def getScalePivotTranslation(self) -> QVector3D:
        return self._read("scale_pivot_translation")

    def setScalePivotTranslation(self, value: QVector3D) -> None:
        self._write("scale_pivot_translation", value)

    def getEulerRotationOrder(self) -> EulerRotationOrder:
        return EulerRotationOrder[self._item.props.transform.order]

    def setEulerRotationOrder(self, order: EulerRotationOrder) -> None:
        self._write("order", order.name)

    def getTransform(self) -> QMatrix4x4:
        return to_matrix(self._item.local())

    def setTransform(self, matrix: QMatrix4x4) -> None:
        self._fit(matrix.copyDataTo()[:12])

    def setWorldTransform(self, matrix: QMatrix4x4) -> None:
        self._fit(maths.multiply(maths.invert(self._item.parent_world()), matrix.copyDataTo()[:12]))

    def getWorldTranslation(self) -> QVector3D:
        return to_vector(maths.map_point(self._item.parent_world(), self._item.props.transform.translation))

    def setWorldTranslation(self, value: QVector3D) -> None:
        local = maths.map_point(maths.invert(self._item.parent_world()), value.toTuple())
        self._write("translation", to_vector(local))

    def getTransformVariants(self) -> list[vrdTransformNodeVariant]:
        return wrap_all(self._variants())

    def findTransformVariant(self, name: str) -> vrdTransformNodeVariant:
        return first_named(self._variants(), name, vrdTransformNodeVariant)

    def deleteTransformVariant(self, variant: vrdTransformNodeVariant) -> None:
        name = variant._item.props.name
        self._set("poses", tuple(pose for pose in self._item.props.poses if pose[0] != name))

    def captureTransformVariant(self, name: str) -> None:
        props = self._item.props
        self._set("poses", tuple((dict(props.poses) | {name: props.transform}).items()))


class vrdGeometryNode(vrdTransformNode, kinds=["geometry"]):
    def _mesh(self) -> Mesh:
        return self._item.props.mesh or Mesh()

    def getPositions(self) -> list[float]:
        return [value for point in self._mesh().points for value in point]

    def getIndices(self) -> list[int]:
        return [index for triangle in self._mesh().triangles for index in triangle]

    def getPrimitiveCount(self) -> int:
        return len(self._mesh().triangles)

    def getPrimitiveType(self) -> PrimitiveType:
        mesh = self._mesh()
        is_lines = not mesh.faces and mesh.points and not isinstance(mesh, UnreadMesh)
        return PrimitiveType.Lines if is_lines else PrimitiveType.Triangles

    @since(2027)
    def getObjectBoundingBox(self) -> vrdBoundingBox:
        surfaces = self._item.children if self._item.props.is_shell else []
        boxes = [maths.map_box(each.local(), each.props.mesh.box) for each in surfaces if each.props.mesh]
        return to_box(maths.union(boxes) if boxes else self._mesh().box)

    def isShell(self) -> bool:
        return self._item.props.is_shell

    def isComponent(self) -> bool:
        return self._item.is_surface()


class vrdClipPlaneNode(vrdTransformNode, kinds=["clip_plane"]):
    """It cuts nothing here."""


class vrdReferenceNode(vrdTransformNode, kinds=["reference"]):
    """A path that ends in .vpb is a smart reference; any other is a source reference."""

    def _path(self, smart: bool) -> str:
        path = self._item.props.path
        return path if path.endswith(".vpb") == smart else ""

    def _state(self, smart: bool) -> FileState:
        if path := self._path(smart):
            return FileState.Current if Path(path).exists() else FileState.Missing
        return FileState.Unknown

    def hasSmartReference(self) -> bool:
        return bool(self._path(True))

    def hasSourceReference(self) -> bool:
        return bool(self._path(False))

    def getSmartPath(self) -> str:
        return self._path(True)

    def getSourcePath(self) -> str:
        return self._path(False)

    def getSmartFileState(self) -> FileState:
        return self._state(True)

    def getSourceFileState(self) -> FileState:
        return self._state(False)

    def isChanged(self) -> bool:
        return any(map(session.scene.was_edited, self._item.walk()[1:]))

    def isLoaded(self) -> bool:
        return self._item.props.loaded
