"""Finds the one node that a path or a name means."""

from collections import defaultdict
from functools import cache
from typing import Any

from . import hierarchy
from .deep_paths import by_name_and_id
from .errors import Refusal
from .features import find_nodes
from .search import keep
from .targets import locate, node_at
from .values import Json, Sliced
from .vred import vrNodeService

MAX_CANDIDATES = 20


def resolve(references: list[str], pinned: Json | None, discarded_too: bool) -> Sliced[list[Any]]:
    """One node for each reference: the one pinned to it, its unique path, or a name that only it has,
    which may follow the names of its parents, as in `Door_L/Handle`, or come with its id, as in `Bolt#4711`.

    A discarded node is no longer in the model, so only its present path leads to it.
    """
    found: dict[str, Any] = {}
    bins = cache(hierarchy.discard_bins)

    def is_discarded(node: Any) -> bool:
        return any(node.hasParent(each) for each in bins())

    def in_model(reference: str, node: Any) -> Any:
        if discarded_too or not is_discarded(node) or (path := node.getUniquePath()) == reference:
            return node
        message = f"'{reference}' has been discarded. Bring it back with undo_change or move_nodes first."
        raise Refusal("NOT_FOUND", message, discarded=path)

    for reference in references:
        if pinned and reference in pinned:
            found[reference] = in_model(
                reference, locate({"kind": "node", "path": reference, **pinned[reference]})
            )
        elif (node := node_at(reference) if reference else None) is not None:
            found[reference] = node
        yield
    names = [name for name in dict.fromkeys(references) if name not in found]
    similar: dict[str, list[Any]] = defaultdict(list)
    for node in find_nodes(names, vrNodeService.getRootNode()) if names else []:
        similar[node.getName().casefold()].append(node)
        yield
    for name in names:
        if "/" in name and name.casefold() not in similar:
            similar[name.casefold()] = yield from under_parents(name.split("/"))
        similar[name.casefold()] = similar[name.casefold()] or by_name_and_id(name)
    if missing := [name for name in names if not similar[name.casefold()]]:
        raise Refusal(
            "NODE_NOT_FOUND", f"No node is called '{missing[0]}'.", missing=missing[:MAX_CANDIDATES]
        )
    for name in names:
        nodes = [node for node in similar[name.casefold()] if node.getName() == name] or similar[
            name.casefold()
        ]
        if len(nodes) > 1:
            nodes = [node for node in nodes if not is_discarded(node)] or nodes
        found[name] = in_model(name, nodes[0])
        if len(nodes) > 1:
            raise Refusal(
                "AMBIGUOUS_NAME",
                f"{len(nodes)} nodes are called '{name}'. Give the unique path of the one you mean.",
                name=name,
                total=len(nodes),
                candidates=[node.getUniquePath() for node in nodes[:MAX_CANDIDATES]],
            )
    return [found[reference] for reference in references]


def under_parents(names: list[str]) -> Sliced[list[Any]]:
    """The nodes called by the last name whose nearest ancestors have the others."""

    def fits(node: Any) -> bool:
        for name in reversed(names):
            if node is None or node.getName().casefold() != name.casefold():
                return False
            node = hierarchy.parent_of(node)
        return True

    return (yield from keep(find_nodes(names[-1:], vrNodeService.getRootNode()), fits)) if all(names) else []


def at_paths(paths: list[str]) -> Sliced[list[Any]]:
    nodes: list[Any] = []
    for path in paths:
        if path and (node := node_at(path)) is not None:
            nodes.append(node)
        yield
    return nodes
