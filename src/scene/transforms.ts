import type { Matrix4, Vector3 } from "three";
import { change, type PlannedChange } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import type { Row, Transform } from "../vred/protocol.ts";
import { movedInWorld } from "./components.ts";
import { withMatrix } from "./posing.ts";

/** The fields that moving a node needs. */
export const MOVABLE = ["transform", "world", "parent_world", "clones"] as const;
export type Movable = Row<(typeof MOVABLE)[number]>;
/** Those, and where its geometry lies. */
export const PLACED = [...MOVABLE, "shown_box"] as const;
export type Placed = Row<(typeof PLACED)[number]>;

export function transformOf(node: Row<"transform">): Transform {
  if (node.transform) return node.transform;
  throw invalid(
    `${node.path || "The root"} is a ${node.type} node, which has no transform. Move its parent or its children.`,
  );
}

/** Shifts a node by millimetres along the world's axes. */
export function moveBy(node: Movable, offset: Vector3): PlannedChange {
  if (matrix(node.parent_world).determinant() === 0) {
    throw invalid(`A parent of ${node.path} is scaled to zero, so it has no place in the world.`);
  }
  return change(node, "transform", movedInWorld(transformOf(node), node.parent_world, offset));
}

/**
 * Gives a node this world matrix under a parent whose own is `frame`. `basis` has the pivots to use.
 * The bridge takes the edit back unless the node really ends up there.
 */
export function placeAt(
  node: Movable,
  world: Matrix4,
  frame = matrix(node.parent_world),
  basis = transformOf(node),
): PlannedChange {
  if (frame.determinant() === 0 || world.determinant() === 0)
    throw invalid(`${node.path} or a parent of it is scaled to zero, so it has no place in the world.`);
  const local = frame.clone().invert().multiply(world);
  return { ...change(node, "transform", withMatrix(basis, local)), world: world.toArray() };
}
