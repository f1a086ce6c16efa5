"""What a variant set holds and where it lies, the poses that it can refer to, and new sets."""

from typing import Any

from ..errors import Refusal
from ..targets import describe, is_among, locate
from ..transforms import get_poses, get_transform, set_poses
from ..values import Json
from ..variants import VARIANT_API, all_variant_sets, count_variant_groups, create_variant_set, group_paths
from ..wire import Target, VariantSetSpec
from .rows import Creation, Property, removed_on_failure
from .variant_states import get_states, pinned_item, same_states, set_states


def get_includes(variant_set: Any) -> list[Target] | None:
    others = [describe("variant_set", other) for other in variant_set.references()]
    return None if VARIANT_API == "v1" else others


def get_grouping(variant_set: Any) -> Json:
    # A set of the v1 API remembers its group as it was when the set was found.
    current = locate(describe("variant_set", variant_set))
    return {"path": current.group(), "index": current.index(), "groups": group_paths()}


def example_spec(scratch: Any, label: str) -> VariantSetSpec:
    switch = scratch.switch()
    switch.setName(scratch.name(f"switch of {label}"))
    return scratch.choosing_set(label, switch)


def example_set(scratch: Any, label: str) -> Any:
    return create_set(example_spec(scratch, label))


def states_examples(scratch: Any) -> list[tuple[Any, Any]]:
    hidden = {"type": "Scenegraph", "item": describe("node", scratch.node("hidden")), "value": "!Disable"}
    return [] if VARIANT_API == "v1" else [(example_set(scratch, "set"), [hidden])]


def includes_examples(scratch: Any) -> list[tuple[Any, Any]]:
    other = describe("variant_set", example_set(scratch, "other"))
    return [] if VARIANT_API == "v1" else [(example_set(scratch, "set"), [other])]


def poses_examples(scratch: Any) -> list[tuple[Any, Any]]:
    node = scratch.node("door")
    return [(node, [{"name": "open", "transform": (get_transform(node) or {}) | {"rotation": [0, 0, 40]}}])]


PROPERTIES = {
    "variant_states": Property("variant_set", get_states, set_states, states_examples, same_states, "states"),
    "includes": Property(
        "variant_set",
        get_includes,
        lambda variant_set, others: variant_set.set_references([*map(locate, others)]),
        includes_examples,
        label="included sets",
    ),
    "grouping": Property(
        "variant_set",
        get_grouping,
        lambda variant_set, to: variant_set.move(to["path"], to.get("index", -1), to.get("groups")),
        lambda scratch: [(example_set(scratch, "set"), {"path": scratch.name("group")})],
        lambda a, b: a["path"] == b["path"],
        "group",
    ),
    "poses": Property("node", get_poses, set_poses, poses_examples),
}


def create_set(value: VariantSetSpec) -> Any:
    if any(each.getName() == value["name"] for each in all_variant_sets()):
        raise Refusal("CONFLICT", f"A variant set named '{value['name']}' already exists.")
    states = [(state["type"], locate(state["item"]), state["value"]) for state in value["states"]]
    includes = [*map(locate, value.get("includes", []))]
    groups = count_variant_groups() if includes else 0
    variant_set: Any = create_variant_set(value["name"], value.get("group"), states)
    if includes:
        with removed_on_failure(lambda: variant_set.delete(count_variant_groups() - groups)):
            variant_set.set_references(includes)
    return variant_set


def get_set(variant_set: Any) -> Json:
    return {
        "name": variant_set.getName(),
        "group": variant_set.group(),
        "script": variant_set.has_script(),
        "references": [describe("variant_set", other) for other in variant_set.references()],
        "states": [
            {
                "type": each.type,
                "target": pinned_item(each) if each.is_pinned else each.target,
                "value": each.value,
            }
            for each in variant_set.states()
        ],
    }


def sets_with_state_of(item: Any) -> list[Any]:
    def targets_of(variant_set: Any) -> list[Any]:
        return [target for state in variant_set.states() for target in state.items]

    return [each for each in all_variant_sets() if is_among(item, targets_of(each))]


def set_users(variant_set: Any) -> list[Any]:
    return [each for each in all_variant_sets() if is_among(variant_set, each.references())]


CREATIONS = {
    "variant_set": Creation(
        "variant_set",
        create_set,
        get_set,
        lambda spec, state: (
            len(spec["states"]) == len(state["states"])
            and len(spec.get("includes", [])) == len(state["references"])
            and spec.get("group") == state["group"]
            # A pinned state that finds no target, or its namesakes too, reads as None.
            and all(each["target"] is not None for each in state["states"])
        ),
        lambda item, new_groups: item.delete(new_groups),
        lambda scratch: {**example_spec(scratch, "new"), "group": scratch.name("group")},
        set_users,
        count_variant_groups,
    )
}
