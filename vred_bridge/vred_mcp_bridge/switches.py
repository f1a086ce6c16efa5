"""What a switch node or a switch material shows. VRED keeps an index, which shifts with the children."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .errors import Refusal
from .targets import describe, is_in_scene
from .vred import kernel
from .wire import Target

SPECIAL = {"none": -1, "all": -2}


def choices(item: Any) -> list[str] | None:
    if isinstance(item, kernel.vrdSwitchMaterial):
        return item.getStateNames()
    return (
        [child.getName() for child in item.getChildren()] if isinstance(item, kernel.vrdSwitchNode) else None
    )


def get_choice(item: Any) -> int | None:
    is_switch = isinstance(item, (kernel.vrdSwitchNode, kernel.vrdSwitchMaterial))
    return item.getChoice() if is_switch else None


def options(switch: Any) -> list[Any]:
    return switch.getMaterials() if isinstance(switch, kernel.vrdSwitchMaterial) else switch.getChildren()


def child_choices(item: Any) -> list[Target] | None:
    is_switch = isinstance(item, kernel.vrdSwitchNode)
    return [describe("node", child) for child in item.getChildren()] if is_switch else None


def switches_showing(node: Any) -> list[Any]:
    parent = node.getParent()
    return [parent] if get_choice(parent) == parent.getChildIndex(node) else []


def get_chosen(item: Any) -> Any:
    index = get_choice(item)
    if index is None:
        return None
    if isinstance(item, kernel.vrdSwitchNode):
        if 0 <= index < item.getChildCount():
            kind = "node" if is_in_scene(item) else "sceneplate"
            return describe(kind, item.getChild(index)) | {"index": index}
    elif 0 <= index < len(members := item.getMaterials()):
        return describe("material", members[index]) | {"name": item.getStateNames()[index], "index": index}
    return "all" if index == SPECIAL["all"] else "none"


def same_choice(a: Any, b: Any) -> bool:
    """A child is given by its id, or described by its name, its index or both."""
    if not (isinstance(a, dict) and isinstance(b, dict)):
        return a == b
    keys = ["id"] if "id" in a and "id" in b else a.keys() & b.keys() & {"name", "index"}
    return all(a[key] == b[key] for key in keys)


def set_chosen(switch: Any, value: Any) -> None:
    if isinstance(value, str):
        switch.setChoice(SPECIAL[value])
        return
    named = enumerate(zip(options(switch), choices(switch) or [], strict=False))
    found = [
        index
        for index, (child, name) in named
        if same_choice({"id": child.getObjectId(), "name": name, "index": index}, value)
    ]
    if not found or (len(found) > 1 and "id" not in value):
        label = value.get("name", value.get("index"))
        raise Refusal("CONFLICT", f"'{label}' is no longer one of the choices of {switch.getName()}.")
    switch.setChoice(found[0])


def show_again(switch: Any, child: Any) -> None:
    """The children have changed already, so one failed write must not leave another of them showing."""
    for _ in range(3):
        with suppress(Exception):
            set_chosen(switch, child)
        if same_choice(get_chosen(switch), child):
            return
    raise Refusal("VRED_ERROR", f"VRED did not keep the choice of {switch.getName()}.")


@contextmanager
def keeping_choices(parents: list[Any]) -> Iterator[None]:
    """While their children change, switches go on showing the same one, or none if that one goes."""
    shown = [(parent, get_chosen(parent)) for parent in parents if isinstance(parent, kernel.vrdSwitchNode)]
    try:
        yield
    finally:
        for switch, child in shown:
            if not same_choice(get_chosen(switch), child):
                is_gone = isinstance(child, dict) and all(
                    each.getObjectId() != child["id"] for each in switch.getChildren()
                )
                show_again(switch, "none" if is_gone else child)
