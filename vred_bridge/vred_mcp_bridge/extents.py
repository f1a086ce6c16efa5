"""True sizes. VRED's box of a turned part is the box of its turned box, which is too large."""

from typing import Any

from . import hierarchy
from .boxes import Box, own_box, shown_box
from .values import Json, Sliced

# For one read. Past it, VRED's own boxes stand in, and the result is marked as an estimate.
MAX_TRIANGLES = 50_000


def keeps_axes(matrix: list[float]) -> bool:
    rows = [sorted(abs(matrix[4 * column + row]) for column in range(3)) for row in range(3)]
    return all(second <= 1e-6 * largest for _, second, largest in rows)


def box_of_vertices(positions: list[float], matrix: list[float]) -> Box:
    vertices = list(zip(positions[::3], positions[1::3], positions[2::3], strict=True))
    rows = [matrix[row::4] for row in range(3)]
    places = [[a * x + b * y + c * z + shift for x, y, z in vertices] for a, b, c, shift in rows]
    return [*map(min, places), *map(max, places)]


class Extents:
    def __init__(self) -> None:
        self.triangles_left = MAX_TRIANGLES
        self.measured: dict[int, Json] = {}
        self.branches: dict[int, tuple[Box, list[Box]]] = {}

    def of_geometry(self, geometry: Any) -> Json | None:
        box = own_box(geometry)
        return self.tightened(geometry, box) if box else None

    def tightened(self, geometry: Any, box: Box) -> Json:
        key = geometry.getObjectId()
        if key not in self.measured:
            matrix = list(geometry.getWorldTransform().data())
            is_shell = geometry.isShell()
            triangles = 0 if is_shell else hierarchy.triangles(geometry, False)
            exact = keeps_axes(matrix) and (is_shell or triangles > 0)
            if not exact and 0 < triangles <= self.triangles_left:
                self.triangles_left -= triangles
                box, exact = box_of_vertices(geometry.getPositions(), matrix), True
            self.measured[key] = {"box": box, "exact": exact}
        return self.measured[key]

    def of_branch(self, root: Any) -> Sliced[Json | None]:
        """The box of the shown geometry. It is exact unless an estimate gives one of its sides."""
        estimates: list[Box] = []

        def tighten(geometry: Any, box: Box) -> Box:
            extent = self.tightened(geometry, box)
            if not extent["exact"]:
                estimates.append(extent["box"])
            return extent["box"]

        def recall(node: Any) -> Box | None:
            box, its_estimates = self.branches.get(node.getObjectId(), (None, []))
            estimates.extend(its_estimates)
            return box

        total = yield from shown_box([root], tighten, recall if self.branches else None)
        if total is None:
            return None
        self.branches[root.getObjectId()] = total, estimates
        return {"box": total, "exact": all(box[i] != total[i] for box in estimates for i in range(6))}
