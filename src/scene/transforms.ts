import type { Matrix4, Vector3 } from "three";
import { change, type Plan, type PlannedValue } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { centerOf, mm, mm3, union, vector } from "../lib/geometry/boxes.ts";
import { matrix, worldOffset } from "../lib/geometry/matrix.ts";
import type { Vec3 } from "../lib/geometry/types.ts";
import { first } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { Row, Transform } from "../vred/protocol.ts";
import { labelOf } from "./nodes.ts";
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
export function moveBy(node: Movable, offset: Vector3): PlannedValue<"transform"> {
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
): PlannedValue<"transform"> {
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
): PlannedValue<"transform"> {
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

export function worldPositionOf({ world }: Row<"world">): Vector3 {
  return vector(world.slice(12));
}

export async function readMovable(vred: Vred, reference: string): Promise<Movable> {
  return first(await vred.rows({ from: "nodes", refs: [reference], fields: MOVABLE }));
}

export function planTranslation(
  node: Movable,
  value: Vec3,
  relative: boolean,
  space: "local" | "world",
): Plan {
  const offset = relative ? vector(value) : vector(value).sub(worldPositionOf(node));
  const move = space === "world" ? moveBy(node, offset) : setComponent(node, "translation", value, relative);
  const translation = (transform: Transform) => vector(componentsOf(transform).translation);
  const shift = worldOffset(translation(move.after).sub(translation(transformOf(node))), node.parent_world);
  const unit = mm(matrix(node.parent_world).getMaxScaleOnAxis());
  return {
    summary: `Move ${labelOf(node)}`,
    changes: [move],
    reply: { world_offset: mm3(shift) },
    notes: unit === 1 ? [] : [`Its parents are scaled: 1 in its local translation is up to ${unit} mm.`],
  };
}
