import { MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import type { Json } from "../../lib/errors.ts";
import { AXES, centerOf, mm, mm3, toleranceIn, union, vector } from "../../lib/geometry/boxes.ts";
import type { Vec3 } from "../../lib/geometry/types.ts";
import { type Matching, SAME_PLACE } from "../../lib/revisions/matching.ts";
import { type Target, targetOf } from "../../vred/protocol.ts";
import type { AssemblyNode } from "./assembly.ts";
import type { Moves } from "./moves.ts";

/** What differs between two revisions, in world millimetres. */

export const KINDS = ["unmatched", "added", "removed", "moved", "reshaped"] as const;
export type Kind = (typeof KINDS)[number];

export interface Difference {
  node: Target;
  at: Vec3;
  /** The new parts that an unmatched old one may have become. */
  candidates?: { node: Target; distance: number }[];
  facts?: Json & { distance?: number; was?: string };
}
export type Differences = Record<Kind, Difference[]>;

const SAME_ANGLE = 0.05;

/** Whether both hold their geometry in the same object space, as against one with its place in its vertices. */
export function sharesFrame(old: AssemblyNode, part: AssemblyNode): boolean {
  const followed = old.centre.clone().applyMatrix4(old.world.clone().invert().premultiply(part.world));
  return followed.distanceTo(part.centre) <= old.centre.distanceTo(part.centre) + SAME_PLACE;
}

/** How far both sides of a geometry's box have gone. A part that grows at one end has not moved. */
export function shiftOf(old: AssemblyNode, part: AssemblyNode, frame: Matrix4 = old.world): Vector3 {
  const before = union([old.row.object_box]).applyMatrix4(frame);
  const [low, high] = [part.box.min.clone().sub(before.min), part.box.max.clone().sub(before.max)];
  return vector(
    AXES.map((axis) => MathUtils.clamp(0, Math.min(low[axis], high[axis]), Math.max(low[axis], high[axis]))),
  );
}

/** Two measures of a mesh that no move or turn changes, and nearly any edit of its vertices does. */
function momentsOf({ row, world }: AssemblyNode): number[] {
  if (!row.spread) return [];
  const offCentre = vector(row.spread).distanceTo(centerOf(union([row.object_box])));
  return [offCentre, row.spread[3] ?? 0].map((length) => length * world.getMaxScaleOnAxis());
}

function turnOf({ world }: AssemblyNode): Quaternion {
  const turn = new Quaternion();
  world.decompose(new Vector3(), turn, new Vector3());
  return turn.normalize();
}

function compare(old: AssemblyNode, part: AssemblyNode): { moved?: Json; reshaped?: Json } {
  if (!old.size || !part.size) return {};
  const tolerance = toleranceIn(part.box);
  const [before, after] = [old.size, part.size].map((size) => size.toArray().sort((a, b) => b - a)) as [
    Vec3,
    Vec3,
  ];
  const largest = (a: number[], b: number[]) =>
    Math.max(0, ...a.map((each, at) => Math.abs(each - (b[at] ?? each))));
  const growth = largest(before, after);
  const isResized = growth > tolerance;
  const isReshaped =
    isResized ||
    old.triangles !== part.triangles ||
    largest(momentsOf(old), momentsOf(part)) > tolerance / 10;
  const offset = isResized ? shiftOf(old, part) : part.centre.clone().sub(old.centre);
  // Where the sides have changed places, the turn of one mesh is in its vertices.
  const isAligned = isResized ? sharesFrame(old, part) : old.size.distanceTo(part.size) <= tolerance;
  const frameTurn = turnOf(old).angleTo(turnOf(part)) * MathUtils.RAD2DEG;
  const boxShift = Math.max(old.box.min.distanceTo(part.box.min), old.box.max.distanceTo(part.box.max));
  const degrees = isAligned && frameTurn > SAME_ANGLE ? mm(frameTurn) : undefined;
  const hasMoved = (isResized ? offset.length() : boxShift) > SAME_PLACE || (!isResized && degrees);
  return {
    moved: hasMoved ? { distance: mm(offset.length()), offset: mm3(offset), degrees } : undefined,
    reshaped: isReshaped
      ? {
          distance: mm(growth),
          sides_longest_first: { before: before.map(mm), after: after.map(mm) },
          triangles:
            old.triangles === part.triangles ? undefined : { before: old.triangles, after: part.triangles },
        }
      : undefined,
  };
}

/** The largest come first. A group is only listed where the user has to pair it. */
export function differencesOf(matching: Matching<AssemblyNode>, moves: Moves): Differences {
  const entry = (node: AssemblyNode, facts?: Difference["facts"]) => ({
    node: targetOf(node.row),
    at: mm3(node.centre.clone().applyMatrix4(moves.get(node) ?? new Matrix4())),
    facts,
  });
  const parts = (nodes: AssemblyNode[]) =>
    nodes.flatMap((node) => (node.size || node.children.length === 0 ? entry(node) : []));
  const compared = [...matching.pairs].map(([old, { part, by }]) => ({
    old,
    part,
    by,
    ...compare(old, part),
  }));
  const changed = (kind: "moved" | "reshaped") =>
    compared
      .flatMap(({ old, part, by, [kind]: facts }) =>
        facts
          ? entry(part, { ...facts, was: old.name === part.name ? undefined : old.name, matched_by: by })
          : [],
      )
      .sort((a, b) => Number(b.facts?.distance) - Number(a.facts?.distance));
  const proposed = new Set([...matching.unmatched.values()].flat());
  return {
    unmatched: [
      ...[...matching.unmatched].map(([old, candidates]) => ({
        ...entry(old, { revision: "old" }),
        candidates: candidates
          .map(({ row, centre }) => ({
            node: targetOf(row),
            distance: mm(centre.distanceTo(old.centre)),
          }))
          .sort((a, b) => a.distance - b.distance),
      })),
      ...matching.unclaimed.flatMap((part) => (proposed.has(part) ? [] : entry(part, { revision: "new" }))),
    ],
    added: parts(matching.added),
    removed: parts(matching.removed),
    moved: changed("moved"),
    reshaped: changed("reshaped"),
  };
}
