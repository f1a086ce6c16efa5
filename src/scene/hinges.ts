import { MathUtils, Matrix4, type Vector3 } from "three";
import type { Plan } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { centerOf, mm, mm3, union, vector } from "../lib/geometry/boxes.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import type { Vec3 } from "../lib/geometry/types.ts";
import type { Vred } from "../vred/client.ts";
import type { Transform } from "../vred/protocol.ts";
import { targetOf } from "../vred/target.ts";
import { carriersAmong, type Nodes, readFamily, topmost } from "./hierarchy.ts";
import { labelOf, labelsOf } from "./nodes.ts";
import { aboutPivot } from "./posing.ts";
import { poseShifts, reportBreakage } from "./set-breakage.ts";
import { type Movable, type Placed, placeAt, transformOf } from "./transforms.ts";

export interface Turn {
  point: Vec3;
  axis: Vec3;
  degrees: number;
  keep_pivot?: boolean;
}

function turnMatrix({ point, axis, degrees }: Turn): Matrix4 {
  if (vector(axis).length() === 0) throw invalid("axis has no length. Give a direction, such as [0, 0, 1].");
  const turn = new Matrix4().makeRotationAxis(vector(axis).normalize(), degrees * MathUtils.DEG2RAD);
  return aboutPivot(turn, point);
}

/** The node's transform with both pivots at a point in the world. `placeAt` makes up for the shift. */
function withPivot(node: Movable, point: Vector3): Transform {
  const present = transformOf(node);
  if ("matrix" in present) return present;
  const local = point.clone().applyMatrix4(matrix(node.world).invert());
  // The bridge leaves out a component that is at rest.
  const pivot = local.length() < 1e-6 ? undefined : local.toArray();
  const shifts = { rotate_pivot_translation: undefined, scale_pivot_translation: undefined };
  return { ...present, ...shifts, rotate_pivot: pivot, scale_pivot: pivot };
}

export async function planTurn(vred: Vred, nodes: Nodes, turn: Turn): Promise<Plan> {
  const turning = turnMatrix(turn);
  const branches = await readFamily(vred, nodes);
  const parts = topmost(branches);
  if (parts.some(({ parent }) => parent === undefined)) throw invalid("The scene's root cannot be turned.");
  const carriersOf = carriersAmong(parts, branches);
  const empty = parts.find((part) => carriersOf(part).length === 0);
  if (empty) throw invalid(`${labelOf(empty)} has no transform, and holds nothing that has one.`);
  const carriers = parts.flatMap(carriersOf);
  const boxes = await vred.rows({ from: "nodes", targets: parts.map(targetOf), fields: ["shown_box"] });
  const box = union(boxes.map(({ shown_box }) => shown_box));
  const pivoted = turn.keep_pivot ? carriers : [];
  const pivotless = pivoted.filter((node) => "matrix" in transformOf(node));
  const { warnings, reply } = reportBreakage(branches.sets, [poseShifts(pivoted, "its old pivot")]);
  return {
    summary: `Turn ${labelsOf(parts)} by ${turn.degrees} degrees`,
    changes: carriers.map((node) => {
      const basis = turn.keep_pivot ? withPivot(node, vector(turn.point)) : undefined;
      return placeAt(node, turning.clone().multiply(matrix(node.world)), undefined, basis);
    }),
    skipped:
      pivotless.length > 0 ? [`${labelsOf(pivotless)} is a matrix node, which cannot keep a pivot.`] : [],
    warnings,
    reply: {
      ...reply,
      center_offset: box.isEmpty() ? undefined : mm3(centerOf(box).applyMatrix4(turning).sub(centerOf(box))),
    },
  };
}

/** The world point that the node turns about. A matrix node has none. */
export function worldPivotOf(node: Pick<Placed, "transform" | "parent_world">): Vector3 | undefined {
  const { transform } = node;
  if (!transform || "matrix" in transform) return undefined;
  return [transform.rotate_pivot, transform.rotate_pivot_translation]
    .reduce((sum, part) => sum.add(vector(part ?? [0, 0, 0])), vector(transform.translation))
    .applyMatrix4(matrix(node.parent_world));
}

/** CAD data has every pivot at the origin, where no hinge is. */
export function farPivotWarning(node: Placed): string[] {
  const pivot = worldPivotOf(node);
  if (!node.shown_box || !pivot) return [];
  const box = union([node.shown_box]);
  const distance = box.distanceToPoint(pivot);
  if (distance <= box.min.distanceTo(box.max) / 4) return [];
  return [
    `The pivot of ${labelOf(node)} lies ${mm(distance)} mm outside it. To turn it on a hinge, use rotate_nodes.`,
  ];
}
