"""The values that a read can ask of an object, beside the editable properties."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Any

from . import hierarchy, marks, materials, variant_effects
from .animation import clips
from .assemblies import carried
from .assignments import get_material
from .boxes import own_box, shown_box
from .editable.lights import light_kind
from .editable.metadata import all_entries
from .editable.review_aids import get_annotation
from .extents import Extents
from .features import object_box
from .fingerprint import fingerprints
from .meshes import mesh, shell_surfaces, spread
from .properties import PROPERTIES
from .switches import child_choices, choices, get_choice
from .targets import describe, type_of
from .transforms import transform_variants
from .values import Json, enum_name, from_matrix
from .variant_reach import Reach
from .vred import (
    kernel,
    vrController,
    vrFileIOService,
    vrMaterialService,
    vrMetadataService,
    vrNodeService,
    vrOSGWidget,
    vrScenegraphService,
)


class Memo:
    """Answers that the rows of one read share. It ends with the read: scene values are never cached."""

    def __init__(self) -> None:
        self.by_node: dict[str, dict[int, Any]] = defaultdict(dict)
        self.extents = Extents()
        self.reach = Reach(any_variant=True)

    @cached_property
    def unused_materials(self) -> set[int]:
        unused = {material.getObjectId() for material in vrMaterialService.findUnusedMaterials()}
        return unused - {
            material.getObjectId() for material in vrMaterialService.findMaterialsUsedInVariants()
        }


Field = Callable[[Any, Memo], Any]


def plain(get: Callable[[Any], Any]) -> Field:
    return lambda item, _: get(item)


def handed_down(name: str, step: Callable[[Any, Any, Any], Any]) -> Field:
    return lambda node, memo: hierarchy.inherited(node, memo.by_node[name], step)


def shown(node: Any, parent: Any, parent_shown: Any) -> bool:
    return node.getVisibilityFlag() and (
        parent is None or (parent_shown and hierarchy.is_chosen(node, parent))
    )


def material_group(node: Any, memo: Memo) -> Json | None:
    group = hierarchy.group_above(node, memo.by_node["group_above"])
    return None if group is None else describe("node", group) | {"material": get_material(group)}


def wears(node: Any, memo: Memo) -> list[Json] | None:
    """The material that is displayed on a geometry or material group, then those that show through it."""
    if not (hierarchy.is_geometry(node) or hierarchy.overrides_materials(node)):
        return None
    group = hierarchy.group_above(node, memo.by_node["group_above"])
    material, known = (node if group is None else group).getMaterial(), memo.by_node["drawn_through"]
    if material.getObjectId() not in known:
        known[material.getObjectId()] = [
            {"id": each.getObjectId(), "name": each.getName()} for each in materials.drawn_through(material)
        ]
    return known[material.getObjectId()] or None


def clones(node: Any, memo: Memo) -> Json | None:
    if not node.isShared():
        return None
    known = memo.by_node["clones"]
    if node.getObjectId() not in known and (twins := hierarchy.twins(node)):
        ids = [each.getObjectId() for each in (node, *twins)]
        known.update(dict.fromkeys(ids, {"group": min(ids), "count": len(ids)}))
    return known.get(node.getObjectId())


def of_parent(get: Callable[[Any, Any], Any]) -> Field:
    return lambda node, _: None if (parent := hierarchy.parent_of(node)) is None else get(parent, node)


def of_geometry(get: Callable[[Any], Any]) -> Field:
    return lambda node, _: get(node) if hierarchy.is_geometry(node) else None


def totals(node: Any) -> Json:
    info = vrScenegraphService.getNodeInfo([node])
    return {"nodes": info.getNodes(), "triangles": info.getTriangles()}


def reference(node: Any) -> Json | None:
    if not node.isType(kernel.vrdReferenceNode):
        return None
    if node.hasSmartReference():
        kind, file, state = "smart", node.getSmartPath(), node.getSmartFileState()
    else:
        kind, file, state = "source", node.getSourcePath(), node.getSourceFileState()
    return {"kind": kind, "file": file, "state": enum_name(state), "loaded": node.isLoaded()}


def about_vred(_: Any) -> Json:
    return {
        "version": vrController.getVredVersion(),
        "year": vrController.getVredVersionYear(),
        "build_date": vrController.getVredBuildDate(),
        "unit_scale": vrController.getUnitScale(),
    }


FIELDS: dict[str, Field] = {name: plain(each.get) for name, each in PROPERTIES.items()} | {
    # Nodes
    "parent": of_parent(lambda parent, _: parent.getObjectId()),
    "family": of_parent(lambda parent, _: {"name": parent.getName(), "size": parent.getChildCount()}),
    "index": of_parent(lambda parent, node: parent.getChildIndex(node)),
    "parent_world": of_parent(lambda parent, _: hierarchy.frame_of_children(parent)),
    "children": plain(lambda node: 0 if hierarchy.is_shell(node) else node.getChildCount()),
    "light_kind": plain(light_kind),
    "choice": plain(get_choice),
    "choices": plain(choices),
    "child_choices": plain(child_choices),
    "world": plain(lambda node: from_matrix(node.getWorldTransform())),
    "shown": handed_down("shown", shown),
    "in_environment": handed_down(
        "environment", lambda node, _, above: above or hierarchy.is_environment(node)
    ),
    "material_group": material_group,
    "disabled": plain(lambda node: (type_of(node) == "MaterialGroup" and not node.getEnabled()) or None),
    "wears": wears,
    "shown_box": plain(lambda node: shown_box([node])),
    "extent": lambda node, memo: memo.extents.of_branch(node),
    "own_extent": lambda node, memo: memo.extents.of_geometry(node) if hierarchy.is_geometry(node) else None,
    "holds_geometry": lambda node, memo: hierarchy.holds_geometry(node, memo.by_node["holds_geometry"]),
    "own_box": of_geometry(own_box),
    "object_box": of_geometry(object_box),
    "triangles": of_geometry(hierarchy.triangles),
    "mesh": of_geometry(mesh),
    "spread": of_geometry(spread),
    "shell_surfaces": of_geometry(shell_surfaces),
    "totals": plain(totals),
    "surfaces": plain(lambda node: vrScenegraphService.getNodeInfo([node]).getSurfaces()),
    "clones": clones,
    "shares_children": plain(hierarchy.shares_children),
    "carried": plain(carried),
    "tags": plain(lambda node: vrMetadataService.getTags([node])),
    "metadata": plain(all_entries),
    "transform_variants": plain(transform_variants),
    "reference": plain(reference),
    "shape": plain(marks.shape),
    "contents": plain(marks.contents),
    "lineage": plain(lambda node: marks.lineage([node])),
    # Materials
    "textures": plain(materials.textures),
    "used": lambda material, memo: material.getObjectId() not in memo.unused_materials,
    "node_count": plain(lambda material: len(vrMaterialService.findNodesWithMaterial(material))),
    # Cameras
    "sensor": plain(lambda camera: list(camera.getSensorSize().toTuple())),
    # Annotations
    "note": plain(get_annotation),
    # Variant sets
    "group": plain(lambda variant_set: variant_set.group()),
    "states": plain(variant_effects.describe_states),
    "references": plain(lambda variant_set: [other.getName() for other in variant_set.references()]),
    "referenced_ids": plain(lambda variant_set: [other.getObjectId() for other in variant_set.references()]),
    "has_script": plain(lambda variant_set: variant_set.has_script()),
    "definition": plain(variant_effects.definition),
    "hazards": plain(variant_effects.hazards),
    "unseen": lambda variant_set, memo: memo.reach.unseen(variant_set),
    "effects": plain(variant_effects.describe_slots),
    "adds_box": plain(lambda variant_set: shown_box(variant_effects.shown_nodes(variant_set))),
    # The scene
    "vred": plain(about_vred),
    "fingerprint": plain(lambda _: fingerprints.read()),
    "clips": plain(lambda _: clips()),
    "read_only": plain(lambda _: vrFileIOService.isReadOnly()),
    "window": plain(lambda _: [vrOSGWidget.getRenderWindowWidth(0), vrOSGWidget.getRenderWindowHeight(0)]),
    "root": plain(lambda _: describe("node", vrNodeService.getRootNode())),
}
