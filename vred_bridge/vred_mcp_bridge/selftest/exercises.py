"""The bridge's operations, each run as the server would run it."""

import base64
import math
import shutil
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..creations import CREATIONS
from ..editable.branches import clone
from ..editable.cameras import VIEW
from ..editable.review_aids import get_clipping
from ..fields import FIELDS
from ..places import get_place
from ..properties import PROPERTIES
from ..selection import COLLECTIONS
from ..targets import SCENE, describe
from ..values import Json, Sliced, from_box, same, to_vector
from ..vred import vrOSGWidget
from .outcome import expect, titled
from .scratch import BOX_SIZE, Bench, Scratch

PNG_WITH_ALPHA = 6
PICTURE = {"width": 300, "height": 200}
# The box's near face fills this share of the height in both projections.
SHARE = 0.25
BOX_DISTANCE = 1000.0

# Every other field is a property, or one of nodes.
FIELDS_OF = {
    "materials": ["textures", "used", "node_count"],
    "cameras": ["sensor"],
    "annotations": ["note"],
    "variant_sets": [
        "group",
        "states",
        "references",
        "referenced_ids",
        "definition",
        "has_script",
        "hazards",
        "unseen",
        "effects",
        "adds_box",
    ],
    "scene": ["vred", "fingerprint", "clips", "read_only", "window", "root"],
}


@titled("Operation read: every collection")
def read_collections(bench: Bench) -> str:
    for name in COLLECTIONS:
        bench.rows({"from": name, "limit": 1})
    return f"{len(COLLECTIONS)} collections"


@titled("Operation screenshot")
def screenshot(bench: Bench) -> None:
    bench.pictures["screenshot"] = {
        "image": bench.run("screenshot", {})["image"],
        "width": vrOSGWidget.getRenderWindowWidth(0),
        "height": vrOSGWidget.getRenderWindowHeight(0),
    }


@titled("Operation read: every field")
def read_fields(scratch: Scratch) -> str:
    group = scratch.node("group", "MaterialNode")
    box, material = scratch.box(group), scratch.material()
    group.applyMaterial(material)
    clone(scratch.node("cloned"))
    items = {
        "nodes": ("node", [*scratch.root.getChildren(), box, scratch.switch(), scratch.light()]),
        "materials": ("material", [material]),
        "cameras": ("camera", [scratch.camera()]),
        "annotations": (
            "annotation",
            [scratch.created("annotation", CREATIONS["annotation"].example(scratch))],
        ),
        "variant_sets": (
            "variant_set",
            [scratch.created("variant_set", CREATIONS["variant_set"].example(scratch))],
        ),
        "scene": ("scene", [SCENE]),
    }
    of_nodes = sorted(
        FIELDS.keys() - PROPERTIES.keys() - {name for names in FIELDS_OF.values() for name in names}
    )
    answered: set[str] = set()
    for source, (kind, objects) in items.items():
        targets = [describe(kind, item) for item in objects]
        fields = of_nodes if kind == "node" else FIELDS_OF.get(source, [])
        fields = fields + [name for name, row in PROPERTIES.items() if row.kind == kind]
        query = {"from": source, "targets": targets, "fields": fields, "max_triangles": 100_000}
        answered.update(*scratch.rows(query))
    expect({"mesh", "shown_box", "states"} <= answered, "a new box has no mesh or no size")
    silent = ", ".join(sorted(FIELDS.keys() - answered))
    return f"{len(FIELDS.keys() & answered)} fields" + (f"; nothing to read for {silent}" if silent else "")


def edit_and_undo(name: str) -> Callable[[Scratch], None]:
    @titled(f"Operation apply: set and restore {name}")
    def check(scratch: Scratch) -> None:
        row = PROPERTIES[name]
        for item, value in row.examples(scratch):
            before = row.get(item)
            scratch.edit(row.kind, item, name, value)
            scratch.edit(row.kind, item, name, before)

    return check


def create_and_remove(kind: str) -> Callable[[Scratch], None]:
    @titled(f"Operation apply: create and remove {kind}")
    def check(scratch: Scratch) -> None:
        scratch.camera()
        scratch.apply([scratch.create(kind, CREATIONS[kind].example(scratch)) | {"op": "remove"}])

    return check


@titled("Operation apply: move a node into a switch and back")
def move_node(scratch: Scratch) -> None:
    node, switch = scratch.node("moved"), scratch.switch()
    into = {"parent": describe("node", switch), "index": 0}
    edit = {"op": "move", "target": describe("node", node), "from": get_place(node), "to": into}
    scratch.apply([edit | {"keeps_world": True}])
    expect(switch.getChoice() == 1, "the switch shows another child")
    scratch.apply([edit | {"from": into, "to": edit["from"]}])


def execution(scratch: Scratch, switch: Any) -> Json:
    target = scratch.create("variant_set", scratch.choosing_set("set", switch))["target"]
    return {"sets": [target], "confirmed": []}


@titled("Operation apply: execute a variant set")
def execute_set(scratch: Scratch) -> None:
    switch = scratch.switch()
    changes = scratch.apply([], execute=execution(scratch, switch))["side_effects"]
    expect(switch.getChoice() == 1, "the switch did not change at once")
    expect(any(change["property"] == "chosen" for change in changes), "the change was not recorded")


@titled("Operation try_variant_sets: what a set decides, then put back")
def try_set(scratch: Scratch) -> None:
    switch = scratch.switch()
    (states,) = scratch.run("try_variant_sets", {"executions": [execution(scratch, switch)]})["outcomes"]
    expect([state["values"] for state in states] == [[scratch.name("second")]], "the choice was not found")
    expect(switch.getChoice() == 0, "the switch was not put back")


def picture(scratch: Scratch, args: Json) -> Json:
    result = scratch.run("picture", PICTURE | args)
    try:
        return result | {"image": base64.b64encode(Path(result["files"][0]["path"]).read_bytes()).decode()}
    finally:
        shutil.rmtree(result["folder"], ignore_errors=True)


@titled("Operations picture_check and picture: the file renderer, with its settings put back")
def rendered_picture(scratch: Scratch) -> None:
    order = {"render": {"alpha": True, "samples": 1}}
    scratch.run("picture_check", PICTURE | order)
    header = base64.b64decode(picture(scratch, order)["image"])[16:26]
    width, height, _, colour_type = struct.unpack(">IIBB", header)
    expect({"width": width, "height": height} == PICTURE, f"the image is {width} by {height} pixels")
    expect(colour_type == PNG_WITH_ALPHA, "the image has no alpha channel")


@titled("Operation picture: a variant set from a viewpoint, then put back")
def staged_picture(scratch: Scratch) -> None:
    switch = scratch.switch()
    scratch.camera()
    view = {"viewpoint": scratch.create("viewpoint", CREATIONS["viewpoint"].example(scratch))["target"]}
    order = {"execute": execution(scratch, switch), "view": view, "report_changes": True}
    expect(picture(scratch, order)["changes"], "the variant set changed nothing")
    expect(switch.getChoice() == 0, "the switch was not put back")


@titled("Operation staged_read: a setup is read, then put back")
def staged_read(scratch: Scratch) -> None:
    box = scratch.box()
    target = describe("node", box)
    setup = [{"changes": [{"op": "set", "target": target, "property": "visible", "after": False}]}]
    queries = {"box": {"from": "nodes", "targets": [target], "fields": ["visible"]}}
    tables = scratch.run("staged_read", {"setup": setup, "queries": queries})
    expect(not tables["box"]["rows"][0]["visible"], "the setup did not take effect at once")
    expect(box.getVisibilityFlag(), "the setup was not put back")


@titled("A focal length follows from the sensor's size and the field of view")
def focal_length(scratch: Scratch) -> None:
    camera = scratch.camera()
    scratch.edit("camera", camera, "camera", VIEW)
    expected = camera.getSensorSize().toTuple()[1] / 2 / math.tan(math.radians(VIEW["fov"]) / 2)
    found = camera.getFocalLength()
    expect(math.isclose(found, expected, rel_tol=0.01), f"VRED says {found:.1f} mm, not {expected:.1f}")


def box_in_view(scratch: Scratch) -> tuple[Any, Json]:
    """A box, and the pose from which a camera sees nothing else."""
    box = scratch.box()
    box.applyMaterial(scratch.material())
    # High above the model, with clipping distances that leave out all but the box.
    box.setTranslation(to_vector([0, 0, 20_000]))
    bounds = from_box(box.getWorldBoundingBox()) or [0.0] * 6
    x, front, z = (bounds[0] + bounds[3]) / 2, bounds[1], (bounds[2] + bounds[5]) / 2
    distance, height = BOX_DISTANCE, (bounds[5] - bounds[2]) / SHARE
    return box, VIEW | {
        "from": [x, front - distance, z],
        "at": [x, front, z],
        "fov": math.degrees(2 * math.atan(height / 2 / distance)),
        "ortho_size": height,
        "near": distance - BOX_SIZE,
        "far": distance + 2 * BOX_SIZE,
    }


def look_at_box(scratch: Scratch, fills_view: bool = False) -> tuple[Any, Any]:
    """The box and a new camera. The scratch puts the active camera and the clipping plane back."""
    (box, pose), camera = box_in_view(scratch), scratch.camera()
    scratch.edit("camera", camera, "camera", pose | {"fov": pose["fov"] / (8 if fills_view else 2)})
    scratch.edit("scene", SCENE, "clipping", get_clipping(SCENE) | {"enabled": False})
    return box, camera


@titled("Operation clipping_side: a plane is tried, then put back")
def clipping_side(scratch: Scratch) -> None:
    look_at_box(scratch)
    before = get_clipping(SCENE)
    expect(scratch.run("clipping_side", {"flipped": False})["kept"] is not None, "no picture told the side")
    expect(same(get_clipping(SCENE), before), "the plane was not put back")


@titled("Operation picture: a box of known size")
def measured_pictures(scratch: Scratch) -> None:
    box, pose = box_in_view(scratch)
    unclipped = get_clipping(SCENE) | {"enabled": False}
    scratch.camera()

    def take(projection: str, visible: bool) -> str:
        changes = [
            {"target": SCENE, "property": "clipping", "after": unclipped},
            {"target": describe("node", box), "property": "visible", "after": visible},
        ]
        view = {"pose": pose | {"projection": f"Projection{projection}"}}
        return picture(scratch, {"changes": changes, "view": view})["image"]

    for projection in ("Perspective", "Orthographic"):
        pair = {"shown": take(projection, True), "hidden": take(projection, False)}
        scratch.pictures[projection.lower()] = PICTURE | pair | {"share": SHARE}


@titled("Operations check_files, export and import")
def export_and_import(scratch: Scratch) -> Sliced[None]:
    with scratch.file() as path:
        scratch.run("check_files", {"action": "export", "paths": [path]})
        yield from scratch.export(path)
        imported = yield from scratch.import_back(path)
    expect(imported["verified"], "VRED reports the import as failed or incomplete")


READING = [read_collections, screenshot]
EDITING = [
    read_fields,
    *map(edit_and_undo, PROPERTIES),
    *map(create_and_remove, CREATIONS),
    move_node,
    execute_set,
    try_set,
    staged_picture,
    staged_read,
    focal_length,
    measured_pictures,
    clipping_side,
    rendered_picture,
    export_and_import,
]
