import { Plane, Vector2, Vector3 } from "three";
import type { Solid } from "./solid.ts";

/** Gap and flush in one cut across a seam, as a gauge held against the two panels reads them. */

/** A place on a seam. `across` leads from the first part to the second. */
export interface Station {
  point: Vector3;
  across: Vector3;
  outward: Vector3;
  gap: number;
  /** Positive where the second part stands proud of the first. */
  flush: number;
}

/** In the cut, x runs across the seam and y outward. */
type Segment = [Vector2, Vector2];

/** Where the gauge touches a panel, in mm from its edge: clear of the edge's radius, or closer on a narrow strip. */
const FEET = [
  [8, 20],
  [4, 8],
  [1, 3],
] as const;
/** A flange counts towards the gap down to this depth below the surface. */
const FLANGE_DEPTH = 8;
/** Panels that overlap by more, or that meet at a steeper slope, have no seam there. */
const MAX_OVERLAP = 10;
const MAX_SLOPE = 1;
const REFINEMENTS = 6;

/** The lines in which the plane through `across` and `outward` cuts a solid, within `radius` of the point. */
export function section(solid: Solid, { point, across, outward }: Station, radius: number): Segment[] {
  const plane = new Plane().setFromNormalAndCoplanarPoint(across.clone().cross(outward), point);
  const crossing = new Vector3();
  const segments: Segment[] = [];
  solid.tree.shapecast({
    intersectsBounds: (box) => box.intersectsPlane(plane) && box.distanceToPoint(point) <= radius,
    intersectsTriangle({ a, b, c }) {
      let start: Vector2 | undefined;
      for (const [from, to] of [
        [a, b],
        [b, c],
        [c, a],
      ] as const) {
        const [before, after] = [plane.distanceToPoint(from), plane.distanceToPoint(to)];
        if (before > 0 === after > 0) continue;
        crossing.lerpVectors(from, to, before / (before - after)).sub(point);
        const end = new Vector2(crossing.dot(across), crossing.dot(outward));
        if (start) segments.push([start, end]);
        start = end;
      }
    },
  });
  return segments;
}

/** The outermost surface at x. */
function heightAt(segments: Segment[], x: number): number {
  let height = -Infinity;
  for (const [a, b] of segments) {
    if (a.x < x !== b.x < x) height = Math.max(height, a.y + ((x - a.x) / (b.x - a.x)) * (b.y - a.y));
  }
  return height;
}

/** The part of a segment along which a linear measure lies between two values. */
function clip([a, b]: Segment, measure: (point: Vector2) => number, min: number, max: number): Segment[] {
  const [from, to] = [measure(a), measure(b)];
  if (Math.max(from, to) < min || Math.min(from, to) > max) return [];
  const at = (value: number) => (Math.min(max, Math.max(min, value)) - from) / (to - from);
  return from === to ? [[a, b]] : [[a.clone().lerp(b, at(from)), a.clone().lerp(b, at(to))]];
}

/** A panel's surface as a line, and where it ends. `side` is -1 for the first part, which lies at lower x. */
function panel(segments: Segment[], side: number, expectedEdge: number, maxGap: number) {
  const touched = FEET.map((feet) =>
    feet.map((foot) => expectedEdge + side * foot).map((x) => new Vector2(x, heightAt(segments, x))),
  );
  const [near, far] = touched.find((feet) => feet.every(({ y }) => y > -Infinity)) ?? [];
  if (!near || !far) return undefined;
  const slope = (far.y - near.y) / (far.x - near.x);
  const surface = (x: number) => near.y + slope * (x - near.x);
  const towardsGap = (point: Vector2) => side * (near.x - point.x);
  const reach = segments
    .flatMap((segment) => clip(segment, towardsGap, 0, 2 * maxGap))
    .flatMap((segment) => clip(segment, ({ x, y }) => y - surface(x), -FLANGE_DEPTH, FLANGE_DEPTH))
    .reduce((most, [a, b]) => Math.max(most, towardsGap(a), towardsGap(b)), 0);
  return { slope, surface, edge: near.x - side * reach };
}

/** Settles a rough station onto the seam, within its own plane. Undefined if no seam is there. */
export function measureStation(
  parts: readonly [Solid, Solid],
  rough: Station,
  maxGap: number,
  radius: number,
): Station | undefined {
  const cuts = parts.map((part) => section(part, rough, radius));
  const station = { ...rough, point: rough.point.clone() };
  for (let round = 0; round < REFINEMENTS; round++) {
    const first = panel(cuts[0] ?? [], -1, -station.gap / 2, maxGap);
    const second = panel(cuts[1] ?? [], 1, station.gap / 2, maxGap);
    if (!first || !second || Math.abs(first.slope - second.slope) > MAX_SLOPE) return undefined;
    const x = (first.edge + second.edge) / 2;
    const middle = new Vector2(x, (first.surface(x) + second.surface(x)) / 2);
    const tilt = (Math.atan(first.slope) + Math.atan(second.slope)) / 2;
    const { across, outward } = station;
    const axis = across.clone().cross(outward);
    station.point.addScaledVector(across, middle.x).addScaledVector(outward, middle.y);
    station.across = across.clone().applyAxisAngle(axis, tilt);
    station.outward = outward.clone().applyAxisAngle(axis, tilt);
    const gap = second.edge - first.edge;
    const isSettled = Math.abs(tilt) < 1e-3 && Math.abs(x) + Math.abs(gap - station.gap) < 0.2;
    station.gap = gap;
    station.flush = second.surface(x) - first.surface(x);
    if (isSettled) break;
    for (const point of cuts.flat(2)) point.rotateAround(middle, -tilt).sub(middle);
  }
  const { gap, flush } = station;
  return gap >= -MAX_OVERLAP && gap <= maxGap && Math.abs(flush) <= maxGap ? station : undefined;
}
