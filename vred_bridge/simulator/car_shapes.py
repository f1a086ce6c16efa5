"""The meshes of the built-in car. The body is one lofted skin, cut into panels."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

from .maths import Box, Vec, single
from .model import Mesh

AXLES = (-1380, 1370)
WHEEL_RADIUS = 350
_ARCH_RADIUS = 400
_SEGMENTS = 20

# x, half width, and the heights of sill, shoulder and belt; then the roof's half width and height.
_PROFILES = (
    (-2260, 560, 190, 430, 470, 330, 485),
    (-2130, 800, 150, 520, 580, 450, 585),
    (-1960, 885, 140, 615, 680, 500, 660),
    (-1780, 930, 140, 700, 765, 540, 720),
    (-1380, 960, 140, 805, 865, 560, 805),
    (-980, 945, 140, 800, 875, 610, 865),
    (-800, 930, 140, 790, 875, 660, 890),
    (-100, 905, 140, 775, 875, 545, 1195),
    (260, 915, 140, 790, 890, 550, 1230),
    (620, 945, 140, 815, 915, 535, 1215),
    (970, 985, 140, 850, 945, 505, 1160),
    (1370, 1000, 140, 870, 965, 485, 1075),
    (1770, 975, 180, 865, 955, 520, 980),
    (2080, 910, 270, 855, 945, 520, 955),
    (2230, 810, 340, 850, 965, 480, 985),
)

# The first rule that holds names a face's panel: bands count from the sill to the centre line.
_PANELS = (
    ("Door", (1, 2, 3), -800, 620),
    ("Window", (4,), -800, 620),
    ("RearGlass", (4,), 620, 970),
    ("RearGlass", (6, 7), 970, 1770),
    ("Windshield", (6, 7), -800, -100),
    ("Roof", (5, 6, 7), -100, 970),
    ("Headlamp", (4,), -2130, -1960),
    ("Headlamp", (3,), -2130, -1780),
    ("Hood", (5, 6, 7), -2130, -800),
    ("Intakes", (1,), -2260, -2130),
    ("Intakes", (2,), 620, 800),
    ("Intakes", (0,), -980, 970),
    ("Intakes", (0,), 1770, 2230),
)

Polygon = Sequence[Vec]


def _mesh(polygons: Iterable[Polygon], solid: bool = True) -> Mesh:
    indices: dict[Vec, int] = {}
    faces = [[indices.setdefault(single(point), len(indices)) for point in each] for each in polygons]
    return Mesh(list(indices), faces, solid)


def _on_side(polygons: Iterable[Polygon], side: int) -> list[Polygon]:
    return [[(x, y * side, z) for x, y, z in polygon][::side] for polygon in polygons]


def _skin(rings: Sequence[Polygon]) -> list[Polygon]:
    return [(a[i - 1], a[i], b[i], b[i - 1]) for a, b in pairwise(rings) for i in range(len(a))]


def _prism(outline: Sequence[tuple[float, float]], y0: float, y1: float) -> list[Polygon]:
    """Extrude along Y a convex (x, z) outline that runs clockwise, with x right and z up."""
    near, far = ([(x, y, z) for x, z in outline] for y in (y0, y1))
    return [*_skin([near, far]), near[::-1], far]


def _block(box: Box) -> list[Polygon]:
    x0, y0, z0, x1, y1, z1 = box
    return _prism([(x0, z0), (x0, z1), (x1, z1), (x1, z0)], y0, y1)


def _section(x: float) -> list[Vec]:
    a, b = next(pair for pair in pairwise(_PROFILES) if x <= pair[1][0])
    share = (x - a[0]) / (b[0] - a[0])
    _, width, sill, shoulder, belt, roof_width, roof = (
        p + (q - p) * share for p, q in zip(a, b, strict=True)
    )
    reach = min(abs(x - axle) for axle in AXLES)
    arch = WHEEL_RADIUS + math.sqrt(_ARCH_RADIUS**2 - reach**2) if reach < _ARCH_RADIUS else 0
    waist = sill + (shoulder - sill) * 0.56
    outline = (
        (width - (10 if arch else 35), max(sill, arch)),
        (width - (8 if arch else 30), max(sill + 75, arch + 4)),
        (width, max(waist, arch + 12)),
        (width - 28, shoulder),
        (width * 0.83, belt),
        (roof_width + 45, roof - 22),
        (roof_width, roof),
        (roof_width * 0.45, roof + 24),
        (0, roof + 30),
    )
    return [(x, y, z) for y, z in outline]


@cache
def _panels() -> dict[str, list[Polygon]]:
    arches = {axle + reach * way for axle in AXLES for reach in (150, 285, 365, 399) for way in (-1, 1)}
    sections = [_section(x) for x in sorted({profile[0] for profile in _PROFILES} | arches | {800})]
    panels: dict[str, list[Polygon]] = {}
    for a, b in pairwise(sections):
        for band in range(len(a) - 1):
            rules = (name for name, bands, x0, x1 in _PANELS if band in bands and x0 <= a[0][0] < x1)
            panels.setdefault(next(rules, "Body"), []).append((a[band], a[band + 1], b[band + 1], b[band]))
    for section, way, dark in ((sections[0], -1, (0, 1)), (sections[-1], 1, (0, 2))):
        for band, ((x, y0, z0), (_, y1, z1)) in enumerate(pairwise(section)):
            face = [(x, 0, z0), (x, y0, z0), (x, y1, z1), (x, 0, z1)][::way]
            panels["Intakes" if band in dark else "Body"].append(face)
    return panels


def panel(name: str, sides: Sequence[int] = (-1, 1)) -> Mesh:
    faces = [face for side in sides for face in _on_side(_panels()[name], side)]
    return _mesh(faces, solid=False)


def block(box: Box, side: int = 1) -> Mesh:
    return _mesh(_on_side(_block(box), side))


def chassis() -> Mesh:
    front = _prism([(-2100, 150), (-2100, 480), (-1500, 740), (-800, 780), (-800, 150)], -660, 660)
    rear = _prism([(700, 150), (700, 880), (2200, 820), (2200, 340), (1770, 170)], -690, 690)
    walls = [_block((x - 12, -880, 145, x + 12, 880, 770)) for x in (-965, 955)]
    return _mesh([*front, *rear, *walls[0], *walls[1], *_block((-960, -880, 140, 950, 880, 215))])


def mirror(side: int) -> Mesh:
    housing = _prism([(-590, 925), (-560, 975), (-490, 990), (-490, 900), (-560, 900)], 880, 1050)
    return _mesh(_on_side([*housing, *_block((-560, 780, 865, -510, 920, 905))], side))


def seat() -> Mesh:
    cushion = _prism([(-380, 0), (-400, 170), (160, 120), (160, 0)], -240, 240)
    return _mesh([*cushion, *_prism([(90, 100), (310, 800), (410, 790), (260, 60)], -220, 220)])


def wing() -> Mesh:
    blade = _prism([(1880, 1185), (1980, 1215), (2230, 1240), (2030, 1175)], -860, 860)
    post = _prism([(1900, 940), (1990, 1185), (2100, 1195), (2040, 940)], 430, 455)
    plate = _prism([(1860, 1140), (1900, 1240), (2250, 1285), (2230, 1160)], 860, 878)
    return _mesh([*blade, *post, *plate, *_on_side([*post, *plate], -1)])


def splitter() -> Mesh:
    half = [(-1800, 965), (-2170, 870), (-2320, 590)]
    outline = [*half, *((x, -y) for x, y in reversed(half))]
    low, high = ([(x, y, z) for x, y in outline] for z in (115, 142))
    return _mesh([*_skin([low, high]), low[::-1], high])


def pipes(offsets: Iterable[float]) -> Mesh:
    faces: list[Polygon] = []
    for y in offsets:
        turns = [math.tau * i / 8 for i in range(8)]
        a, b = ([(x, y + 52 * math.cos(t), 385 + 40 * math.sin(t)) for t in turns] for x in (2150, 2260))
        faces += [*_skin([a, b]), b]
    return _mesh(faces)


def _spot(radius: float, y: float, step: float) -> Vec:
    angle = math.tau * step / _SEGMENTS
    return (radius * math.sin(angle), y, radius * math.cos(angle))


def _ring(radius: float, y: float) -> list[Vec]:
    return [_spot(radius, y, step) for step in range(_SEGMENTS)]


def tire() -> Mesh:
    profile = ((WHEEL_RADIUS, -130), (WHEEL_RADIUS, 95), (325, 130), (272, 130))
    rings = [_ring(radius, y) for radius, y in profile]
    return _mesh([*_skin(rings), rings[0][::-1], _ring(275, 100)])


def rim(covered: bool) -> Mesh:
    faces = [*_skin([_ring(272, 131), _ring(250, 122)]), _ring(62, 137)]
    for step in range(0, _SEGMENTS, 4 if covered else 2):
        if covered:
            edge = [_spot(255, 122, step + offset) for offset in (0, 1, 2, 3.4)]
            faces.append([_spot(50, 136, step), *edge, _spot(50, 136, step + 4)])
        else:
            lean = 0.3 if step % 4 else -0.3
            tip = [_spot(256, 122, step - lean + offset) for offset in (-0.17, 0.17)]
            faces.append([_spot(50, 134, step - 1), *tip, _spot(50, 134, step + 1)])
    return _mesh(faces)
