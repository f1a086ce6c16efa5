"""What the bridge relies on, and Autodesk's reference does not say."""

import builtins
from typing import Any

from .. import hierarchy
from ..cameras import get_camera, same_camera
from ..editable.branches import clone
from ..editable.cameras import VIEW
from ..features import descendants, find_nodes, object_box
from ..targets import describe, exists, find_by_id, look_up, node_at, type_of
from ..transforms import get_transform, get_transform_quickly, set_transform
from ..values import Sliced, enum_name, from_box, from_matrix, from_vector, same, to_vector
from ..variants import VARIANT_API, create_variant_set
from ..vred import kernel, vrCameraService, vrNodeService
from ..wire import Components, Kind
from .outcome import NotRun, expect, titled
from .scratch import BOX_SIZE, Bench, Scratch

# The only code that the bridge ever stores, in a variant set that is deleted in the same frame.
MARK = "vred_mcp_selftest_script_ran"
SCRIPT = f"import builtins; builtins.{MARK} = True"
UNUSED_ID = 2**31 - 2


def close(found: list[float], wanted: list[float]) -> bool:
    return all(abs(a - b) < 1e-3 for a, b in zip(found, wanted, strict=True))


@titled("Enum members are found by name, and tell their name")
def enums(_: Bench) -> None:
    for enum, name in (
        (kernel.vrTransformTypes.EulerRotationOrder, "ZYX"),
        (kernel.vrCameraTypes.CameraProjectionMode, "ProjectionOrthographic"),
        (kernel.vrCameraTypes.FovMode, "Horizontal"),
        (kernel.vrMaterialTypes.MaterialType, "Plastic"),
        (kernel.vrGeometryTypes.PrimitiveType, "Triangles"),
    ):
        expect(enum_name(getattr(enum, name)) == name, f"{name} comes back under another name")


@titled("A failed look-up finds nothing")
def failed_look_ups(_: Bench) -> None:
    absent = "vred-mcp selftest absent"
    expect(not exists(vrNodeService.findNodeWithUniquePath(f"9999:{absent}")), "a wrong path finds a node")
    expect(node_at(absent) is None, "a bare name is taken for a path")
    expect(not exists(look_up("node", UNUSED_ID)), "an unused id finds a node")
    expect(not exists(look_up("material", UNUSED_ID)), "an unused id finds a material")
    expect(not find_nodes([absent], vrNodeService.getRootNode()), "an unused name finds nodes")


@titled("Objects come back as their most specific class")
def class_names(scratch: Scratch) -> None:
    samples: list[tuple[Kind, Any, str]] = [
        ("node", scratch.node("a"), "Transform"),
        ("node", scratch.node("b", "SwitchNode"), "Switch"),
        ("node", scratch.node("c", "MaterialNode"), "MaterialGroup"),
        ("node", scratch.node("d", "MatrixTransformNode"), "MatrixTransform"),
        ("node", scratch.box(), "Geometry"),
        ("material", scratch.material(), "Plastic"),
    ]
    for kind, item, label in samples:
        expect(type_of(item) == label, f"a new {label} has a class of another name")
        expect(find_by_id(describe(kind, item)) is not None, f"a {label} is not found again by its id")


@titled("A unique path leads back to its node")
def unique_paths(scratch: Scratch) -> None:
    nodes = [scratch.node(label) for label in ("twin", "twin", "a/b:c", "T\u00fcr \u8eca")]
    for number, node in enumerate(nodes, 1):
        found = node_at(node.getUniquePath())
        is_same = found is not None and found.getObjectId() == node.getObjectId()
        expect(is_same, f"not for node {number} of: two namesakes, one with / and :, one beyond ASCII")


@titled("Searches take lists and wildcards, in any letter case")
def searches(scratch: Scratch) -> None:
    node = scratch.node("Needle")
    for match, pattern in (("exact", scratch.name("NEEDLE")), ("contains", "eedl"), ("wildcard", "*n?edle")):
        where = {"names": [pattern], "match": match, "under": scratch.root.getUniquePath()}
        found = [row["id"] for row in scratch.rows({"from": "nodes", "where": where})]
        expect(found == [node.getObjectId()], f"the {match} search found {len(found)} nodes, not 1")


@titled("Euler angles are degrees, and turn about X first")
def euler_angles(scratch: Scratch) -> None:
    node = scratch.node("turned")
    node.setEulerRotationOrder(kernel.vrTransformTypes.EulerRotationOrder.XYZ)
    node.setRotationAsEuler(to_vector([90, 0, 90]))
    node.setTranslation(to_vector([1, 2, 3]))
    wanted = [0.0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 2, 3, 1]
    found = from_matrix(node.getWorldTransform())
    above = from_matrix(scratch.root.getWorldTransform())
    if not close(above, [float(index % 5 == 0) for index in range(16)]):
        raise NotRun("the scene's root is moved")
    expect(close(found, wanted), f"(90, 0, 90) at (1, 2, 3) gives {[round(value, 3) for value in found]}")


@titled("An unrotated node's matrix gives its scale and translation, and shows its shear")
def matrix_parts(scratch: Scratch) -> None:
    node = scratch.box()
    plain: Components = {"translation": [1.5, -2, 3], "rotation": [0, 0, 0], "scale": [-1, 0.3, 2]}
    for shear in ([0.0, 0, 0], [0.5, 0, 0], [0, 0.5, 0], [0, 0, 0.5]):
        set_transform(node, {**plain, "shear": shear})
        expect(same(get_transform_quickly(node), get_transform(node)), f"they differ with the shear {shear}")


@titled("Clones share a transform, and can be hidden one by one")
def clones(scratch: Scratch) -> None:
    node = scratch.node("original")
    (copy,) = clone(node, own_transform=False)
    twins = [twin.getObjectId() for twin in hierarchy.twins(node)]
    expect(twins == [copy.getObjectId()], "getSharedNodes does not give exactly the other clone")
    scratch.edit("node", node, "visible", False)
    expect(copy.getVisibilityFlag(), "hiding a node hid its clone")
    node.setTranslation(to_vector([5, 0, 0]))
    expect(close(from_vector(copy.getTranslation()), [5, 0, 0]), "a clone did not move with its twin")


@titled("Hidden geometry has a box, and a group's box holds its children")
def boxes(scratch: Scratch) -> None:
    box = scratch.box()
    box.setTranslation(to_vector([500, 0, 0]))
    shown, group = from_box(box.getWorldBoundingBox()), from_box(scratch.root.getWorldBoundingBox())
    expect(shown and group and close(shown, group), "a group's box differs from that of its only child")
    own = object_box(box)
    expect(own and close([own[3] - own[0]], [BOX_SIZE]), "a new box does not have the size asked for")
    box.setVisibilityFlag(False)
    expect(same(from_box(box.getWorldBoundingBox()), shown), "hiding geometry changes its box")


@titled("Applying an invalid material takes a node's material off")
def no_material(scratch: Scratch) -> None:
    node = scratch.node("painted", "MaterialNode")
    node.applyMaterial(scratch.material())
    expect(node.getMaterial().isValid(), "a material group did not take a material")
    node.applyMaterial(kernel.vrdMaterial())
    expect(not node.getMaterial().isValid(), "the material stayed, so a first assignment cannot be undone")


@titled("A clip-plane node does not move its children")
def clip_plane_node(scratch: Scratch) -> None:
    plane = scratch.node("plane", "ClipPlaneNode")
    child = scratch.node("child", parent=plane)
    before = from_matrix(child.getWorldTransform())
    plane.setTranslation(to_vector([100, 0, 0]))
    expect(close(from_matrix(child.getWorldTransform()), before), "the child moved with it")


@titled("A material group can be disabled, and then counts as overriding nothing")
def disabled_group(scratch: Scratch) -> None:
    group = scratch.node("group", "MaterialNode")
    box = scratch.box(group)
    scratch.edit("node", group, "material", describe("material", scratch.material()))
    expect(hierarchy.group_above(box, {}) is not None, "a new material group is not enabled")
    group.setEnabled(False)
    expect(hierarchy.group_above(box, {}) is None, "the group stayed enabled")


@titled("A shell's surfaces are left out of walks, and its triangles and box are theirs")
def shells(_: Bench) -> Sliced[None]:
    """No call makes a shell, so one of the scene's is read."""
    for node in descendants(vrNodeService.getRootNode()):
        if hierarchy.is_shell(node) and (surfaces := node.getChildren()):
            expect(len(descendants(node)) == 1, "a walk without components has surfaces in it")
            expect(all(each.isComponent() for each in surfaces), "a shell's child is no component")
            total = sum(map(hierarchy.triangles, surfaces))
            expect(hierarchy.triangles(node) == total, "a shell's triangles are not those of its surfaces")
            expect(not total or object_box(node), "a shell has no box")
            return
        yield
    raise NotRun("the open scene has no shell; run this again with imported CAD")


@titled("removeNodes removes viewpoints and cameras")
def removal(scratch: Scratch) -> None:
    spare = vrCameraService.createCamera(scratch.name("spare"))
    vrNodeService.removeNodes([spare])
    expect(not spare.isValid() and not scratch.own("camera"), "the camera stayed")
    scratch.camera()
    viewpoint = vrCameraService.createViewpoint(scratch.name("viewpoint"))
    expect(viewpoint.getParent().isType(kernel.vrdCameraTrackNode), "a viewpoint's parent is not a track")
    vrNodeService.removeNodes([viewpoint])
    expect(not scratch.own("viewpoint"), "the viewpoint stayed")


@titled("A viewpoint goes at once onto the active camera, not its own")
def viewpoint_activation(scratch: Scratch) -> None:
    owner = scratch.camera("owner")
    viewpoint = scratch.created("viewpoint", {"name": scratch.name("viewpoint"), "camera": VIEW})
    before, other = get_camera(owner), scratch.camera("other")
    viewpoint.activate(True)
    expect(other.isActive(), "activating a viewpoint changed which camera is active")
    expect(same_camera(get_camera(other), VIEW), "the active camera did not take the viewpoint's values")
    expect(same_camera(get_camera(owner), before), "the viewpoint's own camera was changed")


def require_service() -> None:
    if VARIANT_API == "v1":
        raise NotRun("this VRED has no vrVariantService")


def service_set(scratch: Scratch, label: str) -> Any:
    require_service()
    return create_variant_set(scratch.name(label), None, [])


def runs_script(variant_set: Any, scripts: bool) -> bool:
    try:
        variant_set.execute(scripts)
        return MARK in vars(builtins)
    finally:
        builtins.__dict__.pop(MARK, None)


@titled("The no-scripts flag keeps a set's script from running")
def no_scripts(scratch: Scratch) -> None:
    inner = service_set(scratch, "inner")
    inner.node.setScript(SCRIPT)
    expect(not runs_script(inner, scripts=False), "the script ran")
    if not runs_script(inner, scripts=True):
        raise NotRun("the script does not run at once without the flag either")


READING = [enums, failed_look_ups, shells]
EDITING = [
    class_names,
    unique_paths,
    searches,
    euler_angles,
    matrix_parts,
    clones,
    boxes,
    no_material,
    clip_plane_node,
    disabled_group,
    removal,
    viewpoint_activation,
    no_scripts,
]
