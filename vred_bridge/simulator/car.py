"""The built-in concept car: millimetres, Z up, nose toward -X, left side at -Y."""

from typing import Any

from . import car_shapes as shapes
from .clips import new_clip
from .maths import Transform, Vec, single
from .model import Item, Lens, Mesh, Node, new_camera, new_state
from .scene import Scene

_SIDES = (("L", -1), ("R", 1))
_PAINTS = (
    ("Carmine Candy", "MetallicCarpaint", (0.62, 0.012, 0.025)),
    ("Torched Graphite", "FlipflopCarpaint", (0.075, 0.07, 0.072)),
    ("Glacier White", "UnicolorCarpaint", (0.9, 0.92, 0.94)),
    ("Lagoon Blue", "MetallicCarpaint", (0.01, 0.27, 0.6)),
)
_MATERIALS = {
    "glass": ("Glass", "Tinted Glass", (0.012, 0.022, 0.036), 0.0),
    "black": ("Plastic", "Black Plastic", (0.012, 0.012, 0.014), 0.7),
    "cabin": ("Plastic", "Black Plastic", (0.03, 0.03, 0.032), 0.6),
    "carbon": ("ReflectivePlastic", "Carbon", (0.022, 0.023, 0.027), 0.4),
    "rubber": ("Plastic", "Rubber", (0.026, 0.026, 0.028), 0.9),
    "chrome": ("Chrome", "Chrome", (0.85, 0.86, 0.9), 0.1),
    "alloy": ("BrushedMetal", "Brushed Alloy", (0.8, 0.81, 0.84), 0.3),
    "leather": ("Phong", "Tan Leather", (0.45, 0.2, 0.07), 0.6),
    "headlamp": ("Plastic", "Headlamp Lens", (0.95, 0.97, 1.0), 0.1),
    "taillamp": ("Plastic", "Taillamp Lens", (1.0, 0.06, 0.02), 0.2),
    "unused": ("Plastic", "Clay", (0.5, 0.3, 0.2), 0.9),
}

Palette = dict[str, Item]


def _part(name: str, mesh: Mesh, material: Item, **values: Any) -> Node:
    return Node("geometry", name, mesh=mesh, material=material, **values)


def _group(name: str, *children: Node, at: Vec = (0.0, 0.0, 0.0), **values: Any) -> Node:
    return Node("transform", name, transform=Transform(single(at)), **values).add(*children)


def _body(use: Palette) -> Node:
    def panel(name: str, material: str, **values: Any) -> Node:
        return _part(name, shapes.panel(name), use[material], **values)

    return _group(
        "Exterior",
        panel("Body", "paint", tags=("exterior", "painted"), metadata={"PartNumber": "CC-1000"}),
        panel("Hood", "paint", tags=("exterior", "painted"), metadata={"PartNumber": "CC-1100"}),
        panel("Roof", "paint", tags=("exterior", "painted")),
        _group("Glass", panel("Windshield", "glass"), panel("RearGlass", "glass"), tags=("glazing",)),
        panel("Intakes", "black"),
        _part("Chassis", shapes.chassis(), use["black"]),
    )


def _door(letter: str, side: int, use: Palette) -> Node:
    hinge = (-800.0, 920.0 * side, 550.0)
    closed = Transform(rotate_pivot=hinge, scale_pivot=hinge)
    door = Node(
        "transform",
        f"Door_{letter}",
        transform=closed,
        poses=(("Closed", closed), ("Open", closed._replace(rotation=(0.0, 0.0, 55.0 * side)))),
        tags=("exterior", "door"),
        metadata={"PartNumber": f"CC-120{side + 2}", "Supplier": "Closures"},
    )
    return door.add(
        _part(f"DoorPanel_{letter}", shapes.panel("Door", (side,)), use["paint"]),
        _part(f"Window_{letter}", shapes.panel("Window", (side,)), use["glass"], tags=("glazing",)),
        _part("Handle", shapes.block((300, 885, 715, 480, 925, 742), side), use["chrome"]),
        _part("Mirror", shapes.mirror(side), use["carbon"]),
    )


def _lamps(use: Palette) -> Node:
    lamps = _group("Lamps", tags=("lighting",))
    for letter, side in _SIDES:
        lamps.add(
            _part(f"Headlamp_{letter}", shapes.panel("Headlamp", (side,)), use["headlamp"]),
            _part(
                f"Taillamp_{letter}", shapes.block((2200, 130, 770, 2246, 740, 830), side), use["taillamp"]
            ),
        )
    return lamps


def _interior(use: Palette) -> Node:
    seat = _part("Seat", shapes.seat(), use["cabin"])
    seats = Node("material", "Seats", material=use["leather"]).add(
        _group("Seat_L", seat, at=(150, -370, 220)), _group("Seat_R", seat.clone(), at=(150, 370, 220))
    )
    dashboard = _part("Dashboard", shapes.block((-800, -720, 560, -480, 720, 820)), use["cabin"])
    return _group("Interior", seats, dashboard, tags=("interior",))


def _wheels(style: str, use: Palette) -> Node:
    wheel = _group(
        "",
        _part("Tire", shapes.tire(), use["rubber"]),
        _part("Rim", shapes.rim(covered=style == "Aero"), use["alloy"]),
    )
    group = _group(style, tags=("wheels",))
    for axle, x in zip("FR", shapes.AXLES, strict=True):
        for letter, side in _SIDES:
            each = wheel.clone(transformable=True) if group.children else wheel
            each.props.name = f"Wheel_{axle}{letter}"
            each.props.transform = Transform(
                single((x, (820 if axle == "F" else 855) * side, shapes.WHEEL_RADIUS)),
                (0.0, 0.0, 0.0 if side > 0 else 180.0),
            )
            group.add(each)
    return group


def _options(use: Palette) -> list[Node]:
    def pipes(name: str, *offsets: float) -> Node:
        return _part(name, shapes.pipes(offsets), use["chrome"])

    plate = _part("LicensePlate", shapes.block((2230, -260, 570, 2250, 260, 680)), use["headlamp"])
    plate.visible = False
    return [
        Node("switch", "Wheels").add(_wheels("Sport", use), _wheels("Aero", use)),
        Node("switch", "Trim").add(
            _group("Touring", _part("Badge", shapes.block((2225, -60, 780, 2244, 60, 820)), use["chrome"])),
            _group(
                "Track",
                _part("RearWing", shapes.wing(), use["carbon"]),
                _part("Splitter", shapes.splitter(), use["carbon"]),
            ),
        ),
        Node("switch", "Exhaust").add(pipes("Twin", -480, 480), pipes("Quad", -540, -410, 410, 540)),
        plate,
    ]


def _sets(group: str, target_type: str, target: str, states: dict[str, str]) -> Node:
    sets = [Node("set", name, members=(new_state(target_type, target, to),)) for name, to in states.items()]
    return Node("set_group", group).add(*sets)


def _view(kind: str, name: str, eye: Vec, at: Vec, fov: float) -> Node:
    return new_camera(kind, name, Lens(single(eye), single(at), fov=fov))


def build_car() -> Scene:
    scene = Scene()
    paints = tuple(Item(kind, name, color=single(color), roughness=0.25) for name, kind, color in _PAINTS)
    use = {"paint": Item("Switch", "Paint", members=paints)}
    for key, (kind, name, color, roughness) in _MATERIALS.items():
        use[key] = Item(kind, name, color=single(color), roughness=single([roughness])[0])
    scene.materials += [*paints, *use.values()]

    doors = [_door(letter, side, use) for letter, side in _SIDES]
    car = _group("Car", _body(use), *doors, _lamps(use), _interior(use), *_options(use))
    car.props.metadata = {"Project": "Concept GT", "Revision": 7}
    lights = _group(
        "Lights",
        Node("Directional", "KeyLight", transform=Transform(rotation=(40.0, 0.0, -35.0))),
        Node("Point", "FillLight", transform=Transform((-3000.0, 3000.0, 2000.0))),
        Node("Spot", "RimLight", transform=Transform((4000.0, 0.0, 3000.0))),
    )
    scene.root.add(car, lights, _view("camera", "StudioCamera", (-8000, 0, 1100), (0, 0, 600), 20.0))
    scene.set_root.add(
        _sets("Paint", "Material", "Paint", {name: name for name, _, _ in _PAINTS}),
        _sets("Wheels", "Scenegraph", "Wheels", {"Sport Wheels": "Sport", "Aero Wheels": "Aero"}),
        _sets("Trim", "Scenegraph", "Trim", {"Touring Trim": "Touring", "Track Trim": "Track"}),
    )
    opened = {door: dict(door.props.poses)["Open"] for door in doors}
    scene.other_root.add(new_clip("Open Doors", 1.5, opened))
    scene.finish(
        [
            _view("viewpoint", "Hero", (-5900, -5300, 1900), (-230, 0, 480), 21.0),
            _view("viewpoint", "Side Profile", (0, -11000, 850), (0, 0, 620), 16.0),
            _view("viewpoint", "Rear Detail", (6000, -3500, 1750), (900, -120, 570), 22.0),
        ]
    )
    scene.set_view(Lens((-5600.0, -6200.0, 2500.0), (-100.0, 0.0, 500.0), fov=24.0))
    return scene
