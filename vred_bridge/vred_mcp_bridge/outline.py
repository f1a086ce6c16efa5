"""The ids and children of all nodes from one call to VRED, in place of two calls for each node.

The reference describes that list only loosely, so a branch is taken from it only if VRED confirms its size.
"""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from .features import descendants
from .values import Sliced
from .vred import vrNodeService, vrScenegraphService

# A smaller branch takes as few calls node by node. A larger one is fetched in parts, to spare the frame.
MIN_BRANCH, MAX_BRANCH = 4, 2000
# For less than this share of the scene, listing all of it takes longer than it saves.
MIN_SHARE = 0.25


class Outline:
    def __init__(self) -> None:
        self.numbers: list[int] = []
        self.families: dict[int, list[int]] = {}
        self.sizes: dict[int, int] = {}
        self.fetched: dict[int, Any] = {}

    def read(self, root: Any) -> Sliced[None]:
        """Learns nothing from a list that is not: id, parent's id, index and child count, parents first."""
        part, whole = (
            vrScenegraphService.getNodeInfo([node]).getNodes() for node in (root, vrNodeService.getRootNode())
        )
        self.numbers = numbers = vrScenegraphService.getTreeInfo() if part >= MIN_SHARE * whole else []
        families: dict[int, list[int]] = {}
        sizes: dict[int, int] = {}
        met: dict[int, dict[int, int]] = defaultdict(dict)
        for at in range(len(numbers) - 4, -1, -4):
            key, parent, index, count = numbers[at : at + 4]
            met[parent][index], sizes[key] = key, 1
            if count or key in met:
                children = met.pop(key, {})
                if len(children) != count or children.keys() != set(range(count)):
                    return
                families[key] = [children[place] for place in range(count)]
                sizes[key] += sum(map(sizes.__getitem__, families[key]))
            if at % 400 == 0:
                yield
        if len(met) == 1:
            self.families, self.sizes = families, sizes

    def is_outdated(self) -> bool:
        """Whether a node has come, gone or moved since the list was read."""
        return bool(self.numbers) and self.numbers != vrScenegraphService.getTreeInfo()

    def children(self, node: Any, key: int) -> tuple[list[Any], list[int] | None]:
        """With their ids, if those are known."""
        ids = self.families.get(key, [])
        if key not in self.fetched and MIN_BRANCH <= self.sizes.get(key, 0) <= MAX_BRANCH + len(ids):
            self.fetch(node, key)
        return (
            ([self.fetched[each] for each in ids], ids) if key in self.fetched else (node.getChildren(), None)
        )

    def fetch(self, top: Any, key: int) -> None:
        ids = [key]
        for each in ids:
            ids += self.families.get(each, ())
            # If this attempt fails, no part of the branch gets another.
            self.sizes.pop(each, None)
        # What VRED does for the id of a node that has just been deleted is not documented.
        with suppress(Exception):
            nodes = vrNodeService.getNodesFromIds(ids)
            is_whole = len(descendants(top, surfaces=True)) == len(ids)
            if is_whole and nodes[-1].getObjectId() == ids[-1] and all(node is not None for node in nodes):
                self.fetched.update(dict(zip(ids, nodes, strict=True)))
