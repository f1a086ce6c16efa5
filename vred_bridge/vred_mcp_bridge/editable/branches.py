"""Copies, clones and imports, with all that is below them; and the groups that hold discarded nodes."""

import hashlib
from typing import Any

from ..errors import Refusal
from ..features import descendants
from ..hierarchy import DISCARD_BIN, discard_bins
from ..marks import shape
from ..renames import keeping_states
from ..switches import get_choice, keeping_choices, switches_showing
from ..targets import LISTS, describe, locate, type_of
from ..transforms import get_transform, set_transform, transform_variants
from ..values import Json, same
from ..variants import all_variant_sets
from ..vred import kernel, vrNodeService, vrScenegraphService
from ..wire import BranchSpec, DiscardGroupSpec
from . import lights, metadata
from .nodes import TRANSFORM, get_node, node_users, remove_node
from .rows import Creation, removed_on_failure


def clone(source: Any, own_transform: bool = True) -> list[Any]:
    """With a transform of its own or a shared one, whatever the artist's preference."""
    preference = vrScenegraphService.getTransformableCloneRootEnabled()
    vrScenegraphService.setTransformableCloneRootEnabled(own_transform)
    try:
        return vrScenegraphService.cloneNodes([source])
    finally:
        vrScenegraphService.setTransformableCloneRootEnabled(preference)


def create_copy(spec: BranchSpec) -> Any:
    source = locate(spec["source"])
    with keeping_choices([source.getParent()]):
        copies = clone(source) if spec["clone"] else vrScenegraphService.duplicateNodes([source])
    if not copies:
        raise Refusal("VRED_ERROR", f"VRED made no copy of {source.getName()}.")
    copy = copies[0]
    with removed_on_failure(lambda: remove_node(copy)):
        if copy.isSharedWith(source):
            raise Refusal("VRED_ERROR", f"VRED gave the copy of {source.getName()} no transform of its own.")
        with keeping_states([copy.getParent()]):
            copy.setName(spec["name"])
        if "transform" in spec:
            set_transform(copy, spec["transform"])
    return copy


def work_on(node: Any) -> list[Any]:
    """What an artist may have done to one node. It holds no id, since those end with the load."""
    material = node.getMaterial()
    return [
        node.getName(),
        type_of(node),
        node.getChildCount(),
        node.getVisibilityFlag(),
        get_transform(node),
        transform_variants(node),
        get_choice(node),
        material.getName() if material.isValid() else None,
        shape(node),
        lights.get_light(node),
        sorted(metadata.get_tags(node)),
        sorted(metadata.by_key(metadata.get_entries(node)).items()),
    ]


def get_branch(top: Any) -> Json:
    digest = hashlib.sha256()
    for node in descendants(top):
        digest.update(ascii(work_on(node)).encode())
    return {"name": top.getName(), "transform": get_transform(top), "contents": digest.hexdigest()[:32]}


def branch_users(top: Any) -> list[Any]:
    """A state that finds its targets by name loses nothing while it has others."""
    inside = {node.getObjectId() for node in descendants(top, surfaces=True)}

    def is_all_inside(items: list[Any]) -> bool:
        return bool(items) and all(item.getObjectId() in inside for item in items)

    notes = [note for note in LISTS["annotation"]() if is_all_inside([note.getSceneNode()])]
    sets = [each for each in all_variant_sets() if any(is_all_inside(state.items) for state in each.states())]
    return notes + sets + switches_showing(top)


def hidden_group(parent: Any, name: str) -> Any:
    group = vrScenegraphService.createNode(
        kernel.vrScenegraphTypes.NodeType.TransformNode, parent, name, False
    )
    if not group.isValid():
        raise Refusal("VRED_ERROR", f"VRED did not create the group '{name}'.")
    with removed_on_failure(lambda: remove_node(group)):
        group.setVisibilityFlag(False)
        if group.getVisibilityFlag():
            raise Refusal("VRED_ERROR", f"VRED did not hide the group '{name}'.")
    return group


def remove_empty_bins() -> None:
    for each in discard_bins():
        if each.getChildCount() == 0:
            remove_node(each)


def create_discard_group(spec: DiscardGroupSpec) -> Any:
    bins = discard_bins() or [hidden_group(vrNodeService.getRootNode(), DISCARD_BIN)]
    with removed_on_failure(remove_empty_bins):
        group = hidden_group(bins[0], spec["name"])
        with removed_on_failure(lambda: remove_node(group)):
            set_transform(group, spec["transform"])
    return group


def remove_discard_group(group: Any, _groups: int) -> None:
    remove_node(group)
    remove_empty_bins()


def has_values(spec: Json, state: Json) -> bool:
    return all(same(spec[key], state[key]) for key in ("name", "transform") if key in spec)


CREATIONS = {
    "branch": Creation(
        "node",
        create_copy,
        get_branch,
        has_values,
        remove_node,
        lambda scratch: {
            "name": scratch.name("clone"),
            "source": describe("node", scratch.box(scratch.node("original")).getParent()),
            "clone": True,
            "transform": TRANSFORM,
        },
        branch_users,
    ),
    "discard_group": Creation(
        "node",
        create_discard_group,
        get_node,
        has_values,
        remove_discard_group,
        lambda scratch: {"name": scratch.name("discarded"), "transform": TRANSFORM},
        node_users,
    ),
}
