"""The one read operation: several queries in, rows out, spread over frames."""

import math
from types import GeneratorType
from typing import Any

from . import hierarchy, tree
from .creations import CREATIONS
from .deep_paths import PathBudget
from .encoding import Encoded, encode, encode_table
from .errors import Refusal
from .fields import FIELDS, Memo
from .following import MAX_AT_ONCE, following
from .places import get_place
from .properties import PROPERTIES
from .selection import expand, look_up, select, trace
from .targets import find_by_id, type_of
from .values import Json, Sliced
from .wire import Query, ReadArgs, RecordedSlot, ValuesQuery


def node_row(node: Any, key: int, name: str, path: str | None) -> Json:
    """Without a path, the name stands in for it."""
    row = {"kind": "node", "id": key, "path": path, "name": name, "type": type_of(node)}
    return row | {"path": name, "pathless": True} if path is None else row


def within_triangles(items: list[Any], most: int, memo: Memo) -> Sliced[bool]:
    for item in items:
        most -= FIELDS["triangles"](item, memo) or 0
        if most < 0:
            return False
        yield
    return True


def read_rows(query: Query, memo: Memo) -> Sliced[Json]:
    try:
        selected = yield from select(query)
    except Refusal as refusal:
        if not query.get("optional"):
            raise
        return {"total": 0, "refusal": str(refusal)}
    kind, items, places = yield from expand(query, selected.kind, selected.items, memo)
    summary: Json = {"total": len(items)}
    if query.get("trace"):
        summary["resolved"] = yield from trace(selected)
    if len(items) > query.get("max_rows", len(items)):
        return summary
    names = query.get("fields", [])
    if "mesh" in names and not (yield from within_triangles(items, query.get("max_triangles", 0), memo)):
        names = [name for name in names if name != "mesh"]
    fields = [(name, look_up(tree.ENTRY_FIELDS if kind == "entry" else FIELDS, name)) for name in names]
    path_depth, paths = query.get("path_depth", math.inf), PathBudget()
    start = query.get("offset", 0)
    window = items[start:][: query.get("limit")]
    is_followed = query.get("follow") and len(window) <= MAX_AT_ONCE
    if query.get("kinship"):
        summary["parents"] = list((yield from hierarchy.parent_ids(window)).items())
    for index, item in enumerate(window, start):
        if kind == "entry":
            row = node_row(item.node, item.id, item.name, item.path)
        elif query.get("pathless") or (places and places[index].depth > path_depth):
            row = node_row(item, item.getObjectId(), item.getName(), None)
        else:
            row = {**paths.describe(kind, item)}
        if places:
            row["under"] = places[index].under
        for name, get in fields:
            value = get(item, memo)
            if type(value) is GeneratorType:
                value = yield from value
            if value is not None:
                row[name] = value
        if is_followed:
            following.add([row])
        yield (row,)
    return summary


def value_of(slot: RecordedSlot, item: Any) -> Any:
    if "property" in slot:
        return look_up(PROPERTIES, slot["property"]).get(item)
    return look_up(CREATIONS, slot["creation"]).get(item) if "creation" in slot else get_place(item)


def read_values(query: ValuesQuery) -> Sliced[Json]:
    """Recorded targets as they are now, each with one property's value; None for one that is gone."""
    paths, present = PathBudget(), set[int]()
    for slot in query["slots"]:
        kind, item = slot["target"]["kind"], find_by_id(slot["target"], present)
        yield (
            None if item is None else {"target": paths.describe(kind, item), "value": value_of(slot, item)},
        )
    return {"total": len(query["slots"])}


def read(queries: ReadArgs) -> Sliced[Encoded]:
    memo = Memo()
    tables = Encoded([b"{"])
    for index, (name, query) in enumerate(queries.items()):
        tables.append(f"{',' if index else ''}{encode(name)}:".encode())
        tables += yield from encode_table(read_values(query) if "slots" in query else read_rows(query, memo))
    tables.append(b"}")
    return tables
