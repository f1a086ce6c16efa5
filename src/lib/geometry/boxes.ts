import { Box3, Vector3 } from "three";
import type { Box, Vec3 } from "./types.ts";

export function vector(values: readonly number[]): Vector3 {
  return new Vector3().fromArray(values);
}

/** The box around all that are given; empty if none is. */
export function union(boxes: (Box | Box3 | undefined)[]): Box3 {
  const total = new Box3();
  for (const box of boxes) if (box) total.union(box instanceof Box3 ? box : new Box3().setFromArray(box));
  return total;
}

export function centerOf(box: Box3): Vector3 {
  return box.getCenter(new Vector3());
}

export function sizeOf(box: Box3): Vector3 {
  return box.getSize(new Vector3());
}

export function cornersOf({ min, max }: Box3): Vector3[] {
  return [min.x, max.x].flatMap((x) =>
    [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z))),
  );
}

export function boxDistance(a: Box3, b: Box3): number {
  const x = Math.max(0, a.min.x - b.max.x, b.min.x - a.max.x);
  const y = Math.max(0, a.min.y - b.max.y, b.min.y - a.max.y);
  const z = Math.max(0, a.min.z - b.max.z, b.min.z - a.max.z);
  return Math.sqrt(x * x + y * y + z * z);
}

/** A length for a reply, to a hundredth of a millimetre. */
export function mm(length: number): number {
  return Math.round(length * 100) / 100 + 0;
}

export function mm3({ x, y, z }: Vector3): Vec3 {
  return [mm(x), mm(y), mm(z)];
}

export function describeBox(box: Box3): { size?: Vec3; center?: Vec3 } {
  return box.isEmpty() ? {} : { size: mm3(sizeOf(box)), center: mm3(centerOf(box)) };
}

export const AXES = ["x", "y", "z"] as const;
export type Axis = (typeof AXES)[number];

export function along(axis: Axis, length = 1): Vector3 {
  return new Vector3().setComponent(AXES.indexOf(axis), length);
}

export function longestAxis(direction: Vector3): Axis {
  return AXES.reduce((a, b) => (Math.abs(direction[b]) > Math.abs(direction[a]) ? b : a));
}

/** What VRED's 32-bit floats may blur of a place in this box, in millimetres. */
export function toleranceIn({ min, max }: Box3): number {
  return 0.01 + 4e-6 * Math.max(min.length(), max.length());
}
