"""The objects that a check works on, and their removal."""

import os
import secrets
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from types import GeneratorType
from typing import Any

from ..creations import CREATIONS
from ..hierarchy import DISCARD_BIN, discard_bins
from ..settings import Settings
from ..staging import BORROWED_CAMERA
from ..targets import LISTS, SCENE, describe, locate
from ..values import Json, Sliced, to_vector, without_pause
from ..variants import count_variant_groups
from ..vred import (
    kernel,
    vrAnnotationService,
    vrCameraService,
    vrGeometryService,
    vrLightService,
    vrMaterialService,
    vrNodeService,
    vrScenegraphService,
)
from ..watch import Slot, Watch
from ..wire import Kind
from .outcome import NotRun, expect

BOX_SIZE = 100.0
MAX_WAIT_S = 60

COLLECTIONS: dict[str, Callable[[], list[Any]]] = LISTS | {
    "node": lambda: [
        node for top in (vrNodeService.getRootNode(), *discard_bins()) for node in top.getChildren()
    ],
    "light": lambda: vrLightService.getAllLights(True),
    "track": lambda: vrCameraService.getAllCameraTracks(),
}

# Whether removeNodes works on each kind of node is one of the things probed, so there is a second way.
NODE_REMOVERS = [
    lambda node: vrNodeService.removeNodes([node]),
    lambda node: vrScenegraphService.deleteNodes([node]),
]

# In this order: a material that is in use cannot be deleted.
REMOVERS: dict[str, list[Callable[[Any], Any]]] = {
    "variant_set": [lambda item: item.delete(True)],
    "annotation": [lambda item: vrAnnotationService.deleteAnnotation(item)],
    **dict.fromkeys(["viewpoint", "camera", "light", "sceneplate", "node"], NODE_REMOVERS),
    "material": [lambda item: vrMaterialService.deleteMaterials([item])],
}


def census() -> dict[str, int]:
    counts = {kind: len(items()) for kind, items in COLLECTIONS.items()}
    return counts | {"variant group": count_variant_groups()}


class Bench:
    """Runs the bridge's operations from the same table as the network does."""

    def __init__(self, operations: Json, settings: Settings, with_files: bool = False) -> None:
        self.operations, self.settings, self.with_files = operations, settings, with_files
        # For the server to measure; they never enter the report.
        self.pictures: Json = {}
        # What one probe has seen for several.
        self.observed: Json = {}

    def start(self, name: str, args: Json) -> Any:
        return self.operations[name].run(args, self.settings)

    def run(self, name: str, args: Json) -> Any:
        result = self.start(name, args)
        return without_pause(result) if isinstance(result, GeneratorType) else result

    def rows(self, query: Json) -> list[Json]:
        return self.run("read", {"query": query}).decode()["query"]["rows"]


class Scratch(Bench):
    """What it names gets a random prefix. It never removes what was there before."""

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench.operations, bench.settings, bench.with_files)
        self.pictures, self.observed = bench.pictures, bench.observed
        self.prefix = f"vred-mcp selftest {secrets.token_hex(4)}"
        # A box brings a material, which VRED names.
        self.box_materials: set[int] = set()
        # A picture borrows a camera, which stays if removeNodes does nothing.
        self.cameras = {camera.getObjectId() for camera in LISTS["camera"]()}
        self.bins = {each.getObjectId() for each in discard_bins()}
        self.before = census()
        self.watch = Watch()
        self.watch.add(Slot("scene", SCENE, name) for name in ("active_camera", "selection", "clipping"))
        self.watch.add([Slot("camera", vrCameraService.getActiveCamera(), "camera")])

    def name(self, label: str) -> str:
        return f"{self.prefix} {label}"

    @cached_property
    def root(self) -> Any:
        return self.node("root", parent=vrNodeService.getRootNode())

    def node(self, label: str, kind: str = "TransformNode", parent: Any = None) -> Any:
        above = self.root if parent is None else parent
        node_type = getattr(kernel.vrScenegraphTypes.NodeType, kind)
        node = vrScenegraphService.createNode(node_type, above, self.name(label), False)
        # Given an invalid parent, VRED would put the next object under the scene's root.
        expect(node.isValid(), "createNode made no node")
        return node

    def box(self, parent: Any = None) -> Any:
        above = self.root if parent is None else parent
        known = {material.getObjectId() for material in LISTS["material"]()}
        try:
            # source: Vperezmunoz/Vred skills/vred-python-api/data/19.2/blocks/vrGeometryService.txt
            return vrGeometryService.createBox(above, to_vector([BOX_SIZE] * 3))
        finally:
            self.box_materials |= {material.getObjectId() for material in LISTS["material"]()} - known

    def switch(self) -> Any:
        switch = self.node("switch", "SwitchNode")
        for label in ("first", "second"):
            self.box(self.node(label, parent=switch))
        switch.setChoice(0)
        return switch

    def material(self, label: str = "material") -> Any:
        value = {"name": self.name(label), "type": "Plastic", "look": {"color": [1.0, 0.0, 0.5]}}
        return CREATIONS["material"].create(value)

    def camera(self, label: str = "camera") -> Any:
        """A new active camera, so that viewpoints and their track leave the artist's alone."""
        vrCameraService.createCamera(self.name(label)).activate()
        camera = vrCameraService.getActiveCamera()
        expect(camera.getName() == self.name(label), "a new camera did not become the active one")
        return camera

    def light(self) -> Any:
        vrLightService.createLight(self.name("light"), kernel.vrLightTypes.LightType.Point)
        lights = self.own("light")
        expect(len(lights) == 1, "a new light is not in the scene graph exactly once")
        return lights[0]

    def choosing_set(self, label: str, switch: Any) -> Json:
        """The value that creates a variant set, which picks the switch's second child."""
        state = {"type": "Scenegraph", "item": describe("node", switch), "value": self.name("second")}
        return {"name": self.name(label), "group": None, "states": [state]}

    def apply(self, changes: list[Any], **more: Any) -> Json:
        return self.run("apply", {"label": "vred-mcp selftest", "changes": changes, **more})

    def edit(self, kind: Kind, item: Any, name: str, value: Any) -> None:
        """The apply operation reads the value back, and refuses if it did not take."""
        slot = Slot(kind, item, name)
        self.apply([slot.edit(before=slot.read(), after=value)])

    def create(self, name: str, spec: Json) -> Json:
        edit = {
            "op": "create",
            "creation": name,
            "target": {"kind": CREATIONS[name].kind, "id": -1},
            "spec": spec,
        }
        return edit | self.apply([edit])["read_back"][0]

    def created(self, kind: str, value: Json) -> Any:
        return locate(self.create(kind, value)["target"])

    def own(self, kind: str) -> list[Any]:
        return [item for item in COLLECTIONS[kind]() if self.owns(kind, item)]

    def owns(self, kind: str, item: Any) -> bool:
        if kind == "camera" and item.getName() == BORROWED_CAMERA:
            return item.getObjectId() not in self.cameras
        if kind == "node" and item.getName() == DISCARD_BIN:
            return item.getObjectId() not in self.bins and item.getChildCount() == 0
        is_box_material = kind == "material" and item.getObjectId() in self.box_materials
        return is_box_material or item.getName().startswith(self.prefix)

    def hand_back(self) -> None:
        """Before waiting for a frame: what the artist then selects or looks at must not be put back."""
        expect(not self.watch.put_back(), "the camera, selection or clipping plane did not go back")
        self.watch = Watch()

    @contextmanager
    def file(self) -> Iterator[str]:
        """The path of a file to export to, in a folder that is removed afterwards."""
        if not (self.with_files and self.settings.allows_files):
            raise NotRun("file operations are off")
        os.makedirs(self.settings.save_dir, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="vred-mcp-selftest-", dir=self.settings.save_dir) as folder:
            yield os.path.join(folder, "part.osb")

    def wait_for(self, name: str, args: Json) -> Sliced[Any]:
        """Runs an operation that takes several frames."""
        steps, deadline = self.start(name, args), time.monotonic() + MAX_WAIT_S
        while True:
            try:
                pause = next(steps)
            except StopIteration as end:
                return end.value
            expect(time.monotonic() < deadline, f"VRED reported no end within {MAX_WAIT_S} s")
            self.hand_back()
            yield pause

    def export(self, path: str) -> Sliced[Any]:
        box = self.box()
        # The copy that an import makes of this material has the prefix too, and so is removed.
        box.applyMaterial(self.material())
        return self.wait_for("export", {"path": path, "nodes": [describe("node", box)]})

    def import_back(self, path: str) -> Sliced[Any]:
        return self.wait_for("import", {"paths": [path], "parent": describe("node", self.root)})

    def clean_up(self) -> list[str]:
        """Returns the kinds of thing that are not as they were. One failure never stops the rest."""
        not_restored = self.watch.put_back()
        for kind, removers in REMOVERS.items():
            for remove in removers * 2:
                with suppress(Exception):
                    for item in self.own(kind):
                        remove(item)
        left = [kind for kind, count in census().items() if count != self.before[kind]]
        return left + (["a changed camera, selection or clipping plane"] if not_restored else [])
