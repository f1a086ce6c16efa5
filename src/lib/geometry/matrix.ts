import { Matrix3, Matrix4, type Vector3 } from "three";
import type { Matrix } from "./types.ts";

/** The identity for a missing matrix, such as that of the root's parent. */
export function matrix(values: Matrix | undefined): Matrix4 {
  return values ? new Matrix4().fromArray(values) : new Matrix4();
}

/** How a change of a node's translation shows in the world. */
export function worldOffset(offset: Vector3, parentWorld: Matrix | undefined): Vector3 {
  return offset.clone().applyMatrix3(new Matrix3().setFromMatrix4(matrix(parentWorld)));
}
