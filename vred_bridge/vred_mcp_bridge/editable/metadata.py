"""A node's own tags and metadata entries. Those of a shared set belong to other objects too."""

from typing import Any

from ..values import Json
from ..vred import vrMetadataService
from .rows import Property


def own_sets(node: Any) -> list[Any]:
    if not vrMetadataService.hasMetadata(node):
        return []
    data = vrMetadataService.getMetadata(node)
    # getObjectSet() creates the set when it is missing.
    return [data.getObjectSet()] if data.hasObjectEntries() else []


def describe_entry(entry: Any) -> Json:
    key, value = entry.getKey(), entry.getValue()
    if not isinstance(value, (str, int, float)):
        return {"key": key, "value": None if value is None else str(value), "stored_as": "other"}
    is_whole_float = isinstance(value, float) and value.is_integer()
    return {"key": key, "value": value} | ({"stored_as": "float"} if is_whole_float else {})


def entries_of(metadata_set: Any) -> list[Json]:
    return [describe_entry(entry) for entry in metadata_set.getEntries().data() if not entry.isTag()]


def all_entries(node: Any) -> list[Json]:
    shared = vrMetadataService.getMetadata(node).getSets() if vrMetadataService.hasMetadata(node) else []
    return [
        {"key": entry["key"], "value": entry["value"], "set": each.getName()}
        for each in [*own_sets(node), *shared]
        for entry in entries_of(each)
    ]


def get_entries(node: Any) -> list[Json]:
    return [entry for each in own_sets(node) for entry in entries_of(each)]


def by_key(entries: list[Json]) -> Json:
    # To Python, True equals 1.
    return {entry["key"]: (entry["value"], isinstance(entry["value"], bool)) for entry in entries}


def set_entries(node: Any, entries: list[Json]) -> None:
    present, wanted = by_key(get_entries(node)), by_key(entries)
    own = vrMetadataService.getMetadata(node).getObjectSet()
    for entry in entries:
        if present.get(key := entry["key"]) != wanted[key]:
            own.setValue(key, float(entry["value"]) if entry.get("stored_as") == "float" else entry["value"])
    for key in present.keys() - wanted.keys():
        own.getEntries().removeKey(key)


def get_tags(node: Any) -> list[str]:
    return [entry.getKey() for each in own_sets(node) for entry in each.getEntries().data() if entry.isTag()]


def set_tags(node: Any, tags: list[str]) -> None:
    """From the first difference on they are written anew, so that undo brings back their order too."""
    present = get_tags(node)
    pairs = enumerate(zip(present, tags, strict=False))
    kept = next((index for index, (a, b) in pairs if a != b), min(len(present), len(tags)))
    if present[kept:]:
        vrMetadataService.removeTags([node], present[kept:])
    if tags[kept:]:
        vrMetadataService.addTags([node], tags[kept:])


PROPERTIES = {
    "own_tags": Property(
        "node",
        get_tags,
        set_tags,
        lambda scratch: [(scratch.node("tagged"), [scratch.name("tag")])],
        lambda a, b: sorted(a) == sorted(b),
        "tags",
    ),
    "own_entries": Property(
        "node",
        get_entries,
        set_entries,
        lambda scratch: [
            (scratch.node("described"), [{"key": "part", "value": "A1"}, {"key": "n", "value": 2}])
        ],
        lambda a, b: by_key(a) == by_key(b),
        "metadata",
    ),
}
