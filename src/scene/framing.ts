import { type Box3, MathUtils, Vector3 } from "three";
import { centerOf, cornersOf, sizeOf, vector } from "../lib/geometry/boxes.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import type { Vec3 } from "../lib/geometry/types.ts";
import type { Camera, Fields } from "../vred/protocol.ts";

export const USUAL_VIEWS = ["front", "rear", "left", "right", "top", "three_quarter"] as const;
export const STANDARD_VIEWS = [...USUAL_VIEWS, "rear_three_quarter", "bottom"] as const;
export type StandardView = (typeof STANDARD_VIEWS)[number];

export const PERSPECTIVE = "ProjectionPerspective";
export const ORTHOGRAPHIC = "ProjectionOrthographic";

const UP = new Vector3(0, 0, 1);
const HEADING: Record<Forward, number> = { "+x": 0, "+y": 90, "-x": 180, "-y": 270 };
const MARGIN = 1.12;

/** Degrees around the model, from its nose toward its left side, and above the ground. */
const ORBIT: Record<StandardView, [azimuth: number, elevation: number]> = {
  front: [0, 0],
  left: [90, 0],
  rear: [180, 0],
  right: [270, 0],
  top: [90, 90],
  three_quarter: [40, 16],
  rear_three_quarter: [140, 16],
  bottom: [90, -90],
};

/** Half the view's width and height: one unit away in perspective, or everywhere if orthographic. */
export function halfExtent(camera: Camera, aspect: number): [width: number, height: number] {
  if (camera.projection === ORTHOGRAPHIC) return [(camera.ortho_size / 2) * aspect, camera.ortho_size / 2];
  const half = Math.tan(MathUtils.degToRad(camera.fov / 2));
  return camera.fov_mode === "Horizontal" ? [half, half / aspect] : [half * aspect, half];
}

type Sensor = Fields["sensor"];

const sensorSide = ({ fov_mode }: Camera, [width, height]: Sensor) =>
  fov_mode === "Horizontal" ? width : height;

/** In millimetres. */
export function focalLengthOf(camera: Camera, sensor: Sensor): number {
  return sensorSide(camera, sensor) / 2 / Math.tan(MathUtils.degToRad(camera.fov / 2));
}

export function withFocalLength(camera: Camera, sensor: Sensor, focalLength: number): Camera {
  const fov = MathUtils.radToDeg(2 * Math.atan(sensorSide(camera, sensor) / 2 / focalLength));
  return { ...camera, projection: PERSPECTIVE, fov };
}

export function distanceOf({ from, at }: Camera): number {
  return vector(from).distanceTo(vector(at));
}

/** The camera carried around the upright axis through a point, anticlockwise from above. */
export function orbited(camera: Camera, pivot: Vector3, degrees: number): Camera {
  const turned = (direction: Vector3) => direction.applyAxisAngle(UP, MathUtils.degToRad(degrees));
  const moved = (point: Vec3) => turned(vector(point).sub(pivot)).add(pivot).toArray();
  return {
    ...camera,
    from: moved(camera.from),
    at: moved(camera.at),
    up: turned(vector(camera.up)).toArray(),
  };
}

/** Unit vectors: to the right and up in the picture, and from the subject back to the eye. */
export function axesOf(camera: Pick<Camera, "from" | "at" | "up">): Record<"right" | "up" | "back", Vector3> {
  const back = vector(camera.from).sub(vector(camera.at)).normalize();
  const right = vector(camera.up).cross(back).normalize();
  return { right, up: back.clone().cross(right), back };
}

/** Keeps the camera's direction and lens, and moves it until the box fills the picture. */
export function framed(camera: Camera, box: Box3, aspect: number): Camera {
  const { right, up, back } = axesOf(camera);
  const center = centerOf(box);
  const corners = cornersOf(box).map((corner) => corner.sub(center));
  const radius = Math.max(sizeOf(box).length() / 2, 1e-3);
  const [halfWidth, halfHeight] = halfExtent(camera, aspect);
  const reach = (corner: Vector3) =>
    MARGIN * Math.max(Math.abs(corner.dot(right)) / halfWidth, Math.abs(corner.dot(up)) / halfHeight);
  const isFlat = camera.projection === ORTHOGRAPHIC;
  const distance = isFlat
    ? 3 * radius
    : Math.max(1.2 * radius, ...corners.map((corner) => reach(corner) + corner.dot(back)));
  return {
    ...camera,
    from: center.clone().addScaledVector(back, distance).toArray(),
    at: center.toArray(),
    up: up.toArray(),
    ortho_size: isFlat ? camera.ortho_size * Math.max(1e-6, ...corners.map(reach)) : camera.ortho_size,
    near: Math.min(camera.near, (distance - radius) / 2),
    far: Math.max(camera.far, 2 * (distance + radius)),
  };
}

/** As `framed`, but far enough away for the box to stay in the picture while the camera orbits it. */
export function framedAllAround(camera: Camera, box: Box3, aspect: number): Camera {
  const center = centerOf(box);
  const all = Array.from({ length: 72 }, (_, step) =>
    orbited(framed(orbited(camera, center, 5 * step), box, aspect), center, -5 * step),
  );
  const reach = (each: Camera) => (each.projection === ORTHOGRAPHIC ? each.ortho_size : distanceOf(each));
  return all.reduce((widest, each) => (reach(each) > reach(widest) ? each : widest));
}

export interface Subject {
  box: Box3;
  forward: Forward;
  aspect: number;
}

/** The level direction `azimuth` degrees from the model's nose toward its left side. */
export function bearing(forward: Forward, azimuth: number): Vector3 {
  const heading = MathUtils.degToRad(HEADING[forward] + azimuth);
  return new Vector3(Math.cos(heading), Math.sin(heading), 0);
}

/** How far the box reaches toward the picture's edge: past 1, some of it is cut off. */
export function fillOf(camera: Camera, box: Box3, aspect: number): number {
  const { right, up, back } = axesOf(camera);
  const [halfWidth, halfHeight] = halfExtent(camera, aspect);
  const reaches = cornersOf(box).map((corner) => {
    const ray = corner.sub(vector(camera.from));
    const depth = camera.projection === ORTHOGRAPHIC ? 1 : Math.max(1e-9, -ray.dot(back));
    return Math.max(Math.abs(ray.dot(right)) / halfWidth, Math.abs(ray.dot(up)) / halfHeight) / depth;
  });
  return Math.max(...reaches);
}

/** A view of the subject through a long lens, as car photographs have it. `base` gives the rest. */
export function orbitView(base: Camera, subject: Subject, azimuth: number, elevation: number): Camera {
  const level = bearing(subject.forward, azimuth);
  const [cos, sin] = [Math.cos(MathUtils.degToRad(elevation)), Math.sin(MathUtils.degToRad(elevation))];
  const from = level.clone().multiplyScalar(cos).addScaledVector(UP, sin).toArray();
  const up = level.clone().multiplyScalar(-sin).addScaledVector(UP, cos).toArray();
  const lens = { projection: PERSPECTIVE, fov_mode: "Vertical", fov: 20 } as const;
  return framed({ ...base, ...lens, from, at: [0, 0, 0], up }, subject.box, subject.aspect);
}

export function standardView(base: Camera, subject: Subject, view: StandardView): Camera {
  return orbitView(base, subject, ...ORBIT[view]);
}
