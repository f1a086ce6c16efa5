/** The saloon as CAD delivers it: shells of surfaces in the car's own coordinates, so every pivot is at the origin. */
import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  LatheGeometry,
  SphereGeometry,
  TorusGeometry,
  Vector2,
} from "three";
import type { Extras } from "../description.ts";
import {
  ARCH_RADIUS,
  AXLE,
  arch,
  END,
  face,
  flanges,
  type Patch,
  panel,
  tessellate,
  WHEEL_RADIUS,
} from "./skin.ts";

export interface Part {
  name: string;
  extras?: Extras;
  children?: Part[];
  geometry?: BufferGeometry;
  material?: string;
}
type Surfaces = Record<string, BufferGeometry[]>;
type Side = "L" | "R";

const GAP = 4;
const SIDES: Side[] = ["L", "R"];
const [COWL, B_PILLAR, C_PILLAR, DECK, LAMP] = [-850, 250, AXLE - ARCH_RADIUS - 40, 1850, 1960];
const OUTER = AXLE + ARCH_RADIUS;

const group = (name: string, children: Part[], extras?: Extras): Part => ({ name, children, extras });
const options = (name: string, children: Part[]) => group(name, children, { type: "switch" });
const block = (size: number[], [x = 0, y = 0, z = 0]: number[]) =>
  new BoxGeometry(...size).translate(x, y, z);

/** Parts are modelled on the right. Mirroring turns their triangles inside out, so those are turned back. */
function onSide(side: Side, geometry: BufferGeometry): BufferGeometry {
  if (side === "L") geometry.scale(1, -1, 1).index!.array.reverse();
  return geometry;
}

const onBothSides = (make: () => BufferGeometry) => SIDES.map((side) => onSide(side, make()));

function shell(name: string, partNumber: string, surfaces: Surfaces, side: Side = "R"): Part {
  const children = Object.entries(surfaces).flatMap(([material, geometries]) =>
    geometries.map((geometry) => ({ name: "Surface", material, geometry: onSide(side, geometry) })),
  );
  return {
    name,
    children,
    material: children[0]!.material,
    extras: { type: "shell", metadata: { PartNumber: partNumber } },
  };
}

/** Left parts have odd numbers, and right ones even. */
function part(number: number, name: string, surfaces: Surfaces, side?: Side): Part {
  const partNumber = `K7-${number + Number(side === "R")}`;
  return shell(`${partNumber}_${name}`, partNumber, surfaces, side);
}

function bolt(size: string, radius: number, [x = 0, y = 0, z = 0]: number[], side: Side): Part {
  return shell(
    `BOLT_${size}`,
    `N-${size}`,
    { Stahl_verzinkt: [new CylinderGeometry(radius, radius, 14, 6).translate(x, y, z)] },
    side,
  );
}

const pressed = (patch: Patch) => ({
  Lack: [tessellate(patch, 20, 18)],
  Kunststoff_schwarz: flanges(patch, 20, 18),
});

function door(number: number, place: "F" | "R", side: Side, [front, rear]: [number, number]): Part {
  const corner = place + side;
  // One door sits badly, so that a check of gaps has something to find.
  const [gap, proud] = corner === "RR" ? [GAP + 1.5, 1.2] : [GAP, 0];
  const hinges = [430, 720];
  const mirror = () => new SphereGeometry(1, 16, 10).scale(50, 100, 58).translate(-560, 950, 1010);
  return group(
    `DOOR_ASM_${corner}`,
    [
      part(number, `DOOR_OTR_${corner}`, pressed(panel([front, rear], [0.6, 4], gap, proud)), side),
      part(
        number + 10,
        `DOOR_TRIM_${corner}`,
        { Leder: [tessellate(panel([front, rear], [0.7, 3.7], 12, -35))] },
        side,
      ),
      part(
        number + 20,
        `DOOR_GLASS_${corner}`,
        {
          Glas_gruen: [tessellate(panel([front + 30, rear - 30], [4.06, 5]))],
          Chrom: [tessellate(panel([front + GAP, rear - GAP], [4, 4.06]), 12, 1)],
          Kunststoff_schwarz: [front + GAP, rear - 30].map((x) =>
            tessellate(panel([x, x + 30 - GAP], [4.06, 5]), 1),
          ),
        },
        side,
      ),
      part(
        number + 30,
        `HANDLE_${corner}`,
        { Chrom: [new SphereGeometry(1, 16, 8).scale(95, 16, 15).translate(rear - 190, 906, 820)] },
        side,
      ),
      part(
        number + 40,
        `HINGE_${corner}`,
        { Stahl_verzinkt: hinges.map((z) => block([70, 24, 50], [front + 50, 845, z])) },
        side,
      ),
      ...hinges.map((z) => bolt("M8x25", 7, [front + 60, 826, z], side)),
      ...(place === "F"
        ? [
            part(
              857501,
              `MIRROR_${side}H`,
              { Lack: [mirror()], Kunststoff_schwarz: [block([50, 110, 22], [-570, 860, 965])] },
              side,
            ),
          ]
        : []),
    ],
    { tags: ["closure"] },
  );
}

function bodySide(side: Side): Part[] {
  const sheet = (...pieces: Parameters<typeof panel>[]) => pieces.map((piece) => tessellate(panel(...piece)));
  const inner = AXLE - ARCH_RADIUS;
  return [
    part(
      821101,
      `FENDER_${side}H`,
      {
        Lack: [
          tessellate(arch(-AXLE, 5), 24),
          ...sheet(
            [
              [-LAMP, -OUTER],
              [3, 5],
            ],
            [
              [-inner, COWL],
              [0, 5],
            ],
          ),
        ],
      },
      side,
    ),
    part(
      809601,
      `BODYSIDE_OTR_${side}H`,
      {
        Lack: [
          tessellate(arch(AXLE, 4), 24),
          tessellate(panel([COWL, DECK], [5, 6]), 40, 3),
          ...sheet(
            [
              [C_PILLAR, inner],
              [0, 4],
            ],
            [
              [1400, OUTER],
              [4, 5],
            ],
            [
              [OUTER, LAMP],
              [3, 5],
            ],
          ),
        ],
        Kunststoff_schwarz: sheet([
          [COWL, C_PILLAR],
          [0, 0.6],
        ]),
      },
      side,
    ),
    part(
      845041,
      `QTR_GLASS_${side}H`,
      {
        Glas_gruen: sheet([
          [C_PILLAR, 1400],
          [4.06, 5],
        ]),
        Chrom: sheet([
          [C_PILLAR, 1400],
          [4, 4.06],
        ]),
      },
      side,
    ),
    part(
      941005,
      `HEADLAMP_${side}H`,
      {
        Lichtscheibe_klar: sheet([
          [-END, -LAMP],
          [3.5, 4.8],
        ]),
        Kunststoff_schwarz: sheet(
          [
            [-END, -LAMP],
            [3, 3.5],
          ],
          [
            [-END, -LAMP],
            [4.8, 5],
          ],
        ),
      },
      side,
    ),
    part(
      945095,
      `TAILLAMP_${side}H`,
      {
        Lichtscheibe_rot: sheet([
          [LAMP, END],
          [3, 4.2],
        ]),
        Lack: sheet([
          [LAMP, END],
          [4.2, 5],
        ]),
      },
      side,
    ),
  ];
}

function bumper(number: number, name: string, end: number): Part {
  return part(number, name, {
    Lack: [
      tessellate(face(end, [0, 8]), 16, 16),
      ...onBothSides(() => tessellate(panel(end < 0 ? [-END, -OUTER] : [OUTER, END], [0, 3]))),
    ],
    Kunststoff_schwarz: [tessellate(face(end, [0.1, end < 0 ? 1.5 : 0.9], 0.82, 3), 16, 2)],
    [end < 0 ? "Kunststoff_Gitter" : "Lichtscheibe_rot"]: [
      tessellate(face(end, end < 0 ? [2.1, 3.5] : [3, 3.6], end < 0 ? 0.66 : 1, 3), 16, 2),
    ],
  });
}

function wheels(number: number, name: string, spokes: number, width: number, material: string): Part {
  const turned = (profile: number[][]) =>
    new LatheGeometry(
      profile.map((point) => new Vector2(...point)),
      40,
    );
  const wheel = (place: "F" | "R", side: Side) => {
    const [x, y, corner] = [place === "F" ? -AXLE : AXLE, 790, place + side];
    const placed = (geometry: BufferGeometry) => geometry.translate(x, y, WHEEL_RADIUS);
    const turns = (count: number) => Array.from({ length: count }, (_, i) => (2 * Math.PI * i) / count);
    const tyre = turned([
      [240, -110],
      [315, -115],
      [WHEEL_RADIUS, -85],
      [WHEEL_RADIUS, 80],
      [322, 108],
      [285, 118],
      [250, 108],
    ]);
    return group(`WHEEL_ASM_${corner}`, [
      part(601301, `TYRE_${corner}`, { Gummi: [placed(tyre)] }, side),
      part(
        number,
        `RIM_${corner}`,
        {
          [material]: [
            turned([
              [254, 104],
              [248, 114],
              [238, 110],
              [230, 70],
            ]),
            turned([
              [78, 70],
              [72, 102],
              [30, 104],
              [26, 110],
              [0, 111],
            ]),
            ...turns(spokes).map((angle) => block([width, 22, 175], [0, 92, 152]).rotateY(angle)),
          ].map(placed),
          Kunststoff_schwarz: [
            placed(
              turned([
                [240, 40],
                [0, 40],
              ]),
            ),
          ],
        },
        side,
      ),
      ...turns(5).map((angle) =>
        bolt("M14x27", 9, [x + 52 * Math.sin(angle), y + 104, WHEEL_RADIUS + 52 * Math.cos(angle)], side),
      ),
    ]);
  };
  return group(
    name,
    SIDES.flatMap((side) => [wheel("F", side), wheel("R", side)]),
  );
}

function interior(): Part {
  const seat = (x: number, y: number, width: number) => [
    block([500, width, 150], [x, y, 400]),
    block([130, width, 620], [0, 0, 310])
      .rotateY(0.3)
      .translate(x + 250, y, 420),
    new SphereGeometry(1, 12, 8).scale(60, 120, 90).translate(x + 450, y, 1100),
  ];
  return group("INTERIOR", [
    ...SIDES.map((side) => part(881105, `SEAT_F${side}`, { Leder: seat(-20, 370, 500) }, side)),
    part(885305, "SEAT_BENCH", { Leder: [-300, 300].flatMap((y) => seat(640, y, 590)) }),
    part(857003, "IP_CARRIER", { Kunststoff_schwarz: [block([330, 1500, 330], [-690, 0, 760])] }),
    part(419091, "STRG_WHEEL", {
      Kunststoff_schwarz: [new TorusGeometry(165, 17, 8, 28).rotateY(2).translate(-430, -370, 850)],
    }),
  ]);
}

export function saloon(): Part {
  const liner = (x: number) =>
    new CylinderGeometry(ARCH_RADIUS + 8, ARCH_RADIUS + 8, 1720, 24, 1, true, -1.95, 3.9).translate(
      x,
      0,
      WHEEL_RADIUS,
    );
  const floor = [
    block([1900, 1660, 120], [0, 0, 250]),
    block([1170, 1300, 460], [-1435, 0, 490]),
    block([1050, 1300, 600], [1500, 0, 590]),
    ...[-AXLE, AXLE].map(liner),
  ];
  const wing = () => tessellate(panel([2060, END - 10], [6.1, 9.9], 0, 22));
  const body = group("BIW", [
    ...SIDES.flatMap(bodySide),
    part(817111, "ROOF_OTR", { Lack: [tessellate(panel([-50, 1150], [6, 10]))] }),
    part(845011, "WINDSHIELD", { Glas_gruen: [tessellate(panel([COWL, -50], [6, 10]))] }),
    part(845051, "BACKLITE", { Glas_gruen: [tessellate(panel([1150, DECK], [6, 10]))] }),
    part(801011, "UNDERBODY", { Kunststoff_schwarz: floor }),
    bumper(807217, "FASCIA_FRONT", -1),
    bumper(807417, "FASCIA_REAR", 1),
  ]);
  const closures = group("CLOSURES", [
    ...SIDES.flatMap((side) => [
      door(831051, "F", side, [COWL, B_PILLAR + GAP / 2]),
      door(833051, "R", side, [B_PILLAR - GAP / 2, C_PILLAR]),
    ]),
    group(
      "HOOD_ASM",
      [
        part(823031, "HOOD_OTR", pressed(panel([-END, COWL], [5, 11], GAP))),
        ...SIDES.map((side) => bolt("M8x25", 7, [COWL - 70, 640, 930], side)),
      ],
      { tags: ["closure"] },
    ),
    group(
      "DECKLID_ASM",
      [
        part(827025, "DECKLID_OTR", pressed(panel([DECK, END], [5, 11], GAP))),
        options("SW_Spoiler", [
          group("SPL_00", []),
          group("SPL_01", [part(827933, "SPOILER", { Kunststoff_Gitter: [wing()] })]),
        ]),
      ],
      { tags: ["closure"] },
    ),
  ]);
  const rims = options("SW_Wheels", [
    wheels(601025, "WHL_19_A", 5, 52, "Alu_poliert"),
    wheels(601027, "WHL_19_B", 15, 15, "Alu_anthrazit"),
  ]);
  return group("K7_MY27_ASM", [body, closures, interior(), rims], {
    metadata: { Project: "K7", Revision: "C" },
  });
}
