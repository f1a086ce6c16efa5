/** The body of the studio's saloon: one smooth skin, from which its panels are cut. Nose toward -X, left at -Y. */
import { BufferGeometry, CubicInterpolant, Float32BufferAttribute, MathUtils, Vector3 } from "three";

export const AXLE = 1350;
export const END = 2200;
export const WHEEL_RADIUS = 335;
export const ARCH_RADIUS = 380;
const FLANGE = 14;

// x, half width, and the heights of sill, shoulder and belt; then the roof's half width and height.
const PROFILES = [
  [-END, 790, 250, 570, 615, 540, 635],
  [-2120, 855, 200, 640, 700, 595, 725],
  [-1900, 895, 180, 720, 790, 645, 820],
  [-1350, 915, 180, 810, 880, 685, 920],
  [-850, 910, 180, 850, 930, 715, 985],
  [-450, 905, 180, 860, 945, 640, 1195],
  [-50, 905, 180, 870, 955, 575, 1365],
  [450, 908, 180, 885, 970, 560, 1415],
  [950, 915, 180, 900, 990, 550, 1380],
  [1400, 920, 180, 915, 1010, 555, 1265],
  [1850, 895, 220, 920, 1015, 610, 1095],
  [2120, 855, 280, 915, 1000, 600, 1055],
  [END, 800, 330, 885, 945, 550, 1005],
];
const profiles = new CubicInterpolant(
  Float64Array.from(PROFILES, ([x]) => x!),
  Float64Array.from(PROFILES.flat()),
  7,
);
const sections = new Map<number, CubicInterpolant>();

/** A section is counted in bands: 0 is the right sill, 4 the belt, 8 the centre line and 16 the left sill. */
function sectionAt(x: number): CubicInterpolant {
  if (!sections.has(x)) {
    const [, width = 0, sill = 0, shoulder = 0, belt = 0, roofWidth = 0, roof = 0] = profiles.evaluate(x);
    const half = [
      [width - 55, sill],
      [width - 18, sill + 0.2 * (shoulder - sill)],
      [width, sill + 0.62 * (shoulder - sill)],
      [width - 18, shoulder],
      [width - 80, belt],
      [roofWidth + 45, roof - 30],
      [roofWidth - 20, roof - 4],
      [roofWidth / 2, roof + 24],
    ];
    const points = [...half, [0, roof + 32], ...half.map(([y, z]) => [-y!, z!]).reverse()];
    sections.set(
      x,
      new CubicInterpolant(Float64Array.from(points.keys()), Float64Array.from(points.flat()), 2),
    );
  }
  return sections.get(x)!;
}

/** `across` below 1 draws the point toward the centre line, which closes the nose and the tail. */
function skin(x: number, band: number, across = 1): Vector3 {
  const [half = 0, z = 0] = sectionAt(x).evaluate(band);
  const y = half * across;
  const sweep = 230 * MathUtils.smoothstep(Math.abs(x), 1700, 2500) * (y / 800) ** 2;
  return new Vector3(x - Math.sign(x) * sweep, y, z);
}

type Range = [number, number];
/** Gives the point for two numbers from 0 to 1. */
export type Patch = (u: number, v: number) => Vector3;

function normalAt(patch: Patch, u: number, v: number): Vector3 {
  const [before, after] = [(t: number) => Math.max(t - 0.002, 0), (t: number) => Math.min(t + 0.002, 1)];
  const along = patch(after(u), v).sub(patch(before(u), v));
  return patch(u, after(v))
    .sub(patch(u, before(v)))
    .cross(along)
    .normalize();
}

/** The skin between two stations and two bands, less a gap all round, and raised by `proud`. */
export function panel([x0, x1]: Range, [low, high]: Range, gap = 0, proud = 0): Patch {
  const inset = (x: number, band: number) =>
    gap && (gap * 0.01) / skin(x, band).distanceTo(skin(x, band + 0.01));
  const patch: Patch = (u, v) => {
    const x = MathUtils.lerp(x0 + gap, x1 - gap, u);
    return skin(x, MathUtils.lerp(low + inset(x, low), high - inset(x, high - 0.01), v));
  };
  return proud ? (u, v) => patch(u, v).addScaledVector(normalAt(patch, u, v), proud) : patch;
}

/** The skin from a wheel's opening up to a band. */
export function arch(axle: number, high: number): Patch {
  return (u, v) => {
    const x = axle - ARCH_RADIUS * Math.cos(Math.PI * u) * 0.9 - ARCH_RADIUS * (1 - 2 * u) * 0.1;
    const z = WHEEL_RADIUS + Math.sqrt(Math.max(ARCH_RADIUS ** 2 - (x - axle) ** 2, 0));
    let band = 0;
    for (let step = 2; step > 1e-5; step /= 2) if (skin(x, band + step).z < z) band += step;
    return skin(x, MathUtils.lerp(band, high, v));
  };
}

/** The face of the nose (-1) or the tail (1), over a share of its width. */
export function face(end: number, [low, high]: Range, share = 1, proud = 0): Patch {
  return (u, v) =>
    skin(end * END, MathUtils.lerp(low, high, v), end * share * (1 - 2 * u)).add(
      new Vector3(end * proud, 0, 0),
    );
}

export function tessellate(patch: Patch, columns = 12, rows = 12): BufferGeometry {
  const [positions, normals, indices]: [number[], number[], number[]] = [[], [], []];
  for (let column = 0; column <= columns; column++) {
    for (let row = 0; row <= rows; row++) {
      const [u, v, i] = [column / columns, row / rows, positions.length / 3];
      positions.push(...patch(u, v));
      normals.push(...normalAt(patch, u, v));
      if (column < columns && row < rows) indices.push(i, i + 1, i + rows + 2, i, i + rows + 2, i + rows + 1);
    }
  }
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("normal", new Float32BufferAttribute(normals, 3))
    .setIndex(indices);
}

/** The four edges of a pressed panel, turned inward. */
export function flanges(patch: Patch, columns: number, rows: number): BufferGeometry[] {
  const edge = (count: number, place: (t: number) => Range) =>
    tessellate(
      (t, depth) => patch(...place(t)).addScaledVector(normalAt(patch, ...place(t)), FLANGE * (depth - 1)),
      count,
      1,
    );
  return [
    edge(columns, (t) => [t, 0]),
    edge(rows, (t) => [1, t]),
    edge(columns, (t) => [1 - t, 1]),
    edge(rows, (t) => [0, 1 - t]),
  ];
}
