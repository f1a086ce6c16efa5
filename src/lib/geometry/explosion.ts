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

/**
 * For an assembly on one side of the model, such as a door, where half of the pieces would vanish in the
 * body. The innermost piece then stays, and the others move outward, the last of them by `distance`.
 */
export function awayFrom(model: Box3, assembly: Box3, offsets: Vector3[], axis: Axis, distance: number) {
  const middle = centerOf(model)[axis];
  const side = assembly.min[axis] > middle ? 1 : assembly.max[axis] < middle ? -1 : 0;
  if (side === 0) return offsets;
  const outward = offsets.map((offset) => side * offset[axis]);
  const [least, most] = [Math.min(...outward), Math.max(...outward)];
  return outward.map((each) =>
    along(axis, side * distance * (most > least ? (each - least) / (most - least) : 1)),
  );
}
