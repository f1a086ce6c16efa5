import type { Box3, Vector3 } from "three";
import * as z from "zod";
import type { PlannedChange } from "../../changes/plan.ts";
import { same } from "../../changes/values.ts";
import { ToolError } from "../../lib/errors.ts";
import { toleranceIn, union } from "../../lib/geometry/boxes.ts";
import { groupBy } from "../../lib/lists.ts";
import { Kinship } from "../../scene/kinship.ts";
import { labelOf, labelsOf } from "../../scene/nodes.ts";
import { MOVABLE, type Movable, moveBy, type Placed } from "../../scene/transforms.ts";
import type { Context } from "../../tool/tool.ts";
import type { Row, Target } from "../../vred/protocol.ts";

/** What the macros that move parts share. */

export const moveClones = z
  .boolean()
  .optional()
  .describe("Let clones that share a part's transform move too");

export function boxOf(part: Row<"shown_box">): Box3 {
  if (part.shown_box) return union([part.shown_box]);
  throw new ToolError(
    "NOT_FOUND",
    `${labelOf(part)} has no visible geometry, so it has no box to work from.`,
  );
}

/** A clone shares its transform, so a move of one is a move of all. The caller must ask for that. */
function refuseStrayClones(changes: PlannedChange[], { tool, args }: Context): void {
  const cloned = changes.filter(({ clones, before, after }) => clones && !same(before, after));
  const strays = [...groupBy(cloned, ({ clones }) => clones?.group).values()]
    .flatMap((family) => family.filter(({ clones }) => family.length < (clones?.count ?? 0)))
    .map(({ target }) => target);
  if (strays.length === 0) return;
  const message = `Clones elsewhere share the transform of ${labelsOf(strays)}, and would move too. Move a parent instead, or set move_clones.`;
  throw new ToolError("CONFLICT", message, undefined, { tool, arguments: { ...args, move_clones: true } });
}

/** A clip plane's transform moves only the plane. */
const carriesChildren = ({ transform, type }: Movable) => transform !== undefined && type !== "ClipPlane";

/**
 * Plans each part's move. A group or a switch has no transform, so the nodes below it move in its
 * place, hidden options included; reading those is one more round trip.
 */
export async function planMoves<T extends Movable>(
  context: Context,
  parts: T[],
  movesClones: boolean | undefined,
  move: (carrier: Movable, part: T) => PlannedChange,
): Promise<PlannedChange[]> {
  const groups = parts.filter((part) => !carriesChildren(part));
  const query = { ...rereadQuery(groups), expand: "carriers", fields: MOVABLE, kinship: true } as const;
  const carriers = groups.length > 0 ? (await context.vred.read({ query })).query : { rows: [], parents: [] };
  const groupOf = new Kinship(carriers).ancestorAmong(groups);
  const changes = [
    ...parts.filter(carriesChildren).map((part) => move(part, part)),
    ...carriers.rows.map((carrier) => move(carrier, groupOf(carrier) as T)),
  ];
  if (!movesClones) refuseStrayClones(changes, context);
  return changes;
}

export type Shifted = Placed & { offset: Vector3 };

export function planShifts(
  context: Context,
  parts: Shifted[],
  movesClones?: boolean,
): Promise<PlannedChange[]> {
  return planMoves(context, parts, movesClones, (carrier, { offset }) => moveBy(carrier, offset));
}

/** The start of a query for nodes that were read before. */
export function rereadQuery(nodes: Target[]) {
  // The bridge needs no paths, which are most of a large request's bytes.
  return {
    from: "nodes",
    targets: nodes.map(({ kind, id, type }) => ({ kind, id, type, path: "", name: "" })),
  } as const;
}

/** Compares the parts' boxes as they are now with where the offsets should have taken them. */
export function shiftError(parts: Shifted[], now: Row<"shown_box">[]): { error: number; isWithin: boolean } {
  let [error, isWithin] = [0, true];
  parts.forEach((part, index) => {
    const [wanted, found] = [boxOf(part).translate(part.offset), union([now[index]?.shown_box])];
    const miss = Math.max(wanted.min.distanceTo(found.min), wanted.max.distanceTo(found.max));
    error = Math.max(error, miss);
    isWithin &&= miss <= toleranceIn(wanted);
  });
  return { error, isWithin };
}
