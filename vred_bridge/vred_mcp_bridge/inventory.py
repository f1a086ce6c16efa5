"""Describes a scene without object ids, so that a worker can recognise the planned scene in its copy.

An object's key is the same in the open scene and in a faithful copy. A node's key is its place in the
graph, which counts only because the whole graph is compared first: namesakes that have changed places
give another digest.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from . import materials
from .cameras import get_camera, get_camera_look
from .editable.backdrops import get_backplates
from .errors import Refusal
from .features import descendants
from .fingerprint import material_state, own_state, review_aids, with_members
from .hierarchy import parent_of
from .marks import shape
from .targets import LISTS, describe, type_of
from .transforms import get_transform
from .variant_effects import with_references
from .vred import vrNodeService, vrScenegraphService
from .wire import Target


def digest(value: Any) -> str:
    """The last digits of a number may not survive saving."""
    text = json.dumps(value, sort_keys=True)
    rounded = json.loads(text, parse_float=lambda number: f"{round(float(number), 4) + 0.0:.6g}")
    return hashlib.sha256(repr(rounded).encode()).hexdigest()[:24]


def look_of(material: Any) -> list[Any]:
    # Another machine may know a texture's folder by another name.
    files = [(re.split(r"[\\/]", each["path"])[-1], each["missing"]) for each in materials.textures(material)]
    members = [member.getName() for member in materials.members(material)]
    return [material.getName(), type_of(material), material_state(material), files, members]


class Inventory:
    def __init__(self) -> None:
        self._keys: dict[tuple[str, int], str] = {}
        self._items: dict[tuple[str, str], list[Any]] = defaultdict(list)
        worn: dict[int, Any] = {}
        graph = self._add_nodes(worn)
        used = with_members(worn)
        for number, material in enumerate(used):
            self._add("material", material, f"used {number}")
        for material in LISTS["material"]():
            self._add("material", material, digest(look_of(material)))
        for kind in ("camera", "viewpoint"):
            for view in LISTS[kind]():
                self._add(kind, view, digest([view.getName(), get_camera(view), get_camera_look(view)]))
        for note in LISTS["annotation"]():
            self._add(
                "annotation", note, digest([note.getName(), note.getText(), note.getPosition().toTuple()])
            )
        for variant_set in LISTS["variant_set"]():
            states = [self._definition(each) for each in with_references(variant_set)]
            self._add("variant_set", variant_set, digest(states))
        plates = [(plate["name"], plate["visible"]) for plate in get_backplates(None)["plates"]]
        # Each is named as a message would name it.
        self.digests = {
            "nodes": graph,
            "materials and textures": digest([look_of(material) for material in used]),
            "annotations, clipping and backplates": digest([review_aids(), plates]),
            "isolate view": digest(vrScenegraphService.isIsolateViewActive()),
        }

    def key_of(self, target: Mapping[str, Any]) -> str:
        kind, key = target["kind"], self._keys.get((target["kind"], target["id"]))
        if key is None:
            raise Refusal("CONFLICT", f"The {label(target)} is no longer in the scene.")
        if len(self._items[kind, key]) > 1:
            message = (
                f"The {label(target)} could not be told from its namesake in a copy. Rename one in VRED."
            )
            raise Refusal("AMBIGUOUS_NAME", message)
        return key

    def find(self, target: Mapping[str, Any], key: str) -> Target | None:
        found = self._items[target["kind"], key]
        return describe(target["kind"], found[0]) if len(found) == 1 else None

    def _add(self, kind: str, item: Any, key: str) -> None:
        if (kind, item.getObjectId()) not in self._keys:
            self._keys[kind, item.getObjectId()] = key
            self._items[kind, key].append(item)

    def _add_nodes(self, worn: dict[int, Any]) -> str:
        graph, places, material_numbers = hashlib.sha256(), {}, {}
        for node in descendants(vrNodeService.getRootNode(), surfaces=True):
            if type_of(node) == "Camera":  # A VRED that has just started may add its own.
                self._add("node", node, f"camera {node.getName()}")
                continue
            self._add("node", node, str(places.setdefault(node.getObjectId(), len(places))))
            parent, material = parent_of(node), node.getMaterial()
            worn[material.getObjectId()] = material
            state = [
                None if parent is None else (places.get(parent.getObjectId()), node.getName()),
                (type_of(node), shape(node), node.getVisibilityFlag(), get_transform(node), own_state(node)),
                material_numbers.setdefault(material.getObjectId(), len(material_numbers)),
            ]
            graph.update(digest(state).encode())
        return graph.hexdigest()[:24]

    def _definition(self, variant_set: Any) -> list[Any]:
        def key(item: Any) -> str:
            own_id = item.getObjectId()
            return self._keys.get(("node", own_id)) or self._keys.get(("material", own_id)) or item.getName()

        states = [
            (state.type, state.target, state.value or "", [key(item) for item in state.items])
            for state in variant_set.states()
        ]
        return [variant_set.getName(), variant_set.group(), variant_set.has_script(), sorted(states)]


def label(target: Mapping[str, Any]) -> str:
    return f"{target['kind'].replace('_', ' ')} '{target['name']}'"
