"""The bridge's operations, each run as the server would run it."""

import math
import os
import tempfile
import time
from collections.abc import Callable
from typing import Any

from ..fields import FIELDS
from ..properties import PROPERTIES
from ..read import COLLECTIONS
from ..targets import SCENE, describe
from ..values import Json, Sliced, from_box, to_vector
from ..vred import vrOSGWidget, vrScenegraphService
from .outcome import NotRun, expect, titled
from .probes import VIEW
from .scratch import BOX_SIZE, Bench, Scratch

EXPORT_WAIT_S = 30
PICTURE = {"width": 300, "height": 200}
# The box's near face fills this share of the height in both projections.
SHARE = 0.25

TRANSFORM: Json = {
    "translation": [10.0, -20.0, 30.5],
    "rotation": [15.0, 30.0, -45.0],
    "scale": [1.0, 2.0, 0.5],
    "order": "ZYX",
    "orientation": [0.0, 0.0, 90.0],
    "shear": [0.25, 0.0, 0.0],
    "rotate_pivot": [1.0, 2.0, 3.0],
    "rotate_pivot_translation": [4.0, 0.0, 0.0],
    "scale_pivot": [3.0, 2.0, 1.0],
    "scale_pivot_translation": [0.0, 4.0, 0.0],
}
MATRIX = [0.0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1]
LIGHT: Json = {
    "on": False,
    "intensity": 2.5,
    "temperature": 4000,
    "use_temperature": True,
    "color": [1.0, 0.5, 0.25],
    "glossy_color": [0.25, 0.5, 1.0],
}
CLIPPING: Json = {"enabled": True, "position": [1.0, 2.0, 3.0], "normal": [1.0, 0.0, 0.0], "flipped": True}

# The kind of target, the target and a new value, for each property.
EDITS: dict[str, Callable[[Scratch], list[tuple[str, Any, Any]]]] = {
    "name": lambda s: [("node", s.node("old"), s.name("new"))],
    "visible": lambda s: [("node", s.box(), False)],
    "transform": lambda s: [
        ("node", s.node("parts"), TRANSFORM),
        ("node", s.node("matrix", "MatrixTransformNode"), {"matrix": MATRIX}),
    ],
    "choice": lambda s: [("node", s.switch(), 1)],
    "material": lambda s: [("node", s.box(), describe("material", s.material()))],
    "light": lambda s: [("node", s.light(), LIGHT)],
    "look": lambda s: [
        ("material", m := s.material(), PROPERTIES["look"].get(m) | {"color": [0, 0.5, 1], "roughness": 0.25})
    ],
    "camera": lambda s: [
        ("camera", s.camera("a"), VIEW),
        ("camera", s.camera("b"), VIEW | {"projection": "ProjectionOrthographic", "fov_mode": "Horizontal"}),
    ],
    "active_camera": lambda s: [("scene", SCENE, [describe("camera", s.camera(each)) for each in "ab"][0])],
    "selection": lambda s: [("scene", SCENE, [describe("node", s.node("selected"))])],
    "clipping": lambda _: [("scene", SCENE, CLIPPING)],
}

NEW_OBJECTS: dict[str, Callable[[Scratch], Json]] = {
    "material": lambda s: {"name": s.name("new"), "type": "Plastic", "look": {"color": [0, 0.5, 1]}},
    "viewpoint": lambda s: {"name": s.name("new"), "camera": VIEW},
    "annotation": lambda s: {
        "name": s.name("new"),
        "text": "selftest",
        "position": [1, 2, 3],
        "node": describe("node", s.box()),
    },
    "variant_set": lambda s: s.choosing_set("new", s.switch()) | {"group": s.name("group")},
}

# Every other field is one of nodes.
FIELDS_OF = {
    "materials": ["look", "members", "textures", "used", "node_count"],
    "cameras": ["camera"],
    "annotations": ["note"],
    "variant_sets": [
        "group",
        "states",
        "references",
        "referenced_ids",
        "has_script",
        "hazards",
        "unseen",
        "effects",
        "adds_box",
    ],
    "scene": ["active_camera", "selection", "clipping", "vred", "fingerprint", "read_only", "window", "root"],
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
    vrScenegraphService.cloneNodes([scratch.node("cloned")])
    items = {
        "nodes": ("node", [*scratch.root.getChildren(), box, scratch.switch(), scratch.light()]),
        "materials": ("material", [material]),
        "cameras": ("camera", [scratch.camera()]),
        "annotations": ("annotation", [scratch.created("annotation", NEW_OBJECTS["annotation"](scratch))]),
        "variant_sets": (
            "variant_set",
            [scratch.created("variant_set", NEW_OBJECTS["variant_set"](scratch))],
        ),
        "scene": ("scene", [SCENE]),
    }
    of_nodes = sorted(FIELDS.keys() - {name for names in FIELDS_OF.values() for name in names})
    answered: set[str] = set()
    for source, (kind, objects) in items.items():
        targets = [describe(kind, item) for item in objects]
        fields = FIELDS_OF.get(source, of_nodes)
        query = {"from": source, "targets": targets, "fields": fields, "max_triangles": 100_000}
        answered.update(*scratch.rows(query))
    expect({"mesh", "shown_box", "states"} <= answered, "a new box has no mesh or no size")
    silent = ", ".join(sorted(FIELDS.keys() - answered))
    return f"{len(FIELDS.keys() & answered)} fields" + (f"; nothing to read for {silent}" if silent else "")


def edit_and_undo(name: str) -> Callable[[Scratch], None]:
    @titled(f"Operation apply: set and restore {name}")
    def check(scratch: Scratch) -> None:
        if name not in EDITS:
            raise NotRun("there is no scratch object for it")
        for kind, item, value in EDITS[name](scratch):
            before = PROPERTIES[name].get(item)
            scratch.edit(kind, item, name, value)
            scratch.edit(kind, item, name, before)

    return check


def create_and_remove(kind: str) -> Callable[[Scratch], None]:
    @titled(f"Operation apply: create and remove {kind}")
    def check(scratch: Scratch) -> None:
        scratch.camera()
        made = scratch.create(kind, NEW_OBJECTS[kind](scratch))
        scratch.apply([made | {"property": "exists", "before": made["after"], "after": None}])

    return check


def execution(scratch: Scratch, switch: Any) -> Json:
    target = scratch.create("variant_set", scratch.choosing_set("set", switch))["target"]
    return {"sets": [target], "confirmed": []}


@titled("Operation apply: execute a variant set")
def execute_set(scratch: Scratch) -> None:
    switch = scratch.switch()
    changes = scratch.apply([], execute=execution(scratch, switch))["side_effects"]
    expect(switch.getChoice() == 1, "the switch did not change at once")
    expect(any(change["property"] == "choice" for change in changes), "the change was not recorded")


@titled("Operation picture_once: a variant set from a viewpoint, then put back")
def staged_picture(scratch: Scratch) -> None:
    switch = scratch.switch()
    scratch.camera()
    view = {"viewpoint": scratch.create("viewpoint", NEW_OBJECTS["viewpoint"](scratch))["target"]}
    order = {"execute": execution(scratch, switch), "view": view, "report_changes": True}
    expect(scratch.run("picture_once", PICTURE | order)["changes"], "the variant set changed nothing")
    expect(switch.getChoice() == 0, "the switch was not put back")


@titled("Operation picture: a box of known size")
def measured_pictures(scratch: Scratch) -> None:
    box = scratch.box()
    box.applyMaterial(scratch.material())
    # High above the model, with clipping distances that leave out all but the box.
    box.setTranslation(to_vector([0, 0, 20_000]))
    bounds = from_box(box.getWorldBoundingBox()) or [0.0] * 6
    x, front, z = (bounds[0] + bounds[3]) / 2, bounds[1], (bounds[2] + bounds[5]) / 2
    distance, height = 1000.0, (bounds[5] - bounds[2]) / SHARE
    pose = VIEW | {
        "from": [x, front - distance, z],
        "at": [x, front, z],
        "fov": math.degrees(2 * math.atan(height / 2 / distance)),
        "ortho_size": height,
        "near": distance - BOX_SIZE,
        "far": distance + 2 * BOX_SIZE,
    }
    unclipped = PROPERTIES["clipping"].get(SCENE) | {"enabled": False}
    scratch.camera()

    def take(projection: str, visible: bool) -> str:
        changes = [
            {"target": SCENE, "property": "clipping", "after": unclipped},
            {"target": describe("node", box), "property": "visible", "after": visible},
        ]
        view = {"pose": pose | {"projection": f"Projection{projection}"}}
        return scratch.run("picture", PICTURE | {"changes": changes, "view": view})["image"]

    for projection in ("Perspective", "Orthographic"):
        pair = {"shown": take(projection, True), "hidden": take(projection, False)}
        scratch.pictures[projection.lower()] = PICTURE | pair | {"share": SHARE}


@titled("Operations check_files and export")
def export(scratch: Scratch) -> Sliced[None]:
    settings = scratch.settings
    if not (scratch.with_files and settings.allow_save and settings.save_dir):
        raise NotRun("file operations are off")
    nodes = [describe("node", scratch.box())]
    with tempfile.TemporaryDirectory(prefix="vred-mcp-selftest-", dir=settings.save_dir) as folder:
        path = os.path.join(folder, "box.osb")
        scratch.run("check_files", {"action": "export", "paths": [path]})
        deadline = time.monotonic() + EXPORT_WAIT_S
        for pause in scratch.start("export", {"path": path, "nodes": nodes}):
            expect(time.monotonic() < deadline, f"VRED reported no end within {EXPORT_WAIT_S} s")
            scratch.hand_back()
            yield pause


READING = [read_collections, screenshot]
EDITING = [
    read_fields,
    *map(edit_and_undo, PROPERTIES),
    *map(create_and_remove, NEW_OBJECTS),
    execute_set,
    staged_picture,
    measured_pictures,
    export,
]
