"""Tiny snapshots of the active camera's view, which tell what VRED's reference does not."""

import tempfile
from pathlib import Path

from .capture import snapshot, write_viewport
from .vred import qt

SIZE = (64, 48)

Levels = list[int]


def thumbnail() -> Levels:
    """The red, green and blue of each pixel."""
    with tempfile.TemporaryDirectory(prefix="vred-mcp-", ignore_cleanup_errors=True) as folder:
        image = qt.QImage(str(write_viewport(Path(folder), lambda path: snapshot(path, *SIZE))))
    pixels = [image.pixel(x, y) for y in range(image.height()) for x in range(image.width())]
    return [pixel >> shift & 255 for pixel in pixels for shift in (16, 8, 0)]


def distance(a: Levels, b: Levels) -> int:
    return sum(abs(one - other) for one, other in zip(a, b, strict=True))


def resembles(image: Levels, this: Levels, not_that: Levels) -> bool | None:
    """None unless the image is far closer to one of the two, so that noise decides nothing."""
    near, far = distance(image, this), distance(image, not_that)
    return near < far if max(near, far) > 3 * min(near, far) else None
