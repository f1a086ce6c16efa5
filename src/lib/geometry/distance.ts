import { Vector3 } from "three";
import { ExtendedTriangle } from "three-mesh-bvh";

/**
 * The smallest distance between two surfaces. Boxes fit slanted panels badly, so that dense panels which run
 * side by side tie at every triangle. Here each patch of surface is bounded by a disc that lies along it.
 */

/** Millimetres by which the result may be too long: the coarse figure once that many pairs have tied. */
const SLACK = { fine: 0.002, coarse: 0.02, afterPairs: 20_000 };

class Patch {
  readonly centre: Vector3;
  readonly normal: Vector3;
  radius = 0;
  halfThickness = 0;
  private longestAxis = 0;
  private parts?: [Patch, Patch];

  /** `starts` has each triangle's offset into `corners`. */
  constructor(
    readonly corners: Float64Array,
    readonly starts: Uint32Array,
  ) {
    const at = (index: number) => corners[index] as number;
    let [x, y, z, nx, ny, nz] = [0, 0, 0, 0, 0, 0];
    for (const s of starts) {
      const ux = at(s + 3) - at(s);
      const uy = at(s + 4) - at(s + 1);
      const uz = at(s + 5) - at(s + 2);
      const vx = at(s + 6) - at(s);
      const vy = at(s + 7) - at(s + 1);
      const vz = at(s + 8) - at(s + 2);
      x += at(s) + (ux + vx) / 3;
      y += at(s + 1) + (uy + vy) / 3;
      z += at(s + 2) + (uz + vz) / 3;
      nx += uy * vz - uz * vy;
      ny += uz * vx - ux * vz;
      nz += ux * vy - uy * vx;
    }
    const centre = new Vector3(x, y, z).divideScalar(starts.length);
    const normal = (nx || ny || nz ? new Vector3(nx, ny, nz) : new Vector3(0, 0, 1)).normalize();
    this.centre = centre;
    this.normal = normal;
    let [reach, spreadX, spreadY, spreadZ] = [0, 0, 0, 0];
    for (const s of starts) {
      for (let corner = s; corner < s + 9; corner += 3) {
        const dx = at(corner) - centre.x;
        const dy = at(corner + 1) - centre.y;
        const dz = at(corner + 2) - centre.z;
        reach = Math.max(reach, dx * dx + dy * dy + dz * dz);
        this.halfThickness = Math.max(
          this.halfThickness,
          Math.abs(dx * normal.x + dy * normal.y + dz * normal.z),
        );
        spreadX += dx * dx;
        spreadY += dy * dy;
        spreadZ += dz * dz;
      }
    }
    this.radius = Math.sqrt(reach);
    this.longestAxis = spreadX > Math.max(spreadY, spreadZ) ? 0 : spreadY > spreadZ ? 1 : 2;
  }

  /** Made on first use, since most of a surface is never looked at closely. */
  get halves(): [Patch, Patch] {
    if (this.parts) return this.parts;
    const { corners, starts, longestAxis: axis } = this;
    const at = (index: number) => corners[index + axis] as number;
    const middle = 3 * this.centre.getComponent(axis);
    let lower = 0;
    for (let index = 0; index < starts.length; index++) {
      const start = starts[index] as number;
      if (at(start) + at(start + 3) + at(start + 6) >= middle) continue;
      starts[index] = starts[lower] as number;
      starts[lower++] = start;
    }
    const cut = lower % starts.length || starts.length >> 1;
    this.parts = [new Patch(corners, starts.subarray(0, cut)), new Patch(corners, starts.subarray(cut))];
    return this.parts;
  }
}

/** A part is measured against many others, and is split only once for all. */
const wholePatches = new WeakMap<Float64Array, Patch>();

function patchOf(corners: Float64Array): Patch {
  const startsOf = () => new Uint32Array(corners.length / 9).map((_, index) => 9 * index);
  const patch = wholePatches.get(corners) ?? new Patch(corners, startsOf());
  wholePatches.set(corners, patch);
  return patch;
}

const offset = new Vector3();

/** No point of one patch is nearer than this to the other. */
function lowerBound(a: Patch, b: Patch): number {
  const height = Math.abs(offset.subVectors(b.centre, a.centre).dot(a.normal));
  const cosine = Math.min(1, Math.abs(a.normal.dot(b.normal)));
  const reach = Math.min(b.radius, b.halfThickness * cosine + b.radius * Math.sqrt(1 - cosine * cosine));
  const above = Math.max(0, height - a.halfThickness - reach);
  const beside = Math.max(
    0,
    Math.sqrt(Math.max(0, offset.lengthSq() - height * height)) - a.radius - b.radius,
  );
  return Math.sqrt(above * above + beside * beside);
}

function load(triangle: ExtendedTriangle, { corners, starts }: Patch): ExtendedTriangle {
  const start = starts[0] as number;
  triangle.a.fromArray(corners, start);
  triangle.b.fromArray(corners, start + 3);
  triangle.c.fromArray(corners, start + 6);
  triangle.needsUpdate = true;
  return triangle;
}

/** The room between two triangles along a unit direction, whichever way it points. */
function roomAlong(way: Vector3, one: ExtendedTriangle, other: ExtendedTriangle): number {
  const low = ({ a, b, c }: ExtendedTriangle) => Math.min(a.dot(way), b.dot(way), c.dot(way));
  const high = ({ a, b, c }: ExtendedTriangle) => Math.max(a.dot(way), b.dot(way), c.dot(way));
  return Math.max(low(other) - high(one), low(one) - high(other));
}

/** Each surface is nine numbers a triangle. */
export function surfaceDistance(first: Float64Array, second: Float64Array): number {
  const [one, other] = [new ExtendedTriangle(), new ExtendedTriangle()];
  let best = Infinity;
  let pairs = 0;
  const mayImprove = (bound: number) => bound < best - (pairs > SLACK.afterPairs ? SLACK.coarse : SLACK.fine);

  function search(a: Patch, b: Patch): void {
    if (a.starts.length === 1 && b.starts.length === 1) {
      load(one, a);
      load(other, b);
      if (!mayImprove(roomAlong(a.normal, one, other))) return;
      if (!mayImprove(roomAlong(offset.subVectors(b.centre, a.centre).normalize(), one, other))) return;
      pairs++;
      best = Math.min(best, one.distanceToTriangle(other));
      return;
    }
    const splitsFirst = b.starts.length === 1 || (a.starts.length > 1 && a.radius > b.radius);
    const whole = splitsFirst ? b : a;
    const halves = (splitsFirst ? a : b).halves;
    const nearer = Number(
      halves[1].centre.distanceToSquared(whole.centre) < halves[0].centre.distanceToSquared(whole.centre),
    );
    for (let turn = 0; turn < 2; turn++) {
      const half = halves[turn ^ nearer] as Patch;
      if (mayImprove(lowerBound(whole, half)) && mayImprove(lowerBound(half, whole))) search(whole, half);
    }
  }

  if (first.length > 0 && second.length > 0) search(patchOf(first), patchOf(second));
  return best;
}
