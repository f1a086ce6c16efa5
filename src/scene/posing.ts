import { Euler, type EulerOrder, MathUtils, Matrix3, Matrix4, Quaternion, Vector3 } from "three";
import { AXES, vector } from "../lib/geometry/boxes.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import type { Matrix, Vec3 } from "../lib/geometry/types.ts";
import type { Components, Transform } from "../vred/protocol.ts";

/** Between a node's components and its matrix, composed as in Maya: scale and shear about one pivot, then rotate about the other. */

const ZERO: Vec3 = [0, 0, 0];
export const AT_REST: Components = { translation: ZERO, rotation: ZERO, scale: [1, 1, 1] };

// VRED's XYZ turns about X first; three.js names that order ZYX.
const threeOrder = (order: string) => [...order].reverse().join("") as EulerOrder;

function turn(degrees: Vec3 = ZERO, order = "XYZ"): Matrix4 {
  const radians = vector(degrees).multiplyScalar(MathUtils.DEG2RAD);
  return new Matrix4().makeRotationFromEuler(new Euler().setFromVector3(radians, threeOrder(order)));
}

export function aboutPivot(linear: Matrix4, pivot: Vec3 = ZERO, shift: Vec3 = ZERO): Matrix4 {
  return linear.setPosition(vector(pivot).sub(vector(pivot).applyMatrix4(linear)).add(vector(shift)));
}

export function originOf(frame: Matrix4): Vector3 {
  return new Vector3().setFromMatrixPosition(frame);
}

export function localMatrix(transform: Transform): Matrix4 {
  if ("matrix" in transform) return matrix(transform.matrix);
  const { rotation, order, orientation, scale, shear: [xy, xz, yz] = ZERO } = transform;
  const scaling = new Matrix4().makeShear(0, 0, xy, 0, xz, yz).scale(vector(scale));
  const turning = turn(rotation, order).multiply(turn(orientation));
  return new Matrix4()
    .makeTranslation(vector(transform.translation))
    .multiply(aboutPivot(turning, transform.rotate_pivot, transform.rotate_pivot_translation))
    .multiply(aboutPivot(scaling, transform.scale_pivot, transform.scale_pivot_translation));
}

function apart(a: Vec3, b: Vec3): number {
  return vector(a).manhattanDistanceTo(vector(b));
}

/** Every rotation has two sets of Euler angles; this is the one nearer to `near`. */
function anglesOf(rotation: Matrix4, near: Vec3, order = "XYZ"): Vec3 {
  const euler = new Euler().setFromRotationMatrix(rotation, threeOrder(order));
  const angles = new Vector3().setFromEuler(euler).multiplyScalar(MathUtils.RAD2DEG).toArray();
  const other = angles.map((angle, index) => ("XYZ"[index] === order[1] ? 180 - angle : angle + 180));
  const wrapped = (set: number[]) =>
    set.map((angle, index) => angle - 360 * Math.round((angle - (near[index] ?? 0)) / 360)) as Vec3;
  const [a, b] = [wrapped(angles), wrapped(other)];
  return apart(a, near) <= apart(b, near) ? a : b;
}

/** Keeps the present values where the new ones differ only by rounding. */
function steady(values: Vec3, present: Vec3, noise: number): Vec3 {
  return values.map((value, index) =>
    Math.abs(value - (present[index] ?? 0)) < noise ? present[index] : value,
  ) as Vec3;
}

/** Splits the matrix into a rotation, shear and scale, with the scale's signs given. */
function split(present: Components, local: Matrix4, signs: Vector3): Components {
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  local.extractBasis(a, b, c);
  const x = a.clone().setLength(signs.x);
  const y = b.clone().projectOnPlane(x).setLength(signs.y);
  const z = x.clone().cross(y);
  const scale: Vec3 = [a.dot(x), b.dot(y), c.dot(z)];
  const shear = steady(
    [b.dot(x) / scale[1], c.dot(x) / scale[2], c.dot(y) / scale[2]],
    present.shear ?? ZERO,
    1e-6,
  );
  const rotation = new Matrix4().makeBasis(x, y, z).multiply(turn(present.orientation).invert());
  return {
    ...present,
    rotation: steady(anglesOf(rotation, present.rotation, present.order), present.rotation, 1e-4),
    scale: steady(scale, present.scale, 1e-6 * vector(scale).length()),
    shear: shear.some((value) => value !== 0) ? shear : undefined,
  };
}

/** The transform that gives this matrix, with the node's own pivots, rotation order and orientation. */
export function withMatrix(present: Transform, local: Matrix4): Transform {
  if ("matrix" in present) return { matrix: local.toArray() };
  const signs = vector(present.scale.map(Math.sign));
  const keepsHand = signs.x * signs.y * signs.z * local.determinant() > 0;
  const choices = keepsHand
    ? [signs]
    : AXES.map((axis, index) => signs.clone().setComponent(index, -signs[axis]));
  const turned = choices
    .map((each) => split(present, local, each))
    .reduce((a, b) => (apart(b.rotation, present.rotation) < apart(a.rotation, present.rotation) ? b : a));
  const translation = originOf(local).sub(originOf(localMatrix({ ...turned, translation: ZERO })));
  return {
    ...turned,
    translation: steady(translation.toArray(), present.translation, 2e-7 * originOf(local).length()),
  };
}

export type Component = "translation" | "rotation" | "scale";

/** A matrix node has no components of its own, so they are derived. */
export function componentsOf(transform: Transform): Record<Component, Vec3> {
  if (!("matrix" in transform)) return transform;
  const [translation, quaternion, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix(transform.matrix).decompose(translation, quaternion, scale);
  const angles = new Vector3().setFromEuler(new Euler().setFromQuaternion(quaternion, threeOrder("XYZ")));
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
  return { matrix: localMatrix({ ...componentsOf(transform), [component]: value }).toArray() };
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
