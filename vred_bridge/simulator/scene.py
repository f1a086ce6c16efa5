"""A scene: its graphs, its indexes, and the one way to edit it."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from . import maths
from .model import (
    CAMERA_LOOK,
    LIGHT_KINDS,
    Clipping,
    Item,
    Lens,
    Mesh,
    Node,
    Props,
    RenderSettings,
    new_camera,
    shown_material,
)
from .quirks import Quirk

_ENVIRONMENTS = {"Studio": (0.74, 0.77, 0.82), "Sunset": (0.9, 0.52, 0.3), "Night": (0.025, 0.035, 0.07)}
BACKPLATE_OVER_ENVIRONMENT = Quirk("backplate-over-environment")
_DOME_RADIUS = 100_000.0

DELETED_OBJECTS_STAY_VALID = Quirk("deleted-objects-stay-valid")


class Edit(NamedTuple):
    owner: object
    key: str
    before: Any
    after: Any


edit_listeners: list[Callable[[Edit], None]] = []


def _editor_node(kind: str, name: str = "", props: Props | None = None) -> Node:
    node = Node(kind, name, props)
    node.in_editor = True
    return node


class Scene:
    sceneplates_on = backplates_on = True

    def __init__(self) -> None:
        self.root = Node("transform", "Root")
        self.camera_root = _editor_node("group", "CameraRoot")
        self.light_root = _editor_node("group", "LightRoot")
        self.annotation_root = _editor_node("group", "AnnotationRoot")
        self.set_root = _editor_node("group", "VariantSetRoot")
        self.other_root = _editor_node("group", "Other")  # Animations and sceneplates.
        skies = tuple(Item("SphereEnvironment", name, color=color) for name, color in _ENVIRONMENTS.items())
        self.environment = Item("EnvironmentSwitch", "Environments", members=skies)
        self.materials = [self.environment, *skies]
        self.camera = new_camera("camera", "Perspective", Lens())
        dome = Mesh.of_box((-_DOME_RADIUS,) * 3 + (_DOME_RADIUS,) * 3)
        self.root.add(
            self.camera,
            Node("environment", "Environments", material=self.environment).add(
                Node("geometry", "Dome", mesh=dome, material=self.environment)
            ),
        )
        self.selection: list[Node] = []
        self.isolated: list[Node] = []
        self.material_selection: list[Item] = []
        self.clipping = Clipping()
        self.render_settings = RenderSettings()

        self.items: dict[int, Item] = {}
        self.undrawn: list[Edit] = []
        self.recording: list[Edit] | None = None
        self._is_undo_blocked = False
        self._edited: set[object] = set()
        self._nodes: list[Node] | None = None
        self._names: dict[str, list[Node]] | None = None
        self._users: dict[Item | None, list[Node]] | None = None

    def graphs(self) -> list[Node]:
        editors = [self.camera_root, self.light_root, self.annotation_root, self.set_root, self.other_root]
        return [self.root, *editors]

    def content(self) -> list[Node]:
        return [node for node in self.root.children if node.kind not in ("camera", "environment")]

    def finish(self, viewpoints: Iterable[Node] = ()) -> "Scene":
        """Complete a newly built scene: editor nodes, viewpoints, and a camera that frames the model."""
        for node in self.root.walk():
            if node.kind == "camera" or node.kind in LIGHT_KINDS:
                graph = self.camera_root if node.kind == "camera" else self.light_root
                graph.add(_editor_node(node.kind, props=node.props))
        if views := list(viewpoints):
            self.camera.twin(True).add(Node("track", "Viewpoints").add(*views))
        box = maths.union([node.box() for node in self.content()])
        lens = framing(Lens(eye=(-0.66, -0.7, 0.27), fov=30.0), box)
        self.camera.props.lens, self.camera.props.transform = lens, lens.pose()
        return self

    def open(self) -> None:
        """Register every object, and fill the caches that stand in for VRED's native speed."""
        for graph in self.graphs():
            self.register(graph.walk(), graph.in_editor)
        self.register(self.materials)
        self.root.box()
        self.root.totals()
        self.names()
        self.users()

    def register(self, items: Iterable[Item], in_editor: bool = False) -> None:
        for item in items:
            self.items[item.id] = item
            if in_editor and isinstance(item, Node):
                item.in_editor = True
            for member in item.props.members:
                self.items[member.id] = member

    def nodes(self, root: Node | None = None) -> list[Node]:
        if root and root is not self.root:
            return root.walk()
        if self._nodes is None:
            self._nodes = self.root.walk()
        return self._nodes

    def names(self) -> dict[str, list[Node]]:
        if self._names is None:
            self._names = {}
            for node in self.nodes():
                self._names.setdefault(node.props.name, []).append(node)
        return self._names

    def users(self) -> dict[Item | None, list[Node]]:
        if self._users is None:
            self._users = {}
            for node in self.nodes():
                self._users.setdefault(node.props.material, []).append(node)
        return self._users

    def set(self, owner: object, key: str, value: Any) -> None:
        edit = Edit(owner, key, getattr(owner, key), value)
        self.undrawn.append(edit)
        self._edited.add(owner)
        if self.recording is not None:
            self.recording.append(edit)
        self._write(owner, key, value)
        for listener in edit_listeners:
            listener(edit)

    def was_edited(self, node: Node) -> bool:
        return node in self._edited or node.props in self._edited

    def _write(self, owner: object, key: str, value: Any) -> None:
        setattr(owner, key, value)
        if key == "name":
            self._names = None
        elif key == "material":
            self._users = None
        elif isinstance(owner, Props) and key in ("transform", "matrix"):
            for node in owner.nodes:
                node.forget_placement()
        elif isinstance(owner, Node) and key == "parent":
            owner.forget_placement()
        elif isinstance(owner, Node) and key == "children":
            for node in owner.lineage():
                node.cached_box = node.cached_totals = None
            if not owner.in_editor:
                self._nodes = self._names = self._users = None

    @contextmanager
    def as_last_drawn(self) -> Iterator[None]:
        for edit in reversed(self.undrawn):
            self._write(edit.owner, edit.key, edit.before)
        try:
            yield
        finally:
            for edit in self.undrawn:
                self._write(edit.owner, edit.key, edit.after)

    def attach(self, parent: Node, node: Node) -> Node:
        """Add a new subtree, or move one that is in the scene."""
        if node.id in self.items:
            self._detach(node)
        else:
            self._bring_to_life(node.walk(), parent.in_editor)
        self.set(node, "parent", parent)
        self.set(parent, "children", [*parent.children, node])
        return node

    def attach_twins(self, node: Node, parent: Node, editor_parent: Node) -> Node:
        """Add a camera or light to both of its graphs, and return the editor's node."""
        self.attach(parent, node)
        return self.attach(editor_parent, Node(node.kind, props=node.props))

    def add_materials(self, materials: list[Item]) -> None:
        self._bring_to_life(materials)
        self.set(self, "materials", [*self.materials, *materials])

    def _bring_to_life(self, items: list[Item] | list[Node], in_editor: bool = False) -> None:
        self.register(items, in_editor)
        for item in items:
            item.alive = False  # Taking the edit back must leave stale handles.
            self.set(item, "alive", True)

    def _detach(self, node: Node) -> None:
        if node.parent:
            self.set(node.parent, "children", [child for child in node.parent.children if child is not node])

    def block_undo(self, is_blocked: bool) -> None:
        self._is_undo_blocked = is_blocked

    def delete(self, item: Item) -> None:
        """A deletion in the Terminal counts as the artist's, which VRED always records."""
        self.set(item, "alive", False)
        if DELETED_OBJECTS_STAY_VALID and not self._is_undo_blocked:
            self.set(item, "_is_held", True)

    def remove(self, node: Node) -> None:
        if not node.alive or not node.parent or node.props is self.camera.props:
            return
        inside_clone = node.parent.clones() or node.parent.family
        for instance in [node, *(node.clones() if inside_clone else [])]:
            self._detach(instance)
            gone = instance.walk()
            for each in gone:
                self.delete(each)
            if instance.is_valid:
                self.set(instance, "parent", None)
            for each in gone:
                # A light's node in its editor stays while a clone of the light is left.
                if each.in_editor or all(other.in_editor for other in each.clones()):
                    self.remove(each.twin(not each.in_editor))
        self.set(self, "selection", [each for each in self.selection if each.alive])

    def set_lens(self, camera: Node, lens: Lens) -> None:
        if lens[:3] != camera.props.lens[:3]:
            self.set(camera.props, "transform", lens.pose())
        self.set(camera.props, "lens", lens)

    def set_transform(self, node: Node, transform: maths.Transform) -> None:
        if node.kind in ("camera", "viewpoint") and transform != node.props.transform:
            shift = maths.multiply(transform.matrix(), maths.invert(node.local()))
            self.set(node.props, "lens", node.props.lens.moved(shift))
        self.set(node.props, "transform", transform)

    def copy_look(self, source: Node, target: Node) -> None:
        for key in CAMERA_LOOK:
            if getattr(source.props, key) != getattr(target.props, key):
                self.set(target.props, key, getattr(source.props, key))

    def backplate(self) -> str | None:
        """The file of the image that is drawn behind the model."""
        plates = [
            node.props for node in self.other_root.children if node.kind == "Backplate" and node.visible
        ]
        environment = shown_material(self.environment)
        if environment and environment.props.on and not BACKPLATE_OVER_ENVIRONMENT:
            return None
        paths = [plate.link.props.path for plate in plates if plate.link and plate.text == "Image"]
        return paths[-1] if paths and self.sceneplates_on and self.backplates_on else None

    def view(self) -> Lens:
        """The active camera, in world space."""
        return self.camera.props.lens.moved(self.camera.parent_world())

    def set_view(self, lens: Lens) -> None:
        self.set_lens(self.camera, lens.moved(maths.invert(self.camera.parent_world())))


def framing(lens: Lens, box: maths.Box) -> Lens:
    """The lens moved along its line of sight until the box fills the view."""
    if box[0] > box[3]:
        box = (-500.0,) * 3 + (500.0,) * 3
    radius = math.dist(box[:3], box[3:]) / 2 or 1
    at = maths.centre(box)
    distance = radius / math.sin(math.radians(lens.fov) / 2)
    eye = maths.add(at, maths.times(maths.unit(maths.subtract(lens.eye, lens.at)), distance))
    height, near, far = maths.single((2 * radius, min(lens.near, radius / 10), max(lens.far, 4 * distance)))
    return lens._replace(eye=maths.single(eye), at=maths.single(at), height=height, near=near, far=far)
