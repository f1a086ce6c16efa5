import type { Matrix4, Vector3 } from "three";
import { change, type PlannedChange } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { centerOf, mm3, union, vector } from "../lib/geometry/boxes.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import type { Vec3 } from "../lib/geometry/types.ts";
import type { Row, Transform } from "../vred/protocol.ts";
import {
  type Component,
  componentsOf,
  localMatrix,
  movedInWorld,
  withComponent,
  withMatrix,
} from "./posing.ts";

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

export function setComponent(
  node: Movable,
  component: Component,
  value: Vec3,
  relative: boolean,
): PlannedChange {
  const now = vector(componentsOf(transformOf(node))[component]);
  const combined = component === "scale" ? now.multiply(vector(value)) : now.add(vector(value));
  return change(
    node,
    "transform",
    withComponent(transformOf(node), component, relative ? combined.toArray() : value),
  );
}

/** Where a turn takes the part's middle, in the world. Angles alone do not say if a door opens in or out. */
export function swingOf(node: Placed, after: Transform): Vec3 | undefined {
  const placed = (transform: Transform) => matrix(node.parent_world).multiply(localMatrix(transform));
  const now = placed(transformOf(node));
  if (!node.shown_box || now.determinant() === 0) return undefined;
  const center = centerOf(union([node.shown_box]));
  return mm3(center.clone().applyMatrix4(placed(after).multiply(now.invert())).sub(center));
}
