"""Finds the nodes that meet some conditions, with VRED's native searches doing the walking."""

import fnmatch
import re
from collections.abc import Callable
from typing import Any

from . import hierarchy, materials
from .editable.metadata import all_entries
from .errors import Refusal
from .features import descendants, find_nodes
from .targets import type_of
from .values import Sliced
from .vred import vrMaterialService, vrNodeService, vrScenegraphService
from .wire import Where


def name_test(patterns: list[str], match: str) -> Callable[[str], bool]:
    folded = [pattern.casefold() for pattern in patterns]
    if match == "exact":
        return lambda name: name.casefold() in folded
    if match == "contains":
        return lambda name: any(part in name.casefold() for part in folded)
    # fnmatch never backtracks, whatever the pattern. Brackets are ordinary characters in CAD names.
    tests = [re.compile(fnmatch.translate(pattern.replace("[", "[[]"))).match for pattern in folded]
    return lambda name: any(test(name.casefold()) for test in tests)


def by_name(patterns: list[str], match: str, root: Any) -> Sliced[list[Any]]:
    if not patterns:
        return []
    if match == "exact":
        return find_nodes(patterns, root)
    # VRED's wildcard rules are not documented, so it gets only a plain run of each pattern.
    runs = [max(re.split(r"[^\w ]", pattern), key=len) for pattern in patterns]
    nodes = find_nodes(runs, root, partial=True)
    if match == "contains" and runs == patterns:
        return nodes
    test = name_test(patterns, match)
    return (yield from keep(nodes, lambda node: test(node.getName())))


def by_material(reference: str, any_choice: bool) -> Sliced[list[Any]]:
    """The nodes that carry a material, and those that show it through a switch or a material group."""
    everything = vrMaterialService.getAllMaterials()
    wanted = {
        material.getObjectId()
        for material in everything
        if reference.casefold() == material.getName().casefold()
        or reference == f"{material.getName()}#{material.getObjectId()}"
    }
    if not wanted:
        raise Refusal("NOT_FOUND", f"No material is called '{reference}'.", missing=[reference])
    found: dict[int, Any] = {}
    groups: dict[int, Any] = {}
    for material in everything:
        if any(each.getObjectId() in wanted for each in materials.drawn_through(material, any_choice)):
            is_wanted = material.getObjectId() in wanted
            for node in vrMaterialService.findNodesWithMaterial(material):
                is_group = hierarchy.overrides_materials(node)
                is_displayed = (is_group or not is_wanted) and hierarchy.group_above(node, groups) is None
                if (is_wanted or is_displayed) and not hierarchy.wears_its_shells_material(node):
                    found[node.getObjectId()] = node
                if is_group and is_displayed:
                    below = yield from keep(descendants(node, include_self=False), hierarchy.is_geometry)
                    found.update((each.getObjectId(), each) for each in below)
                yield
        yield
    return list(found.values())


def worn_materials(roots: list[Any]) -> Sliced[list[Any]]:
    """What is displayed on the geometry in some branches: no unchosen choices, nothing overridden."""
    groups: dict[int, Any] = {}

    def displays(node: Any, root: Any) -> bool:
        is_surface = hierarchy.is_geometry(node) or hierarchy.overrides_materials(node)
        return is_surface and hierarchy.is_within(node, root) and hierarchy.group_above(node, groups) is None

    worn: dict[int, Any] = {}
    users: dict[int, list[Any]] = {}
    for root in roots:
        if (group := hierarchy.group_above(root, groups)) is not None:
            worn[group.getMaterial().getObjectId()] = group.getMaterial()
            continue
        for material in vrMaterialService.getMaterials(root):
            key = material.getObjectId()
            if key not in users:
                users[key] = vrMaterialService.findNodesWithMaterial(material)
            for node in [] if key in worn else users[key]:
                if displays(node, root):
                    worn[key] = material
                    break
                yield
            yield
    return [each for material in worn.values() for each in materials.drawn_through(material)]


def keep(nodes: list[Any], test: Callable[[Any], bool]) -> Sliced[list[Any]]:
    kept: list[Any] = []
    for node in nodes:
        if test(node):
            kept.append(node)
        yield
    return kept


def or_its_shell(test: Callable[[Any], bool]) -> Callable[[Any], bool]:
    """A surface also goes by its shell's name, tags and metadata."""
    return lambda node: (
        test(node) or (hierarchy.is_geometry(node) and node.isComponent() and test(node.getParent()))
    )


def apart_from(nodes: list[Any], spared: list[Any]) -> Sliced[list[Any]]:
    """An edit of a group reaches all that is in it, so the groups around the spared nodes go too."""
    ids: set[int] = set()
    for node in spared:
        ids.update(key for key, _ in hierarchy.line_up(node, ids))
        for each in descendants(node, surfaces=True):
            ids.add(each.getObjectId())
            yield
    return (yield from keep(nodes, lambda node: node.getObjectId() not in ids))


def metadata_test(condition: str) -> Callable[[Any], bool]:
    key, has_both, value = condition.partition("=")
    is_key = name_test([key.strip() or "*"], "wildcard")
    is_value = name_test([value.strip() or "*"], "wildcard") if has_both else is_key
    meets = all if has_both else any
    return lambda node: any(
        meets((is_key(entry["key"]), is_value(str(entry["value"])))) for entry in all_entries(node)
    )


def where(conditions: Where, under: Any = None) -> Sliced[list[Any]]:
    """The nodes that meet every condition, in the subtree of `under` or in the whole scene."""
    root = vrNodeService.getRootNode() if under is None else under
    names, match = conditions.get("names"), conditions.get("match", "contains")
    nodes: list[Any] | None = None
    tests: list[Callable[[Any], bool]] = []
    if "material" in conditions:
        users = yield from by_material(conditions["material"], conditions.get("any_choice", False))
        inside = keep(users, lambda node: hierarchy.is_within(node, root))
        nodes = users if under is None else (yield from inside)
    if "tag" in conditions:
        tagged: list[Any] = vrScenegraphService.getNodesWithAnyTag([conditions["tag"]], root)
        if nodes is None:
            nodes = tagged
        else:
            ids = {node.getObjectId() for node in tagged}
            tests.append(lambda node: node.getObjectId() in ids)
    if nodes is None:
        nodes = descendants(root) if names is None else (yield from by_name(names, match, root))
    elif names is not None:
        is_named = name_test(names, match)
        tests.append(lambda node: is_named(node.getName()))
    if "metadata" in conditions:
        tests.append(metadata_test(conditions["metadata"]))
    if "type" in conditions:
        wanted = conditions["type"].casefold()
        nodes = yield from keep(nodes, lambda node: type_of(node).casefold().endswith(wanted))
    for test in tests:
        # Only a search by material finds a shell's surfaces.
        nodes = yield from keep(nodes, or_its_shell(test) if "material" in conditions else test)
    # What was discarded is found only by a search inside it.
    is_inside = under is not None and not hierarchy.without_discarded([under])
    return nodes if is_inside else hierarchy.without_discarded(nodes)
