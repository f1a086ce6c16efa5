import type { ChangeRecord } from "../changes/record.ts";
import { findTargets, type Recording } from "../changes/recorded.ts";
import { requireOwnWork } from "../changes/roles.ts";
import { isSameScene, requireSameScene } from "../changes/same-scene.ts";
import { netChange } from "../changes/slots.ts";
import { changedSince } from "../changes/undo.ts";
import { same } from "../changes/values.ts";
import { ToolError } from "../lib/errors.ts";
import { first, groupBy } from "../lib/lists.ts";
import { pick } from "../lib/names.ts";
import { isNewerId } from "../lib/storage/records.ts";
import type { Context } from "../tool/tool.ts";
import type { Vred } from "../vred/client.ts";
import { type Edit, type SetEdit, setsOf } from "../vred/edits.ts";
import { isSameInstance } from "../vred/instance.ts";
import type { Row, SceneStamp, Target, Transform } from "../vred/protocol.ts";
import { labelOf } from "./nodes.ts";
import { recordingOf, type SavedState } from "./state.ts";
import { transformOf } from "./transforms.ts";

/** Finds where parts stood before: in the journal, a checkpoint or a transform variant. */

type Part = Row<"transform" | "transform_variants" | "clones" | "parent">;
type Move = SetEdit<"transform"> & { scene: SceneStamp; record: ChangeRecord };

/** Where each part goes. A missing value leaves the part alone. */
interface Destination {
  label: string;
  isUncertain?(part: Part): boolean;
  of(part: Part): { transform?: Transform; confirm?: string[] };
}

/** The applied edits of this scene and of its earlier loads, oldest first. */
function recordsOfScene({ journal, vred }: Context, ids = journal.ids()): ChangeRecord[] {
  const isOurs = (scene?: SceneStamp) =>
    scene && isSameScene(scene, vred.scene) && isSameInstance(scene, vred.scene);
  return [...journal.readEach(ids)].filter(({ status, scene }) => status === "applied" && isOurs(scene));
}

/** A transform that only makes up for a new parent moves nothing, and going back from it would. */
function transformsIn(edits: Edit[]): SetEdit<"transform">[] {
  const reparented = new Set(edits.flatMap(({ op, target }) => (op === "move" ? target.id : [])));
  return setsOf(edits, "transform").filter(({ target }) => !reparented.has(target.id));
}

function movesIn(records: ChangeRecord[]): Move[] {
  return records.flatMap((record) => {
    const { scene, changes } = record;
    return scene ? transformsIn(changes).map((each) => ({ ...each, scene, record })) : [];
  });
}

/** Entries from one load of the scene, by the id that their target has in the open one. */
async function byPart<T extends { target: Target }>(
  vred: Vred,
  parts: Part[],
  recordings: Recording[],
  entries: T[],
) {
  const names = new Set(parts.map(({ name }) => name));
  const isThisLoad = recordings[0]?.scene?.epoch === vred.scene.epoch;
  const relevant = entries.filter(({ target }) => isThisLoad || names.has(target.name));
  const { find, isUncertain } = await findTargets(
    vred,
    recordings,
    relevant.map(({ target }) => ({ target, property: "transform" })),
  );
  const found = groupBy(relevant, ({ target }) => find(target)?.id);
  const doubted = new Set(relevant.flatMap(({ target }) => (isUncertain(target) ? target.name : [])));
  return {
    of: (part: Part) => found.get(part.id) ?? [],
    isUncertain: (part: Part) => !found.has(part.id) && doubted.has(part.name),
  };
}

/** The product's moves of each part, through all loads of the scene. */
async function historyOf(context: Context, parts: Part[], ids?: string[]) {
  const loads = groupBy(recordsOfScene(context, ids), ({ scene }) => scene?.epoch).values();
  const found = await Promise.all(
    [...loads].map((records) => byPart(context.vred, parts, records, movesIn(records))),
  );
  return {
    of: (part: Part) => found.flatMap((load) => load.of(part)),
    isUncertain: (part: Part) => found.some((load) => load.isUncertain(part)),
  };
}

/** The moves since the part was last back where it started. What the artist did before those is kept. */
function lastExcursion(moves: Move[]): Move[] {
  let start = 0;
  moves.forEach((move, index) => {
    if (index > start && same(moves[index - 1]?.after, moves[start]?.before)) start = index;
    if (move.scene.epoch !== moves[start]?.scene.epoch && !same(moves[index - 1]?.after, move.before))
      start = index;
  });
  return moves.slice(start);
}

/** Going back is safe only if the product's own moves lead from `start` to where the part is now. */
function refuseOthersMoves(context: Context, part: Part, start: unknown, moves: Move[]): void {
  if (same(part.transform, start)) return;
  const applied = moves.map(({ record }) => record).filter((record) => context.journal.isApplied(record));
  requireOwnWork(context, applied);
  const net = moves.length > 0 ? netChange(moves) : undefined;
  if (net && !net.interrupted && same(net.before, start) && same(net.after, part.transform)) return;
  throw changedSince([`The transform of ${part.path}`]);
}

/** Gives the parent that a part had at a change, as far as this load's edits tell. */
function parentsAt(context: Context): (part: Part, id: string) => number | undefined {
  const records = recordsOfScene(context).filter(({ scene }) => scene?.epoch === context.vred.scene.epoch);
  const moves = records.flatMap(({ id, changes }) =>
    changes.flatMap((edit) => (edit.op === "move" ? { id, node: edit.target.id, from: edit.from } : [])),
  );
  const byNode = groupBy(moves, ({ node }) => node);
  return (part, id) =>
    byNode.get(part.id)?.find((move) => isNewerId(move.id, id))?.from?.parent?.id ?? part.parent;
}

/** Not even `force` helps, since a transform means another place under another parent. */
function requireParent(part: Part, parent?: number): void {
  if (parent === part.parent) return;
  const message = `${part.path} is under another parent now, where its recorded transform would misplace it. Move it back first.`;
  throw new ToolError("CONFLICT", message);
}

export async function beforeFirstMove(context: Context, parts: Part[], force: boolean): Promise<Destination> {
  const history = await historyOf(context, parts);
  const parentAt = parentsAt(context);
  return {
    label: "where it was",
    isUncertain: history.isUncertain,
    of(part) {
      const ofThisLoad = history.of(part).filter(({ scene }) => scene.epoch === context.vred.scene.epoch);
      const moves = lastExcursion(ofThisLoad.length > 0 ? ofThisLoad : history.of(part));
      if (moves.length === 0) return {};
      const transform = first(moves).before ?? undefined;
      requireParent(part, parentAt(part, first(moves).record.id));
      if (!force) refuseOthersMoves(context, part, transform, moves);
      return {
        transform,
        confirm: requireSameScene(first(moves).scene, context.vred.scene),
      };
    },
  };
}

/** Transforms as a checkpoint, or the start of a change, has them. */
interface Moment extends Recording {
  id: string;
  scene: SceneStamp;
  label: string;
  values: { target: Target; transform?: Transform | null; parent?: number }[];
}

export async function asRecorded(
  context: Context,
  parts: Part[],
  moment: Moment,
  force: boolean,
): Promise<Destination> {
  const { vred, journal } = context;
  const confirm = requireSameScene(moment.scene, vred.scene, force);
  const values = await byPart(vred, parts, [moment], moment.values);
  const history = await historyOf(
    context,
    parts,
    journal.ids().filter((id) => !isNewerId(moment.id, id)),
  );
  const parentAt = parentsAt(context);
  return {
    label: moment.label,
    isUncertain: values.isUncertain,
    of(part) {
      const { transform, parent = parentAt(part, moment.id) } = values.of(part)[0] ?? {};
      if (!transform) return {};
      if (moment.scene.epoch === vred.scene.epoch) requireParent(part, parent);
      if (!force) refuseOthersMoves(context, part, transform, history.of(part));
      return { transform, confirm };
    },
  };
}

export function atCheckpoint(state: SavedState, reference: string): Moment {
  const nodes = state.items.filter(({ kind }) => kind === "node");
  const values = nodes.map((target) => ({ target, transform: target.transform, parent: target.parent }));
  return {
    ...recordingOf(state),
    id: state.id,
    scene: state.scene,
    label: `the checkpoint ${reference}`,
    values,
  };
}

export function beforeChange({ id, status, scene, marks, changes }: ChangeRecord): Moment {
  if (status !== "applied" || !scene)
    throw new ToolError("CONFLICT", `${id} is ${status}, so it moved nothing for certain.`);
  const values = transformsIn(changes).map(({ target, before }) => ({ target, transform: before }));
  return { id, scene, marks, label: `where it was before ${id}`, values };
}

export function atVariant(variant: string): Destination {
  return {
    label: `the transform variant ${variant}`,
    of(part) {
      const variants = (part.transform_variants ?? []).map((each, id) => ({ ...each, id }));
      const { translation, rotation, scale } = pick(
        variants,
        variant,
        `transform variant of ${labelOf(part)}`,
      );
      return { transform: { ...transformOf(part), translation, rotation, scale } };
    },
  };
}

/** The parts that the product has moved in this load of the scene, and has not moved back. */
export async function displacedParts(context: Context): Promise<Target[]> {
  const { vred } = context;
  const ownMoves = movesIn(recordsOfScene(context)).filter(({ scene }) => scene.epoch === vred.scene.epoch);
  const displaced = [...groupBy(ownMoves, ({ target }) => target.id).values()]
    .map((moves) => netChange(lastExcursion(moves)))
    .filter(({ before, after }) => !same(before, after));
  return (await vred.rows({ slots: displaced.map(({ slot }) => slot) })).flatMap((row) => row?.target ?? []);
}
