"""What a scene is made of. Class attributes are defaults, which keeps 100,000 nodes small."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from . import maths
from .maths import Box, Matrix, Transform, Vec

_ids = itertools.count(1000)

LIGHT_KINDS = ("Directional", "Point", "Spot", "Rectangular", "Disk", "Spherical", "Ray")
SWITCH_KINDS = ("Switch", "EnvironmentSwitch")
CAMERA_LOOK = ("exposure", "depth_of_field", "f_stop", "focus_distance", "iso", "iso_follows")
_BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


class Mesh:
    """Convex faces, anticlockwise from outside. The back of a solid's face is never drawn."""

    def __init__(
        self, points: Sequence[Vec] = (), faces: Sequence[Sequence[int]] = (), solid: bool = False
    ) -> None:
        self.points, self.faces, self.solid = points, faces, solid

    @staticmethod
    def of_box(box: Box) -> "Mesh":
        corners = itertools.product(box[0::3], box[1::3], box[2::3])
        return Mesh([maths.single(corner) for corner in corners], _BOX_FACES, solid=True)

    @cached_property
    def box(self) -> Box:
        return maths.box_around(self.points)

    @cached_property
    def triangles(self) -> list[tuple[int, int, int]]:
        return [(face[0], face[i], face[i + 1]) for face in self.faces for i in range(1, len(face) - 1)]


class Lens(NamedTuple):
    eye: Vec = (0.0, -1000.0, 0.0)
    at: Vec = maths.ZERO
    up: Vec = (0.0, 0.0, 1.0)
    fov: float = 45.0
    fov_mode: str = "Vertical"
    projection: str = "ProjectionPerspective"
    height: float = 3000.0
    near: float = 10.0
    far: float = 1_000_000.0

    def moved(self, matrix: Matrix) -> "Lens":
        if matrix is maths.IDENTITY:
            return self
        eye, at = map(maths.single, maths.map_points(matrix, (self.eye, self.at)))
        return self._replace(
            eye=eye, at=at, up=maths.single(maths.unit(maths.map_direction(matrix, self.up)))
        )

    def pose(self) -> Transform:
        return maths.REST.fitted(maths.look_at(self.eye, self.at, self.up))


class RenderSettings(NamedTuple):
    filename: str = "render.png"
    width: float = 1920.0
    height: float = 1080.0
    dpi: float = 72.0
    view: str = "Current"
    alpha: bool = False
    premultiply: bool = True
    supersampling: int = 1
    metadata_flags: int = 0
    region: bool = False
    animation: bool = False
    start_frame: int = 0
    stop_frame: int = 24
    variant_sets: bool = False
    views_of_sets: bool = False
    time_stamp: bool = False
    use_passes: bool = False
    passes: tuple[str, ...] = ("beauty",)
    layered: bool = False
    raytracing: bool = False
    raytracer: int = 0
    rasterizer: int = 0
    samples: int = 128
    use_time_limit: bool = False
    seconds: int = 60
    infinite: bool = False
    illumination: int = 2
    denoise_filter: int = 0
    keep_undenoised: bool = False


class Clipping(NamedTuple):
    enabled: bool = False
    position: Vec = maths.ZERO
    normal: Vec = (0.0, 1.0, 0.0)
    flipped: bool = False
    manipulator: bool = True


class Props:
    """The values of an object. Clones hold the same one, as do both nodes of a camera or light.

    A value is replaced, never changed in place, so that an edit can be taken back.
    """

    name = ""
    tags: tuple[str, ...] = ()
    metadata: dict[str, Any] | None = None
    transform = maths.REST
    matrix: Matrix | None = None  # Only matrix transform nodes have one.
    poses: tuple[tuple[str, Transform], ...] = ()
    mesh: Mesh | None = None
    is_shell = False  # A geometry without a mesh, whose children are its surfaces.
    material: "Item | None" = None
    choice = 0
    path = ""
    loaded = True
    lens = Lens()
    on = True
    intensity = 1.0
    temperature = 6500
    use_temperature = False
    color: Vec = maths.ONE
    glossy_color: Vec = maths.ONE
    roughness = 0.5
    use_roughness = False
    clearcoat_color: Vec = maths.ONE
    reflectivity = 0.0625
    flake_color: Vec = (0.5, 0.5, 0.5)
    flake_edge_color: Vec = (0.5, 0.5, 0.5)
    flake_size = 0.25
    flake_density = 1.0
    flake_roughness = 0.25
    opacity = 1.0
    color_map: dict[str, Any] | None = None  # A small copy of the base colour texture, for drawing.
    exposure = 1.0
    rotation = maths.ZERO  # Of an environment.
    depth_of_field = "Off"
    f_stop = 5.5
    focus_distance = 1000.0
    iso = 100.0
    iso_follows = False
    seconds = 0.0
    members: "tuple[Item, ...]" = ()  # A switch's materials, a material's textures or a set's states.
    text = ""
    position = maths.ZERO
    anchored = False
    link: "Item | None" = None
    script = ""
    target_type = ""
    search = "Name"
    options = ""
    exclude: tuple[str, ...] = ()
    sequence = 0

    def __init__(self) -> None:
        self.nodes: list[Node] = []

    def own_values(self) -> dict[str, Any]:
        """Those that have been set, which a copy needs."""
        return {key: value for key, value in vars(self).items() if key != "nodes"}


class Item:
    """Anything with an object id."""

    alive = True
    _is_held = False  # Deleted, but kept valid by the undo stack.
    _has_uuid = False
    handle: Any = None

    def __init__(self, kind: str = "", name: str = "", props: Props | None = None, **values: Any) -> None:
        self.id = next(_ids)
        self.kind = kind
        self.props = props or Props()
        if not props:
            self.props.name = name
        for key, value in values.items():
            setattr(self.props, key, value)

    @property
    def is_valid(self) -> bool:
        return self.alive or self._is_held


class Node(Item):
    parent: "Node | None" = None
    visible = True
    in_editor = False  # Outside the scene graph: in the graph of cameras, lights or variant sets.
    family: Props | None = None  # Transformable clones have this in common.

    cached_world: Matrix | None = None
    cached_box: Box | None = None
    cached_totals: tuple[int, int, int] | None = None
    cached_order: "list[Node] | None" = None
    cached_index = 0

    def __init__(self, kind: str = "", name: str = "", props: Props | None = None, **values: Any) -> None:
        super().__init__(kind, name, props, **values)
        self.children: list[Node] = []
        self.props.nodes.append(self)

    def add(self, *children: "Node") -> "Node":
        """For building a tree that is not yet part of the open scene."""
        for child in children:
            child.parent = self
            self.children.append(child)
        return self

    def walk(self) -> "list[Node]":
        found: list[Node] = []
        stack: list[Node] = [self]
        while stack:
            node = stack.pop()
            found.append(node)
            if node.children:
                stack += node.children[::-1]
        return found

    def is_surface(self) -> bool:
        return self.parent is not None and self.parent.props.is_shell

    def lineage(self) -> "Iterator[Node]":
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def clone(self, transformable: bool = False) -> "Node":
        copies: dict[Node | None, Node] = {}
        for node in self.walk():
            if transformable and node is self:
                copy = Node(self.kind, **self.props.own_values())
                self.family = self.family or self.props
            else:
                copy = Node(node.kind, props=node.props)
            copy.visible, copy.family = node.visible, node.family
            if node is not self:
                copies[node.parent].add(copy)
            copies[node] = copy
        return copies[self]

    def duplicate(self) -> "Node":
        """A copy of the subtree. Clones within it stay clones of each other, and of nothing outside."""
        copies: dict[Node | None, Node] = {}
        shared: dict[Props, Props] = {}
        for node in self.walk():
            copy = copies[node] = Node(node.kind, props=shared.get(node.props), **node.props.own_values())
            shared[node.props], copy.visible = copy.props, node.visible
            if node is not self:
                copies[node.parent].add(copy)
        return copies[self]

    def clones(self) -> "list[Node]":
        """The other node of a camera or light counts as one."""
        return [node for node in self.props.nodes if node is not self and node.alive]

    def twin(self, in_editor: bool) -> "Node":
        return next((node for node in self.props.nodes if node.in_editor == in_editor), self)

    def index(self) -> int:
        parent = self.parent
        if parent and parent.cached_order is not parent.children:
            for index, child in enumerate(parent.children):
                child.cached_index = index
            parent.cached_order = parent.children
        return self.cached_index

    def unique_path(self) -> str:
        levels: list[str] = []
        node = self
        while parent := node.parent:
            index = node.cached_index if parent.cached_order is parent.children else node.index()
            levels.append(f"{index}:{node.props.name}")
            node = parent
        return "/".join(levels[::-1])

    def local(self) -> Matrix:
        return self.props.matrix or self.props.transform.matrix()

    def world(self) -> Matrix:
        pending: list[Node] = []
        node: Node | None = self
        while node and not node.cached_world:
            pending.append(node)
            node = node.parent
        for node in reversed(pending):
            node.cached_world = maths.multiply(node.parent_world(), node.local())
        return self.cached_world or maths.IDENTITY

    def parent_world(self) -> Matrix:
        above = self.parent
        while above and above.kind == "clip_plane":  # It does not transform its children.
            above = above.parent
        return above.world() if above else maths.IDENTITY

    def box(self) -> Box:
        """In world space, hidden children included."""
        if not self.cached_box:
            pending: list[Node] = [self]
            for node in pending:
                pending += [child for child in node.children if not child.cached_box]
            for node in reversed(pending):
                boxes = [child.cached_box or maths.EMPTY for child in node.children]
                world, mesh = node.world(), node.props.mesh
                if mesh:
                    boxes.append(maths.map_box(world, mesh.box))
                node.cached_box = maths.union(boxes)
        return self.cached_box or maths.EMPTY

    def totals(self) -> tuple[int, int, int]:
        """Nodes, triangles and vertices of the subtree."""
        if not self.cached_totals:
            pending: list[Node] = [self]
            for node in pending:
                pending += [child for child in node.children if not child.cached_totals]
            for node in reversed(pending):
                mesh = node.props.mesh
                own = (1, len(mesh.triangles), len(mesh.points)) if mesh else (1, 0, 0)
                if node.children:
                    a, b, c = map(sum, zip(own, *(n.cached_totals or () for n in node.children), strict=True))
                    own = (a, b, c)
                node.cached_totals = own
        return self.cached_totals or (0, 0, 0)

    def forget_placement(self) -> None:
        stack: list[Node] = [self]
        while stack:
            node = stack.pop()
            if node.cached_world:
                node.cached_world = node.cached_box = None
                stack += node.children
        for node in self.lineage():
            node.cached_box = None


def new_camera(kind: str, name: str, lens: Lens) -> Node:
    return Node(kind, name, lens=lens, transform=lens.pose())


def new_shell(name: str, surfaces: Sequence[tuple[Mesh, Item | None]], **values: Any) -> Node:
    """Imported CAD: one part, made of surfaces that each have a mesh and a material."""
    values = {"material": surfaces[0][1]} | values
    parts = [Node("geometry", "Surface", mesh=mesh, material=material) for mesh, material in surfaces]
    return Node("geometry", name, is_shell=True, **values).add(*parts)


def new_state(target_type: str, target: str, value: str, search: str = "Name") -> Item:
    """One line of a variant set."""
    return Item("state", target, target_type=target_type, text=value, search=search)


def shown_material(material: Item | None) -> Item | None:
    """Follow switch materials to the one that is drawn."""
    seen: set[Item] = set()
    while material and material.kind in SWITCH_KINDS and material not in seen:
        seen.add(material)
        members, choice = material.props.members, material.props.choice
        material = members[choice] if 0 <= choice < len(members) else None
    return material
