"""A digest of all that a picture can show of the scene, to tell whether pictures show one state.

A large scene is walked again only after a sign of an edit: a signal, any input by the artist, a call that
edits, or other totals. A script may leave none, so a series of pictures always ends with a walk.
"""

import hashlib
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import hierarchy, materials
from .editable.backdrops import get_backplates, get_environment_visible, get_rotation
from .editable.lights import get_light
from .editable.review_aids import get_clipping
from .features import descendants
from .switches import get_choice
from .targets import LISTS, type_of
from .ui.user_input import InputWatcher
from .values import Result, Sliced, without_pause
from .vred import (
    kernel,
    vrAnnotationService,
    vrCameraService,
    vrNodeService,
    vrObjectService,
    vrScenegraphService,
)

# A scene of up to this many nodes is walked before each picture.
SMALL_SCENE = 1000
# The pictures block VRED for longer than this many nodes do, so finer slices would only add waiting.
NODES_A_STEP = 2000

NODE_VALUES = struct.Struct("ddd?16f")
NO_PLACE = (0.0,) * 16


def own_state(node: Any) -> Any:
    return get_choice(node), get_light(node), hierarchy.overrides_materials(node)


def with_members(worn: dict[int, Any]) -> list[Any]:
    found = [material for material in worn.values() if material.isValid()]
    for material in found:
        for member in materials.members(material):
            if member.getObjectId() not in worn:
                worn[member.getObjectId()] = member
                found.append(member)
    return found


def totals() -> tuple[int, int, Any]:
    """What VRED tells at once, whatever the size of the scene."""
    info = vrScenegraphService.getNodeInfo([vrNodeService.getRootNode()])
    return info.getNodes(), info.getTriangles(), get_clipping(None)


def review_aids() -> Any:
    clipping = get_clipping(None)
    notes = [
        (note.getText(), note.getPosition().toTuple(), note.getVisibilityFlag())
        for note in vrAnnotationService.getAnnotations()
    ]
    return clipping["enabled"] and clipping, notes


def material_state(material: Any) -> Any:
    looks = materials.get_look(material), materials.get_layers(material)
    return looks, get_choice(material), get_rotation(material), get_environment_visible(material)


def walk() -> Sliced[str]:
    """Names, the selection, cameras and unused materials do not show, so they are left out."""
    digest = hashlib.sha256(repr((totals()[1], review_aids())).encode())
    plates = [(plate.getVisibilityFlag(), get_choice(plate)) for plate in LISTS["sceneplate"]()]
    digest.update(repr((get_backplates(None), plates, vrScenegraphService.isIsolateViewActive())).encode())
    cameras = vrCameraService.getCameras()
    carried = {node.getObjectId() for camera in cameras for node in descendants(camera, surfaces=True)}
    worn: dict[int, Any] = {}
    for index, node in enumerate(descendants(vrNodeService.getRootNode(), surfaces=True)):
        if index % NODES_A_STEP == 0:
            yield
        kind = type_of(node)
        if kind == "Camera":
            continue
        node_id, material = node.getObjectId(), node.getMaterial()
        material_id = material.getObjectId()
        worn[material_id] = material
        # What hangs on a camera moves whenever the artist navigates.
        place = NO_PLACE if node_id in carried else node.getWorldTransform().data()
        is_on = node.getVisibilityFlag()
        digest.update(NODE_VALUES.pack(node_id, material_id, node.getChildCount(), is_on, *place))
        if kind not in ("Geometry", "Transform", "Group"):
            digest.update(repr(own_state(node)).encode())
    for material in with_members(worn):
        members = [member.getObjectId() for member in materials.members(material)]
        digest.update(repr((material_state(material), members, materials.textures(material))).encode())
        yield
    return digest.hexdigest()[:16]


class Fingerprints:
    """Keeps the last walk's result until there is a sign of an edit. It listens no longer than that."""

    def __init__(self) -> None:
        self.last: tuple[Any, str] | None = None
        self.signs = 0
        self.is_listening = False
        self.input = InputWatcher(self.forget)

    def listen(self, wanted: bool) -> None:
        if wanted != self.is_listening:
            signal = vrObjectService.propertyChanged
            (signal.connect if wanted else signal.disconnect)(self.on_change)
            self.is_listening = wanted

    def on_change(self, item: Any, _name: str) -> None:
        if not item.isType(kernel.vrdCameraNode):
            self.forget()

    def forget(self) -> None:
        self.last = None
        self.signs += 1
        self.listen(False)
        self.input.stop()

    @contextmanager
    def ignoring_edits(self) -> Iterator[None]:
        """For a picture's own edits. The closing walk finds any that stay, as a script's may."""
        was_listening, signs = self.is_listening, self.signs
        self.listen(False)
        try:
            yield
        finally:
            self.listen(was_listening and signs == self.signs)

    def start_watching(self) -> bool:
        self.listen(True)
        return self.input.start()

    def read(self) -> Sliced[str]:
        """The scene as it is in the frame in which this returns."""
        before = totals()
        if before[0] <= SMALL_SCENE:
            return without_pause(walk())
        sees_input, signs = self.start_watching(), self.signs
        fingerprint = yield from while_true(lambda: sees_input and signs == self.signs, walk())
        if fingerprint is None or before != totals():
            # The part that has been walked may have changed. Nothing can, within one frame.
            sees_input, before, fingerprint = self.start_watching(), totals(), without_pause(walk())
        self.last = (before, fingerprint) if sees_input else None
        return fingerprint

    def unchanged(self) -> str | None:
        """The last walk's result, if nothing suggests an edit since."""
        return self.last[1] if self.last and self.last[0] == totals() else None


def while_true(condition: Callable[[], bool], steps: Sliced[Result]) -> Sliced[Result | None]:
    while condition():
        try:
            yield next(steps)
        except StopIteration as end:
            return end.value
    return None


fingerprints = Fingerprints()
