import { type Matrix4, Plane, Vector3 } from "three";
import { centerOf } from "../lib/geometry/boxes.ts";
import { boxAround, symmetryAbout } from "./mirroring.ts";
import { originOf } from "./posing.ts";

/** A plane later in line must explain this much more of the model to be chosen. */
const MIN_GAIN = 0.2;

/** Of a frame's axes, the one nearest to a direction, pointing its way. */
export function axisNearest(frame: Matrix4, direction: Vector3): Vector3 {
  const nearest = [0, 1, 2]
    .map((index) => new Vector3().setFromMatrixColumn(frame, index).normalize())
    .reduce((a, b) => (Math.abs(b.dot(direction)) > Math.abs(a.dot(direction)) ? b : a));
  return nearest.dot(direction) < 0 ? nearest.negate() : nearest;
}

/**
 * The plane about which the model is most symmetric: through the origin of one of `frames`, else through
 * the middle of the model or of its largest mesh. The model's box alone would shift with every open door.
 */
export function centrePlane(
  frames: Matrix4[],
  landmarks: Vector3[],
  normalIn: (frame: Matrix4) => Vector3,
): Plane {
  const through = (frame: Matrix4, point: Vector3) =>
    new Plane().setFromNormalAndCoplanarPoint(normalIn(frame), point);
  const middles = [landmarks, landmarks.slice(0, 8)].map((points) => centerOf(boxAround(points)));
  const scored = [
    ...frames.map((frame) => through(frame, originOf(frame))),
    ...frames.flatMap((frame) => middles.map((middle) => through(frame, middle))),
  ].map((plane) => ({ plane, symmetry: symmetryAbout(plane, landmarks) }));
  const best = Math.max(...scored.map(({ symmetry }) => symmetry));
  return scored.find(({ symmetry }) => symmetry >= best - MIN_GAIN)?.plane as Plane;
}
