"""A span buffer: depth is compared once a run of pixels, which is fast enough in plain Python."""

import struct
import zlib
from bisect import bisect_right
from math import ceil

from .maths import Vec

# Nearness per pixel across, per pixel down and at the origin; then the colour.
Surface = tuple[float, float, float, bytes]

_MARK = (
    " ### ### #   # #  # #     ##  ### #### ### ",
    "#     #  ## ## #  # #    #  #  #  #    #  #",
    " ##   #  # # # #  # #    ####  #  ###  #  #",
    "   #  #  #   # #  # #    #  #  #  #    #  #",
    "###  ### #   #  ##  #### #  #  #  #### ### ",
)


class Canvas:
    def __init__(self, width: int, backdrop: list[bytes]) -> None:
        self._width = width
        self._edges = [[0, width] for _ in backdrop]
        self._surfaces: list[list[Surface]] = [[(0.0, 0.0, -1e30, color)] for color in backdrop]

    def fill(self, outline: list[tuple[float, float]], nearness: Vec, color: bytes) -> None:
        """Draw a convex polygon wherever it is nearer than what is there."""
        width, height = self._width, len(self._edges)
        rows = [min(max(ceil(y - 0.5), 0), height) for _, y in outline]
        top, bottom = min(rows), max(rows)
        if top == bottom:
            return
        falling, rising = [0] * (bottom - top), [0] * (bottom - top)
        for i, (x1, y1) in enumerate(outline):
            first, last = rows[i - 1], rows[i]
            if first != last:
                x0, y0 = outline[i - 1]
                slope = (x1 - x0) / (y1 - y0)
                start = x0 + (0.5 - y0) * slope - 0.5
                side, first, last = (falling, first, last) if first < last else (rising, last, first)
                side[first - top : last - top] = [ceil(start + slope * y) for y in range(first, last)]

        across, down, base = nearness
        base += (across + down) / 2
        surface = (across, down, base, color)
        for y, left, right in zip(range(top, bottom), falling, rising, strict=True):
            if left > right:
                left, right = right, left
            if left < 0:
                left = 0
            if right > width:
                right = width
            edges, surfaces = self._edges[y], self._surfaces[y]
            i = bisect_right(edges, left) - 1
            while left < right:
                old, old_end = surfaces[i], edges[i + 1]
                end = right if right < old_end else old_end
                slope = across - old[0]
                lead = slope * left + (down - old[1]) * y + base - old[2]
                last_lead = lead + slope * (end - 1 - left)
                if lead > 0 or last_lead > 0:
                    start, stop = left, end
                    if lead <= 0:
                        start = min(left + int(-lead / slope) + 1, end - 1)
                    elif last_lead <= 0:
                        stop = min(left + int(-lead / slope) + 1, end)
                    if start > edges[i]:
                        i += 1
                        edges.insert(i, start)
                        surfaces.insert(i, surface)
                    else:
                        surfaces[i] = surface
                    if stop < old_end:
                        i += 1
                        edges.insert(i, stop)
                        surfaces.insert(i, old)
                left = end
                i += 1

    def mark(self) -> None:
        """Write SIMULATED in the lower left corner."""
        size = max(1, len(self._edges) // 170)
        top = len(self._edges) - 9 * size

        def block(x: int, y: int, wide: int, high: int, nearness: float, color: bytes) -> None:
            corners = [(x, y), (x + wide, y), (x + wide, y + high), (x, y + high)]
            self.fill([(a * size, top + b * size) for a, b in corners], (0, 0, nearness), color)

        block(2, 0, len(_MARK[0]) + 2, 7, 1e20, b"\x30\x34\x3a")
        for y, line in enumerate(_MARK):
            for x, pixel in enumerate(line):
                if pixel == "#":
                    block(3 + x, 1 + y, 1, 1, 1e21, b"\xe8\xe8\xe8")

    def png(self) -> bytes:
        pixels: list[bytes] = []
        for edges, surfaces in zip(self._edges, self._surfaces, strict=True):
            pixels.append(b"\0")
            pixels += [each[3] * (b - a) for each, a, b in zip(surfaces, edges, edges[1:], strict=False)]
        chunks = (
            b"IHDR" + struct.pack(">IIBBBBB", self._width, len(self._edges), 8, 2, 0, 0, 0),
            b"IDAT" + zlib.compress(b"".join(pixels), 1),
            b"IEND",
        )
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
            for chunk in chunks
        )
