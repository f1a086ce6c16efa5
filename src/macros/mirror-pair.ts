import { Matrix4, Plane, type Vector3 } from "three";
import * as z from "zod";
import { commit } from "../changes/commit.ts";
import { change, type PlannedChange } from "../changes/plan.ts";
import { readable } from "../changes/values.ts";
import { invalid, type Json, ToolError } from "../lib/errors.ts";
import {
  type Axis,
  along,
  centerOf,
  longestAxis,
  mm,
  sizeOf,
  toleranceIn,
  vector,
} from "../lib/geometry/boxes.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import { first, unlessEmpty } from "../lib/lists.ts";
import { axisNearest, centrePlane } from "../scene/centre-plane.ts";
import { bearing } from "../scene/framing.ts";
import { HEADING_QUERIES, headingOf } from "../scene/heading.ts";
import { Kinship } from "../scene/kinship.ts";
import {
  boxAround,
  fitTwin,
  landmarksOf,
  MESH,
  type Mesh,
  mapped,
  mismatch,
  motion,
  movementError,
  reflectionIn,
  type Shape,
} from "../scene/mirroring.ts";
import { labelOf } from "../scene/nodes.ts";
import { withMatrix } from "../scene/posing.ts";
import { MOVABLE, type Movable, transformOf } from "../scene/transforms.ts";
import { findTwin } from "../scene/twins.ts";
import { axis, forward, length, uniquePath } from "../tool/inputs.ts";
import type { Row, Table } from "../vred/protocol.ts";
import { ask, macro } from "./macro.ts";
import { moveClones, planMoves, rereadQuery } from "./support/moves.ts";

const MAX_MESHES = 5000;
/** The centre plane is judged from this many of the model's meshes, and of the twins' shared ancestors. */
const MODEL_MESHES = 1000;
const MAX_FRAMES = 8;
/** Past this share of their size, two parts are no pair. */
const MAX_MISMATCH = 0.25;

const MESHES = {
  from: "nodes",
  expand: "shown",
  fields: MESH,
  whole_shells: true,
  limit: MAX_MESHES,
} as const;

function shapeOf(part: Movable, meshes: Table<Mesh>): Shape {
  if (meshes.total > MAX_MESHES)
    throw new ToolError(
      "LIMIT_EXCEEDED",
      `${labelOf(part)} has ${meshes.total} meshes, and at most ${MAX_MESHES} can be compared.`,
    );
  const [world, landmarks] = [matrix(part.world), landmarksOf(meshes.rows)];
  if (world.determinant() === 0) throw invalid(`${labelOf(part)} or a parent of it is scaled to zero.`);
  if (landmarks.length === 0)
    throw new ToolError("NOT_FOUND", `${labelOf(part)} has no visible geometry to mirror.`);
  const pivot = part.transform && "rotation" in part.transform ? part.transform.rotate_pivot : undefined;
  return { world, parentWorld: matrix(part.parent_world), pivot: vector(pivot ?? [0, 0, 0]), landmarks };
}

function checkPair(source: Movable, twin: Movable, kinship: Kinship): void {
  if (kinship.outermost([source, twin]).length < 2)
    throw invalid("Give two separate parts, neither inside the other.");
  if (source.clones && source.clones.group === twin.clones?.group) {
    const message = `${source.path} and ${twin.path} are clones that share one transform. Mirror their parents instead.`;
    throw new ToolError("CONFLICT", message);
  }
}

/** The plane between left and right, unless the twins lie on either side of the one between front and rear only. */
function defaultPlane(frames: Matrix4[], model: Vector3[], twins: Shape[], forward: Forward): Plane {
  const across = (azimuth: number) => {
    const direction = along(longestAxis(bearing(forward, azimuth)));
    return centrePlane(frames, model, (frame) => axisNearest(frame, direction));
  };
  const separates = (plane: Plane) =>
    twins.reduce(
      (product, { landmarks }) => product * plane.distanceToPoint(centerOf(boxAround(landmarks))),
      1,
    ) < -1;
  const [lateral, lengthwise] = [across(90), across(0)];
  return !separates(lateral) && separates(lengthwise) ? lengthwise : lateral;
}

function givenPlane(axis: Axis, position: number | undefined, frames: Matrix4[], model: Vector3[]): Plane {
  return position === undefined
    ? centrePlane(frames, model, () => along(axis))
    : new Plane(along(axis), -position);
}

function describePlane({ normal, constant }: Plane): Json {
  const axis = longestAxis(normal);
  const position = mm(-constant);
  return normal[axis] > 1 - 1e-9 ? { axis, position } : { normal: readable(normal.toArray()), position };
}

function moveWith(node: Movable, movement: Matrix4): PlannedChange {
  const local = matrix(node.parent_world).invert().multiply(movement).multiply(matrix(node.world));
  return change(node, "transform", withMatrix(transformOf(node), local));
}

/** The world matrices of the ancestors that both parts have below the root, the likeliest to be the model's own first. */
function sharedFrames(
  ancestors: Row<"world">[],
  parts: Movable[],
  kinship: Kinship,
  areAlone: boolean,
): Matrix4[] {
  const lines = parts.map((part) => new Set(kinship.ancestors(part).slice(0, -1)));
  const upward = ancestors.filter(({ id }) => lines.every((line) => line.has(id)));
  const shared = areAlone ? upward : upward.toReversed();
  return [...shared.slice(0, MAX_FRAMES).map(({ world }) => matrix(world)), new Matrix4()];
}

export const mirrorPair = macro({
  name: "mirror_pair",
  description:
    "Moves and turns an existing twin so that it is the mirror image of a part, about the model's centre plane or a given one. It creates no geometry. Use it to make left and right match.",
  phrases: [
    "mirror the left door onto the right",
    "make the right side match the left",
    "do the same on the other side",
    "make the two headlamps symmetrical",
    "reflect its position across the centreline",
    "copy this pose to the opposite wheel",
    "open the passenger door like the driver's",
    "place it as the mirror image of its twin",
    "the left and right are uneven, restore the symmetry",
    "flip the placement over to its counterpart",
  ],
  dependsOnOtherParts: true,
  input: {
    unique_path: uniquePath.describe("The part to mirror. It stays"),
    target: uniquePath.describe("Its twin, which moves. Default: the one named for the other side"),
    axis: axis.describe("The world axis across the plane. Default: the model's left to right"),
    position: length.optional().describe("Where the plane cuts that axis. Default: the model's centre"),
    flip: z
      .boolean()
      .optional()
      .describe("Use a negative scale. Default: only if turning cannot match the shapes"),
    forward,
    move_clones: moveClones,
  },
  async complete({ unique_path, target }, { vred }) {
    const known = unique_path ?? target;
    if (known === undefined || (unique_path !== undefined && target !== undefined)) return {};
    const missing = target === undefined ? "target" : "unique_path";
    const { twin, similar } = await findTwin(vred, known);
    if (twin) return { inputs: { [missing]: twin.path } };
    const prompt = `Which part is the twin of ${known}? The names do not settle it, and find_nodes finds others.`;
    return { questions: [ask(missing, prompt, unlessEmpty(similar.map(({ path }) => path)))] };
  },
  async run({ unique_path, target, axis, position, flip, forward, move_clones }, context) {
    const { vred } = context;
    const tables = await vred.read({
      source: { from: "nodes", refs: [unique_path], fields: MOVABLE, kinship: true },
      twin: { from: "nodes", refs: [target], fields: MOVABLE, kinship: true },
      sourceMeshes: { ...MESHES, refs: [unique_path] },
      twinMeshes: { ...MESHES, refs: [target] },
      ancestors: { from: "nodes", refs: [target], expand: "ancestors", fields: ["world"] },
      meshes: { ...MESHES, kinship: true, limit: position === undefined ? MODEL_MESHES : 0 },
      ...(axis || forward ? {} : HEADING_QUERIES),
    });
    const [source, twin] = [first(tables.source.rows), first(tables.twin.rows)];
    const kinship = new Kinship(tables.source, tables.twin, tables.meshes);
    checkPair(source, twin, kinship);
    const [original, copy] = [shapeOf(source, tables.sourceMeshes), shapeOf(twin, tables.twinMeshes)];

    const isInPair = kinship.withinAny([source, twin]);
    const model = landmarksOf(tables.meshes.rows.filter((mesh) => !isInPair(mesh)));
    const frames = sharedFrames(tables.ancestors.rows, [source, twin], kinship, model.length === 0);
    const { forward: heading, warnings: guessed } = headingOf(tables, forward);
    const plane =
      axis || position !== undefined
        ? givenPlane(axis ?? longestAxis(bearing(heading, 90)), position, frames, model)
        : defaultPlane(frames, model, [original, copy], heading);
    const reflection = reflectionIn(plane);

    const fit = fitTwin(original, copy, reflection, flip);
    const image = boxAround(mapped(original.landmarks, reflection));
    if (fit.mismatch > MAX_MISMATCH * sizeOf(image).length())
      throw invalid(`${labelOf(source)} and ${labelOf(twin)} are too unlike in shape to be a pair.`);
    const movement = motion(copy.world, fit.world);
    const tolerance = toleranceIn(boxAround([...original.landmarks, ...copy.landmarks]).union(image));
    const plan = {
      summary: `Mirror ${labelOf(source)} onto ${labelOf(twin)}`,
      changes:
        fit.world === copy.world
          ? []
          : await planMoves(context, [twin], move_clones, (node) => moveWith(node, movement)),
      reply: { plane: describePlane(plane) },
      warnings: axis ? [] : guessed,
      notes: [
        ...(fit.flips
          ? [`The scale of ${labelOf(twin)} changes sign, which reverses any lettering on it.`]
          : []),
        ...(fit.mismatch > tolerance
          ? [`The two differ inside, by ${mm(fit.mismatch)} mm on average. Parts within are not posed.`]
          : []),
      ],
    };
    return commit(context, plan, async () => {
      const now = await vred.read({
        source: { ...MESHES, ...rereadQuery([source]) },
        twin: { ...MESHES, ...rereadQuery([twin]) },
      });
      const found = mismatch(landmarksOf(now.twin.rows), mapped(landmarksOf(now.source.rows), reflection));
      const error = Math.max(
        movementError(tables.twinMeshes.rows, now.twin.rows, movement),
        movementError(tables.sourceMeshes.rows, now.source.rows, new Matrix4()),
      );
      return { verified: error <= tolerance, measured: { mismatch: mm(found), error: mm(error) } };
    });
  },
});
