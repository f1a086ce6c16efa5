"""Which objects a query of a read leads to."""

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from . import hierarchy, marks, search, tree
from .assemblies import WALKS
from .errors import Refusal
from .fields import Memo
from .rays import narrowed_by
from .references import at_paths, resolve
from .targets import LISTS, SCENE, locate, type_of
from .values import Json, Sliced
from .vred import (
    vrCameraService,
    vrLightService,
    vrMaterialService,
    vrNodeService,
    vrReferenceService,
    vrScenegraphService,
)
from .wire import Kind, Query, Resolved

COLLECTIONS: dict[str, tuple[Kind, Callable[[], list[Any]]]] = {
    "scene": ("scene", lambda: [SCENE]),
    "nodes": ("node", lambda: [vrNodeService.getRootNode()]),
    "selection": ("node", lambda: vrScenegraphService.getSelectedNodes()),
    "mirrored": ("node", lambda: hierarchy.without_discarded(vrScenegraphService.getMirroredNodes())),
    "discarded": ("node", hierarchy.discard_bins),
    "lights": ("node", lambda: hierarchy.without_discarded(vrLightService.getAllLights(True))),
    "references": ("node", lambda: hierarchy.without_discarded(vrReferenceService.getSceneReferences())),
    "materials": ("material", LISTS["material"]),
    "selected_materials": ("material", lambda: vrMaterialService.getMaterialSelection()),
    "environment": ("material", lambda: [vrMaterialService.getDefaultEnvironmentSwitchMaterial()]),
    "cameras": ("camera", LISTS["camera"]),
    "active_camera": ("camera", lambda: [vrCameraService.getActiveCamera()]),
    "viewpoints": ("viewpoint", LISTS["viewpoint"]),
    "annotations": ("annotation", LISTS["annotation"]),
    "sceneplates": ("sceneplate", LISTS["sceneplate"]),
    "variant_sets": ("variant_set", LISTS["variant_set"]),
}


def look_up(table: dict[str, Any], name: str) -> Any:
    if name not in table:
        raise Refusal("UNSUPPORTED_OPERATION", f"The bridge cannot read '{name}'.")
    return table[name]


def unique(items: list[Any]) -> Sliced[list[Any]]:
    found: dict[int, Any] = {}
    for item in items:
        found.setdefault(item.getObjectId(), item)
        yield
    return list(found.values())


class Selection(NamedTuple):
    kind: Kind
    items: list[Any]
    by_reference: dict[str, Any]
    matches: list[Any] | None = None  # what a search gave, as against what was named one by one


class Place(NamedTuple):
    """Where a geometry was found."""

    under: int
    depth: int


def select(query: Query) -> Sliced[Selection]:
    kind, everything = look_up(COLLECTIONS, query["from"])
    if "targets" in query:
        present: set[int] = set()
        return Selection(kind, [locate(target, present) for target in query["targets"]], {})
    if "paths" in query:
        return Selection(kind, (yield from at_paths(query["paths"])), {})
    if "through" in query:
        return Selection(kind, (yield from marks.reachable(query["through"])), {})
    if "refs" in query or "where" in query:
        refs, under = query.get("refs", []), query.get("where", {}).get("under")
        outside = query.get("where", {}).get("outside", [])
        references = [*refs, *outside] if under is None else [*refs, *outside, under]
        resolved = yield from resolve(references, query.get("pinned"), query.get("discarded_too", False))
        nodes, by_reference = resolved[: len(refs)], dict(zip(references, resolved, strict=True))
        if "where" not in query:
            # A switch's choice may be given by its index, which means a child only while these stay.
            is_choosing = query.get("trace") and "choices" in query.get("fields", [])
            switches = [node for node in nodes if type_of(node) == "Switch"] if is_choosing else []
            options = [child for switch in switches for child in switch.getChildren()]
            return Selection(kind, nodes, by_reference, options if switches else None)
        found = yield from search.where(query["where"], None if under is None else resolved[-1])
        if outside:
            found = yield from search.apart_from(found, [by_reference[each] for each in outside])
        return Selection(kind, (yield from unique(nodes + found)) if nodes else found, by_reference, found)
    items = everything()
    if "named" in query:
        # A set's name may come with its id, as `name#id`.
        wanted = {part.casefold() for name in query["named"] for part in (name, name.rpartition("#")[0])}
        items = [item for item in items if item.getName().casefold() in wanted]
    return Selection(kind, items, {}, items if "named" in query or query["from"] == "selection" else None)


def trace(selection: Selection) -> Sliced[Resolved]:
    """Which objects a query led to, for the server to pin."""
    nodes: Json = {}
    for reference, node in selection.by_reference.items():
        nodes[reference] = {"id": node.getObjectId(), "type": type_of(node)}
        yield
    if selection.matches is None:
        return {"nodes": nodes}
    matches: list[list[int | str]] = []
    for item in selection.matches:
        matches.append([item.getObjectId(), item.getName()])
        yield
    return {"nodes": nodes, "matches": matches}


def expand(
    query: Query, kind: Kind, items: list[Any], memo: Memo
) -> Sliced[tuple[Kind | Literal["entry"], list[Any], list[Place]]]:
    """Only `shown` gives places."""
    how = query.get("expand")
    if "parts" in query or how == "meshes_above_parts":
        parts: list[Any] = []
        known = memo.by_node["main_parts"]
        for root in items:
            if (key := root.getObjectId()) not in known:
                known[key] = yield from hierarchy.main_parts(root, memo.by_node["holds_geometry"])
            below, above = known[key]
            parts += below if "parts" in query else above
        items = parts if len(items) == 1 else (yield from unique(parts))
        window = query.get("parts", {})
        items = items[window.get("offset", 0) :][: window.get("limit")]
    if how in (None, "meshes_above_parts"):
        return kind, items, []
    if how == "shown":
        found: list[Any] = []
        places: list[Place] = []
        enter, whole_shells = narrowed_by(query), query.get("whole_shells", False)
        for root in (yield from unique(items)):
            under = root.getObjectId()
            for step in hierarchy.shown_with_depths(root, enter, whole_shells):
                if step:
                    found.append(step[0])
                    places.append(Place(under, step[1]))
                yield
        return kind, found, places
    if how in WALKS:
        reached: list[Any] = []
        for root in items:
            reached += yield from WALKS[how](root)
        return kind, reached, []
    if how == "materials":
        used = [material for node in items for material in vrMaterialService.getMaterials(node)]
        return "material", (yield from unique(used)), []
    if how == "worn_materials":
        worn = yield from search.worn_materials(items)
        return "material", (yield from unique(worn)), []
    if how == "tree":
        return "entry", (yield from tree.walk(items[0], query.get("path_depth", math.inf))), []
    if how == "subtree":
        nodes = yield from hierarchy.subtree(items, query.get("depth"))
        return kind, nodes if len(items) == 1 else (yield from unique(nodes)), []
    above = yield from hierarchy.ancestors(items)
    if how == "surroundings":
        above = yield from hierarchy.subtree(above, 1)
    return kind, (yield from unique(above)), []
