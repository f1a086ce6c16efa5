import { Box3, Line3, Matrix4, Plane, Triangle, Vector3 } from "three";
import { AXES, boxDistance, centerOf, mm } from "./boxes.ts";
import type { Solid } from "./solid.ts";

/** How two solids lie to each other. `inside` is the first within the second, and `contains` the reverse. */
export const RELATIONS = ["apart", "contact", "overlap", "inside", "contains"] as const;
export type Relation = (typeof RELATIONS)[number];

/** Millimetres. Surfaces this close touch, whichever side of each other they are on. */
const TOUCH = 0.02;
/** Millimetres within which parts count as aligned, or as mirror images. */
const MATCH = 0.1;
const PROBES = 200;

/** An even sample of the triangles that reach into a region, and one of each shape however small. */
function probes(solid: Solid, region: Box3): Triangle[] {
  const [triangle, box] = [new Triangle(), new Box3()];
  const reaches = (number: number) => {
    const { a, b, c } = solid.triangle(number, triangle);
    return box.setFromPoints([a, b, c]).intersectsBox(region);
  };
  const near = Array.from({ length: solid.triangles }, (_, number) => number).filter(reaches);
  const step = Math.ceil(near.length / PROBES);
  const numbers = new Set([
    ...near.filter((_, index) => index % step === 0),
    ...solid.starts.filter(reaches),
  ]);
  return [...numbers].map((number) => solid.triangle(number));
}

/** Whether one surface passes through the other, and does not merely lie against it. */
function crosses(a: Solid, b: Solid): boolean {
  const [plane, cut] = [new Plane(), new Line3()];
  const straddles = (triangle: Triangle, other: Triangle) => {
    other.getPlane(plane);
    const heights = [triangle.a, triangle.b, triangle.c].map((corner) => plane.distanceToPoint(corner));
    return Math.min(...heights) < -TOUCH && Math.max(...heights) > TOUCH;
  };
  return a.tree.bvhcast(b.tree, new Matrix4(), {
    intersectsTriangles: (one, other) =>
      straddles(one, other) &&
      straddles(other, one) &&
      one.intersectsTriangle(other, cut) &&
      cut.distance() > TOUCH,
  });
}

/** How much of a solid's surface is sunk in another, when the surfaces do not cross. */
function sunk(solid: Solid, other: Solid): "none" | "some" | "all" {
  const region = other.box.clone().expandByScalar(TOUCH);
  const isSunk = (triangle: Triangle) => {
    const middle = triangle.getMidpoint(new Vector3());
    if (!other.isNear(middle, TOUCH)) return other.encloses(middle);
    // Faces that lie on each other share a volume only if both solids are on the same side of them.
    const normal = triangle.getNormal(new Vector3());
    return [-2 * TOUCH, 2 * TOUCH]
      .map((depth) => middle.clone().addScaledVector(normal, depth))
      .some((point) => !other.isNear(point, TOUCH) && other.encloses(point) && solid.encloses(point));
  };
  const tested = probes(solid, region).filter((triangle) => triangle.getArea() > 0);
  if (!tested.some(isSunk)) return "none";
  return region.containsBox(solid.box) && tested.every(isSunk) ? "all" : "some";
}

/** The gap is 0 for all that are not apart. */
export function relate(a: Solid, b: Solid): { gap: number; relation: Relation } {
  if (boxDistance(a.box, b.box) <= TOUCH) {
    if (crosses(a, b)) return { gap: 0, relation: "overlap" };
    const [first, second] = [sunk(a, b), sunk(b, a)];
    if (first === "all" && second !== "all") return { gap: 0, relation: "inside" };
    if (second === "all" && first !== "all") return { gap: 0, relation: "contains" };
    if (first !== "none" || second !== "none") return { gap: 0, relation: "overlap" };
  }
  const distance = a.distanceTo(b);
  return distance <= TOUCH ? { gap: 0, relation: "contact" } : { gap: mm(distance), relation: "apart" };
}

/** Such as `x` where two boxes span the same range, or `z_min` where only their bottoms are level. */
export function alignment(a: Box3, b: Box3): string[] {
  const marks = { min: [a.min, b.min], center: [centerOf(a), centerOf(b)], max: [a.max, b.max] } as const;
  return AXES.flatMap((axis) => {
    const level = Object.entries(marks).filter(([, [p, q]]) => Math.abs(p[axis] - q[axis]) <= MATCH);
    return level.length === 3 ? [axis] : level.map(([mark]) => `${axis}_${mark}`);
  });
}

/** The plane across a world axis, such as `y=0`, in which each solid is the other's mirror image. */
export function mirrorPlane(a: Solid, b: Solid): string | undefined {
  const level = alignment(a.box, b.box);
  const [axis, ...others] = AXES.filter((each) => !level.includes(each));
  if (!axis || others.length > 0) return undefined;
  const twice = a.box.min[axis] + b.box.max[axis];
  if (Math.abs(a.box.max[axis] + b.box.min[axis] - twice) > MATCH) return undefined;
  const reflectsOnto = (from: Solid, onto: Solid) =>
    probes(from, from.box)
      .flatMap((triangle) => [triangle.a, triangle.b, triangle.c])
      .every((point) => {
        point[axis] = twice - point[axis];
        return onto.isNear(point, MATCH);
      });
  return reflectsOnto(a, b) && reflectsOnto(b, a) ? `${axis}=${mm(twice / 2)}` : undefined;
}
