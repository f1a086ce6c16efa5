import type { Box3, Vector3 } from "three";
import { AXES, type Axis, along, centerOf, sizeOf } from "./boxes.ts";

/** Below this share of the assembly's size, a piece counts as lying at its centre. */
const CENTRED = 1e-3;

/**
 * How far each piece moves: away from the assembly's centre, in proportion to how far out it lies, so
 * that pieces in a row part from each other too. The outermost one moves by `distance`.
 */
export function explosion(pieces: Box3[], assembly: Box3, distance: number, axis?: Axis): Vector3[] {
  const [center, size] = [centerOf(assembly), sizeOf(assembly)];
  const arms = pieces
    .map((piece) => centerOf(piece).sub(center))
    .map((arm) => (axis ? along(axis, arm[axis]) : arm));
  const longest = arms.reduce((most, arm) => Math.max(most, arm.length()), 0);
  if (longest > CENTRED * size.length()) return arms.map((arm) => arm.multiplyScalar(distance / longest));

  // Pieces with one centre, such as a tyre and its rim, are lined up along the assembly's thinnest side.
  const line = axis ?? AXES.reduce((a, b) => (size[b] < size[a] ? b : a));
  const last = pieces.length - 1;
  return pieces.map((_, index) => along(line, last === 0 ? distance : distance * ((2 * index) / last - 1)));
}
