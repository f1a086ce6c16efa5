import type { Box3 } from "three";
import { type Axis, centerOf } from "./boxes.ts";

export type Edge = "min" | "center" | "max";

/** Brings the part's `edge` to the target's `to`, and a gap further in the direction of `sign`. */
export interface Alignment {
  axis: Axis;
  edge: Edge;
  to: Edge;
  sign: 1 | -1;
}

function at(box: Box3, edge: Edge, axis: Axis): number {
  return (edge === "center" ? centerOf(box) : box[edge])[axis];
}

/** Seats a part on the target's upper or lower side along an axis. */
export function seated(axis: Axis, isUpper: boolean): Alignment {
  return isUpper ? { axis, edge: "min", to: "max", sign: 1 } : { axis, edge: "max", to: "min", sign: -1 };
}

export function gapOf(part: Box3, target: Box3, { axis, edge, to, sign }: Alignment): number {
  return sign * (at(part, edge, axis) - at(target, to, axis));
}

/** Of the target's sides along these axes, the one that the part is clearest of, or least sunk into. */
export function facingSide(part: Box3, target: Box3, axes: readonly Axis[]): Alignment {
  return axes
    .flatMap((axis) => [seated(axis, true), seated(axis, false)])
    .reduce((a, b) => (gapOf(part, target, b) > gapOf(part, target, a) ? b : a));
}
