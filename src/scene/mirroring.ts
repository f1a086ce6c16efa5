import { Box3, Matrix4, type Plane, Vector3 } from "three";
import { AXES, along, centerOf, cornersOf, sizeOf, toleranceIn, union } from "../lib/geometry/boxes.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import type { Row } from "../vred/protocol.ts";
import { originOf } from "./posing.ts";

/** Compares shapes by the corners of their meshes' own boxes, which turn with the meshes. */

export const MESH = ["object_box", "world"] as const;
export type Mesh = Row<(typeof MESH)[number]>;

/** The corners of this many meshes are looked for among four times as many. */
const PROBES = 12 * 8;
/** Two fits are equally good within this share of the part's size. */
const SLACK = 0.02;

function worldCorners({ object_box, world }: Mesh): Vector3[] {
  return object_box ? mapped(cornersOf(union([object_box])), matrix(world)) : [];
}

/** How far any mesh is from where a movement should have taken it. */
export function movementError(before: Mesh[], now: Mesh[], movement: Matrix4): number {
  const found = now.flatMap(worldCorners);
  return mapped(before.flatMap(worldCorners), movement).reduce(
    (most, wanted, index) => Math.max(most, found[index]?.distanceTo(wanted) ?? Number.POSITIVE_INFINITY),
    0,
  );
}

/** In the world, those of the largest meshes first. */
export function landmarksOf(meshes: Mesh[]): Vector3[] {
  return meshes
    .filter((mesh) => mesh.object_box)
    .map(worldCorners)
    .map((corners) => ({
      corners,
      size: Math.max(...corners.map((each) => each.distanceTo(corners[0] ?? each))),
    }))
    .sort((a, b) => b.size - a.size)
    .slice(0, PROBES / 2)
    .flatMap(({ corners }) => corners);
}

export function mapped(points: Vector3[], by: Matrix4): Vector3[] {
  return points.map((point) => point.clone().applyMatrix4(by));
}

function distancesTo(others: Vector3[], points: Vector3[]): number[] {
  const nearest = (point: Vector3) =>
    others.reduce(
      (least, other) => Math.min(least, point.distanceToSquared(other)),
      Number.POSITIVE_INFINITY,
    );
  return points.slice(0, PROBES).map((point) => Math.sqrt(nearest(point)));
}

/** The mean distance from a landmark to the nearest one of the other shape. */
export function mismatch(a: Vector3[], b: Vector3[]): number {
  const distances = [...distancesTo(a, b), ...distancesTo(b, a)];
  return distances.reduce((sum, each) => sum + each) / distances.length;
}

export function boxAround(points: Vector3[]): Box3 {
  return new Box3().setFromPoints(points);
}

export function reflectionIn(plane: Plane): Matrix4 {
  const image = (point: Vector3) => point.addScaledVector(plane.normal, -2 * plane.distanceToPoint(point));
  const origin = image(new Vector3());
  const [x, y, z] = AXES.map((axis) => image(along(axis)).sub(origin)) as [Vector3, Vector3, Vector3];
  return new Matrix4().makeBasis(x, y, z).setPosition(origin);
}

/** The share of the landmarks whose mirror image is a landmark too. */
export function symmetryAbout(plane: Plane, landmarks: Vector3[]): number {
  const distances = distancesTo(landmarks, mapped(landmarks, reflectionIn(plane)));
  const near = 5e-4 * sizeOf(boxAround(landmarks)).length();
  return distances.filter((distance) => distance <= near).length / Math.max(1, distances.length);
}

const ORDERS = ["xyz", "yzx", "zxy", "xzy", "yxz", "zyx"];

/** The 48 ways to lay one set of axes on another. The first eight only flip axes. */
const TURNS = ORDERS.flatMap((order) =>
  cornersOf(new Box3(new Vector3(-1, -1, -1), new Vector3(1, 1, 1))).map((signs) => {
    const [x, y, z] = [...order].map((axis) => along(axis as "x" | "y" | "z")) as [Vector3, Vector3, Vector3];
    return new Matrix4().makeBasis(x, y, z).scale(signs);
  }),
);

export interface Shape {
  world: Matrix4;
  parentWorld: Matrix4;
  /** In the node's own space. */
  pivot: Vector3;
  landmarks: Vector3[];
}

export interface Fit {
  /** The twin's new world matrix. */
  world: Matrix4;
  mismatch: number;
  /** The twin gets or loses a negative scale. */
  flips: boolean;
}

function directionsApart(a: Matrix4, b: Matrix4): number {
  const column = (frame: Matrix4, index: number) =>
    new Vector3().setFromMatrixColumn(frame, index).normalize();
  return [0, 1, 2].reduce((sum, index) => sum + column(a, index).distanceToSquared(column(b, index)), 0);
}

/**
 * Every plausible pose of the twin as the source's mirror image, the most natural first. Nothing in a scene
 * says how a twin's geometry relates to its source's, so each way to lay their axes together is tried.
 */
function candidates(source: Shape, twin: Shape, reflection: Matrix4): Fit[] {
  const wanted = mapped(source.landmarks, reflection);
  const [ownOfSource, ownOfTwin] = [source, twin].map((shape) =>
    mapped(shape.landmarks, shape.world.clone().invert()),
  ) as [Vector3[], Vector3[]];
  const betweenParents = source.parentWorld.clone().invert().multiply(reflection).multiply(twin.parentWorld);
  // Points of the twin and of the source that may correspond.
  const anchors = [
    [twin.pivot, source.pivot],
    [new Vector3(), new Vector3()],
    [new Vector3(), originOf(betweenParents)],
    [centerOf(boxAround(ownOfTwin)), centerOf(boxAround(ownOfSource))],
  ] as const;
  return [TURNS.slice(0, 8), TURNS.slice(8)].flatMap((turns) =>
    anchors.flatMap(([from, to]) =>
      turns
        .map((turn) => turn.clone().setPosition(to.clone().sub(from.clone().applyMatrix4(turn))))
        .map((onSource) => reflection.clone().multiply(source.world).multiply(onSource))
        .sort((a, b) => directionsApart(a, twin.world) - directionsApart(b, twin.world))
        .map((world) => ({
          world,
          mismatch: mismatch(mapped(ownOfTwin, world), wanted),
          flips: world.determinant() * twin.world.determinant() < 0,
        })),
    ),
  );
}

/** The twin's pose as the source's mirror image. Unless `flip` says, it flips only if no turn comes close. */
export function fitTwin(source: Shape, twin: Shape, reflection: Matrix4, flip?: boolean): Fit {
  const box = boxAround([...source.landmarks, ...twin.landmarks]);
  const slack = SLACK * sizeOf(boxAround(source.landmarks)).length();
  const all = candidates(source, twin, reflection);
  const least = (fits: Fit[]) => Math.min(...fits.map((fit) => fit.mismatch));
  const flips = flip ?? least(all.filter((fit) => !fit.flips)) > least(all) + slack;
  const fits = all.filter((fit) => fit.flips === flips);
  const bound = least(fits) <= toleranceIn(box) ? toleranceIn(box) : least(fits) + slack;
  const good = fits.filter((fit) => fit.mismatch <= bound);
  const stays = good.find(
    ({ world }) => largestShift(twin.landmarks, motion(twin.world, world)) <= toleranceIn(box),
  );
  return stays ? { ...stays, world: twin.world } : (good[0] as Fit);
}

/** What takes a thing from one world matrix to another. */
export function motion(from: Matrix4, to: Matrix4): Matrix4 {
  return to.clone().multiply(from.clone().invert());
}

function largestShift(points: Vector3[], by: Matrix4): number {
  return Math.max(...points.map((point) => point.clone().applyMatrix4(by).distanceTo(point)));
}
