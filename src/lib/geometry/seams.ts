import { Box2, Triangle, Vector3 } from "three";
import { measureStation, type Station, section } from "./seam-section.ts";
import type { Solid } from "./solid.ts";

/** Finds where two panels meet, and follows each such stretch from end to end. */

/** Millimetres between two cuts. */
const STEP = 5;
/** Starting points are sought this far apart, and up to twice as far back from a panel's edge. */
const CELL = 10;
/** A cut while following a seam holds both feet of the gauge. The first one must also find a thick part's outside. */
const CUT_RADIUS = 25;
const FIRST_CUT_RADIUS = 150;
/** The cosine of the sharpest turn within one step. Past it a corner begins, and with it another stretch. */
const MIN_STRAIGHTNESS = 0.8;

/** Where a panel's corner rounds off, the gap opens by more than `flare` mm a step, for up to so many steps. */
const RUN_OUT = { flare: 0.5, steps: 8 };

type Pair = readonly [Solid, Solid];

function cellOf({ x, y, z }: Vector3, size: number): string {
  return `${Math.floor(x / size)} ${Math.floor(y / size)} ${Math.floor(z / size)}`;
}

/** Rough stations, from points on the first part's surface that have the second part beside them. */
function* startingPoints([first, second]: Pair, maxGap: number): Generator<Station> {
  const reach = maxGap + 2 * CELL;
  const nearest = (point: Vector3, within: number) => {
    const hit = second.tree.closestPointToPoint(point, undefined, 0, within);
    return hit && hit.distance <= within ? hit : undefined;
  };
  const waiting: Triangle[] = [];
  const [centre, size] = [new Vector3(), new Vector3()];
  first.tree.shapecast({
    intersectsBounds: (box) => second.isNear(box.getCenter(centre), reach + box.getSize(size).length() / 2),
    intersectsTriangle: ({ a, b, c }) => void waiting.push(new Triangle(a.clone(), b.clone(), c.clone())),
  });
  const seen = new Set<string>();
  for (let triangle = waiting.pop(); triangle; triangle = waiting.pop()) {
    const middle = triangle.getMidpoint(new Vector3());
    const corners = [triangle.a, triangle.b, triangle.c];
    const edges = corners.map(
      (_, at) => [...corners.slice(at), ...corners.slice(0, at)] as [Vector3, Vector3, Vector3],
    );
    const [a, b, c] = edges.reduce((one, other) =>
      other[0].distanceTo(other[1]) > one[0].distanceTo(one[1]) ? other : one,
    );
    if (a.distanceTo(b) > 2 * CELL) {
      const half = a.clone().lerp(b, 0.5);
      if (second.isNear(middle, reach + a.distanceTo(b)))
        waiting.push(new Triangle(a, half, c), new Triangle(half, b, c));
      continue;
    }
    const outward = triangle.getNormal(new Vector3());
    const key = `${cellOf(middle, CELL)} ${cellOf(outward.clone().addScalar(0.5), 1)}`;
    const hit = seen.size < seen.add(key).size ? nearest(middle, reach) : undefined;
    const across = hit?.point.clone().sub(middle).projectOnPlane(outward);
    // A flange looks at the other part; only the surface has it to one side.
    if (!hit || !across || outward.lengthSq() === 0 || across.length() <= hit.distance / 2) continue;
    const gap = across.length();
    yield { point: middle.addScaledVector(across, 0.5), across: across.normalize(), outward, gap, flush: 0 };
  }
}

/** What the cut holds of each part beside the gap, in the cut's own coordinates. */
function wallsAt(parts: Pair, station: Station): Box2[] {
  const limit = Math.abs(station.gap) / 2 + STEP;
  return parts.map((part) => {
    const ends = section(part, station, FIRST_CUT_RADIUS).flat();
    return new Box2().setFromPoints(ends.filter(({ x }) => Math.abs(x) <= limit));
  });
}

/** A mesh's normals may point either way, so outward is away from the model's middle, or else up an axis. */
function facingOut(parts: Pair, station: Station, modelCentre: Vector3): Station {
  const { min, max } = wallsAt(parts, station).reduce((all, wall) => all.union(wall));
  const { point, outward } = station;
  const offset = point.clone().sub(modelCentre).dot(outward) + (min.y <= max.y ? (min.y + max.y) / 2 : 0);
  const main = outward.toArray().reduce((most, each) => (Math.abs(each) > Math.abs(most) ? each : most));
  const isOutward = (Math.abs(offset) > STEP ? offset : main) > 0;
  return isOutward ? station : { ...station, outward: outward.clone().negate() };
}

function alongOf({ across, outward }: Station): Vector3 {
  return across.clone().cross(outward);
}

/** The station at a point, with its cut square to the direction `along`. */
function turned(station: Station, along: Vector3, point = station.point): Station {
  const outward = station.outward.clone().projectOnPlane(along).normalize();
  const across = outward.clone().cross(along).normalize();
  return { ...station, point, outward, across: across.dot(station.across) < 0 ? across.negate() : across };
}

function withoutRunOuts(stretch: Station[]): Station[] {
  const runOut = (stations: Station[]) => {
    const steps = stations.findIndex(
      ({ gap }, at) => gap - (stations[at + 1]?.gap ?? -Infinity) <= RUN_OUT.flare,
    );
    return steps >= 0 && steps <= RUN_OUT.steps ? steps : 0;
  };
  return stretch.slice(runOut(stretch), stretch.length - runOut(stretch.toReversed()));
}

class SeamFinder {
  /** Measured points by cell, so that no stretch is followed twice. */
  private readonly visited = new Map<string, Vector3[]>();

  constructor(
    private readonly parts: Pair,
    private readonly maxGap: number,
  ) {}

  private measure(rough: Station, radius = CUT_RADIUS + this.maxGap): Station | undefined {
    return measureStation(this.parts, rough, this.maxGap, radius);
  }

  private visit(point: Vector3): void {
    const cell = cellOf(point, this.cellSize);
    this.visited.set(cell, [...(this.visited.get(cell) ?? []), point]);
  }

  private get cellSize(): number {
    return 2 * (this.maxGap + CELL);
  }

  private wasNear(point: Vector3, distance: number): boolean {
    const corner = new Vector3();
    return [0, 1, 2, 3, 4, 5, 6, 7].some((bits) => {
      corner
        .set(bits & 1, (bits >> 1) & 1, bits >> 2)
        .subScalar(0.5)
        .multiplyScalar(2 * distance)
        .add(point);
      return this.visited
        .get(cellOf(corner, this.cellSize))
        ?.some((other) => other.distanceTo(point) < distance);
    });
  }

  /** The stations after `start`, until the seam ends, turns a corner or comes back to what is measured. */
  private follow(start: Station, direction: Vector3): Station[] {
    const stations: Station[] = [];
    for (let [last, along] = [start, direction]; ; ) {
      const next = this.measure(turned(last, along, last.point.clone().addScaledVector(along, STEP)));
      const heading = next?.point.clone().sub(last.point).normalize();
      if (!next || !heading || heading.dot(along) < MIN_STRAIGHTNESS || this.wasNear(next.point, 0.7 * STEP))
        return stations;
      this.visit(next.point);
      stations.push(next);
      [last, along] = [next, heading];
    }
  }

  stretchFrom(rough: Station, modelCentre: Vector3): Station[] {
    if (this.wasNear(rough.point, this.maxGap / 2 + CELL + STEP)) return [];
    const start = this.measure(facingOut(this.parts, rough, modelCentre), FIRST_CUT_RADIUS);
    if (!start || this.wasNear(start.point, STEP)) return [];
    this.visit(start.point);
    const along = alongOf(start);
    const found = [
      ...this.follow(start, along.clone().negate()).reverse(),
      start,
      ...this.follow(start, along),
    ];
    // The narrow ends of two thick parts also lie side by side, but their seam runs along the wide faces.
    const thickness = Math.min(...wallsAt(this.parts, start).map(({ min, max }) => max.y - min.y));
    if (found.length < 3 || found.length * STEP < thickness) return [];
    // Only now is the seam's direction known at each station. A slanted cut would read too wide.
    return found.flatMap((station, at) => {
      const [before = station, after = station] = [found[at - 1], found[at + 1]];
      const square = turned(station, after.point.clone().sub(before.point).normalize());
      return square.across.angleTo(station.across) < 0.01 ? station : (this.measure(square) ?? []);
    });
  }
}

/** The stretches along which two parts lie at most `maxGap` apart, each with a station every few millimetres. */
export function findSeams(parts: Pair, maxGap: number, modelCentre: Vector3): Station[][] {
  const finder = new SeamFinder(parts, maxGap);
  return [...startingPoints(parts, maxGap)]
    .map((rough) => withoutRunOuts(finder.stretchFrom(rough, modelCentre)))
    .filter((stretch) => stretch.length > 0);
}
