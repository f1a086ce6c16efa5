"""New variant sets."""

from typing import Any

from ..errors import Refusal
from ..targets import locate
from ..values import Json
from ..variants import all_variant_sets, count_variant_groups, create_variant_set
from .rows import Creation


def create_set(value: Json) -> Any:
    if any(each.getName() == value["name"] for each in all_variant_sets()):
        raise Refusal("CONFLICT", f"A variant set named '{value['name']}' already exists.")
    states = [(state["type"], locate(state["item"]), state["value"]) for state in value["states"]]
    return create_variant_set(value["name"], value.get("group"), states)


def get_set(variant_set: Any) -> Json:
    return {
        "name": variant_set.getName(),
        "group": variant_set.group(),
        "script": variant_set.has_script(),
        "references": [other.getName() for other in variant_set.references()],
        "states": [
            {"type": each.type, "target": each.target, "value": each.value} for each in variant_set.states()
        ],
    }


def sets_with_state_of(item: Any) -> list[Any]:
    wanted = item.getObjectId()
    return [
        each
        for each in all_variant_sets()
        if any(other.getObjectId() == wanted for state in each.states() for other in state.items)
    ]


def set_users(variant_set: Any) -> list[Any]:
    wanted = variant_set.getObjectId()
    return [
        each
        for each in all_variant_sets()
        if any(other.getObjectId() == wanted for other in each.references())
    ]


CREATIONS = {
    "variant_set": Creation(
        "variant_set",
        create_set,
        get_set,
        lambda spec, state: (
            len(spec["states"]) == len(state["states"]) and spec.get("group") == state["group"]
        ),
        lambda item, edit: item.delete(edit.get("owns_group", False)),
        lambda scratch: scratch.choosing_set("new", scratch.switch()) | {"group": scratch.name("group")},
        set_users,
        count_variant_groups,
    )
}
