import { Euler, MathUtils, Matrix3, Matrix4, Quaternion, Vector3 } from "three";
import { vector } from "../lib/geometry/boxes.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import type { Matrix, Vec3 } from "../lib/geometry/types.ts";
import type { Transform } from "../vred/protocol.ts";

export type Component = "translation" | "rotation" | "scale";

// VRED's XYZ turns about X first; three.js names that order ZYX.
const XYZ = "ZYX";

/** A matrix node has no components of its own, so they are derived. */
export function componentsOf(transform: Transform): Record<Component, Vec3> {
  if (!("matrix" in transform)) return transform;
  const [translation, turn, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix(transform.matrix).decompose(translation, turn, scale);
  const angles = new Vector3().setFromEuler(new Euler().setFromQuaternion(turn, XYZ));
  const rotation = angles.multiplyScalar(MathUtils.RAD2DEG).toArray();
  return { translation: translation.toArray(), rotation, scale: scale.toArray() };
}

export function withComponent(transform: Transform, component: Component, value: Vec3): Transform {
  if (!("matrix" in transform)) return { ...transform, [component]: value };
  if (component === "translation")
    return {
      matrix: matrix(transform.matrix)
        .setPosition(...value)
        .toArray(),
    };
  const components = componentsOf(transform);
  components[component] = value;
  const { translation, rotation, scale } = components;
  const angles = new Euler().setFromVector3(vector(rotation).multiplyScalar(MathUtils.DEG2RAD), XYZ);
  const turn = new Quaternion().setFromEuler(angles);
  return { matrix: new Matrix4().compose(vector(translation), turn, vector(scale)).toArray() };
}

/** The transform that shifts a node by `offset` in the world, whatever its parents' rotation and scale. */
export function movedInWorld(
  transform: Transform,
  parentWorld: Matrix | undefined,
  offset: Vector3,
): Transform {
  const local = offset.clone().applyMatrix3(new Matrix3().setFromMatrix4(matrix(parentWorld)).invert());
  const translation = local.add(vector(componentsOf(transform).translation)).toArray();
  return withComponent(transform, "translation", translation);
}
