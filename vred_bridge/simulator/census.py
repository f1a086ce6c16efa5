"""Every object of a scene with its values, under a mark that survives saving and reopening."""

import itertools
from typing import Any

from .model import Item, Mesh, Node, Props
from .scene import Scene
from .storage import is_saved

_marks = itertools.count(1)


def mark_of(item: Item) -> str:
    """No VRED call shows a mark, so the bridge cannot lean on it. A copy gets a new one."""
    values = vars(item)
    if "mark" not in values:
        values["mark"] = f"#{next(_marks)}"
    return values["mark"]


def census(scene: Scene) -> dict[str, dict[str, Any]]:
    """Values are found by reflection, so that a new one is covered at once. Defaults are left out."""
    found: dict[Item, None] = {}
    waiting: list[Item] = []

    def encode(value: Any) -> Any:
        if isinstance(value, Item):
            if value not in found and value.alive:
                found[value] = None
                waiting.append(value)
            return mark_of(value) if value.alive else None
        if isinstance(value, Mesh):
            return [len(value.faces), *value.box]
        if hasattr(value, "_asdict"):
            return value._asdict()
        if isinstance(value, list | tuple):
            return [encode(part) for part in value if getattr(part, "alive", True)]
        return value

    def values_of(owner: object) -> dict[str, Any]:
        return {
            key: encode(value)
            for key, value in vars(owner).items()
            if is_saved(key)
            and key not in ("props", "mark", "family")
            and value != getattr(type(owner), key, ...)
        }

    objects = {"scene": values_of(scene)}
    for item in waiting:
        values = objects[mark_of(item)] = values_of(item.props) | values_of(item)
        if isinstance(item, Node) and item.props.mesh:
            values["box"] = item.box()
    fields = {key: value for key, value in vars(Props).items() if not callable(value)}
    defaults = {key: encode(value) for key, value in fields.items() if not key.startswith("_")}
    return objects | {"defaults": defaults | {"visible": True}}
