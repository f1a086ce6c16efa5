import * as z from "zod";
import { commit } from "../changes/commit.ts";
import type { ChangeRecord } from "../changes/journal.ts";
import { requireRecord } from "../changes/lookup.ts";
import { change } from "../changes/plan.ts";
import { crossingReasons } from "../changes/recorded.ts";
import { settle } from "../changes/settle.ts";
import { netChange } from "../changes/slots.ts";
import { changedSince } from "../changes/undo.ts";
import { same } from "../changes/values.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { first, groupBy, unique } from "../lib/lists.ts";
import { pick } from "../lib/names.ts";
import { isNewerId } from "../lib/storage/records.ts";
import { listCheckpoints, loadCheckpoint } from "../scene/checkpoints.ts";
import { labelOf, labelsOf } from "../scene/nodes.ts";
import { transformOf } from "../scene/transforms.ts";
import { force, name, uniquePaths } from "../tool/inputs.ts";
import type { Context } from "../tool/tool.ts";
import { type SetEdit, setsOf } from "../vred/edits.ts";
import type { Row, SceneStamp, Target, Transform } from "../vred/protocol.ts";
import { ask, macro } from "./macro.ts";

type Part = Row<"transform" | "transform_variants" | "clones">;
type Move = SetEdit<"transform"> & { scene: SceneStamp };

/** Where each part goes. A missing value leaves the part alone. */
interface Destination {
  label: string;
  of(part: Part): { transform?: Transform; confirm?: string[] };
}

/** The product's moves in this scene, or in earlier loads of its file, oldest first. */
function recordedMoves({ journal, vred }: Context, ids = journal.ids()): Move[] {
  const moves: Move[] = [];
  for (const { status, scene, changes } of journal.readEach(ids)) {
    const isOurs =
      scene &&
      (scene.epoch === vred.scene.epoch ||
        (scene.file !== "" && scene.file === vred.scene.file && scene.port === vred.scene.port));
    if (status !== "applied" || !isOurs) continue;
    for (const each of setsOf(changes, "transform")) moves.push({ ...each, scene });
  }
  return moves;
}

/** Looks recorded things up for a part of the open scene: by id within the epoch, and by path before it. */
function indexByPart<T>(
  open: SceneStamp,
  entries: T[],
  about: (entry: T) => { target: Target; scene: SceneStamp },
) {
  const key = (target: Target, isThisLoad: boolean) =>
    isThisLoad ? `#${target.id}` : `${target.type}:${target.path}`;
  const index = groupBy(entries, (entry) =>
    key(about(entry).target, about(entry).scene.epoch === open.epoch),
  );
  return (part: Target) => index.get(key(part, true)) ?? index.get(key(part, false)) ?? [];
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
function refuseOthersMoves(part: Part, start: unknown, moves: Move[]): void {
  if (same(part.transform, start)) return;
  const net = moves.length > 0 ? netChange(moves) : undefined;
  if (net && !net.interrupted && same(net.before, start) && same(net.after, part.transform)) return;
  throw changedSince([`The transform of ${part.path}`]);
}

function beforeFirstMove(context: Context, force: boolean): Destination {
  const movesOf = indexByPart(context.vred.scene, recordedMoves(context), (move) => move);
  return {
    label: "where it was",
    of(part) {
      const moves = lastExcursion(movesOf(part));
      if (moves.length === 0) return {};
      const transform = first(moves).before ?? undefined;
      if (!force) refuseOthersMoves(part, transform, moves);
      return {
        transform,
        confirm: crossingReasons(first(moves).scene, context.vred.scene),
      };
    },
  };
}

function asRecorded(
  context: Context,
  label: string,
  { id, scene }: { id: string; scene: SceneStamp },
  values: (Target & { transform?: unknown })[],
  force: boolean,
): Destination {
  const confirm = crossingReasons(scene, context.vred.scene, force);
  const valuesOf = indexByPart(context.vred.scene, values, (target) => ({ target, scene }));
  const since = context.journal.ids().filter((each) => !isNewerId(id, each));
  const movesOf = indexByPart(context.vred.scene, recordedMoves(context, since), (move) => move);
  return {
    label,
    of(part) {
      const transform = valuesOf(part)[0]?.transform as Transform | undefined;
      if (transform && !force) refuseOthersMoves(part, transform, movesOf(part));
      return { transform, confirm };
    },
  };
}

function beforeChange(
  context: Context,
  { id, status, scene, changes }: ChangeRecord,
  force: boolean,
): Destination {
  if (status !== "applied" || !scene)
    throw new ToolError("CONFLICT", `${id} is ${status}, so it moved nothing for certain.`);
  const moves = setsOf(changes, "transform");
  const values = moves.map(({ target, before }) => ({ ...target, transform: before }));
  return asRecorded(context, `where it was before ${id}`, { id, scene }, values, force);
}

function atVariant(variant: string): Destination {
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

/** "Put it back" may well mean an edit that moved nothing. */
function undoHint({ journal, vred }: Context): string {
  const [last] = journal.readEach(journal.ids().slice(-1));
  if (!last?.changes.length || !journal.isApplied(last) || last.scene?.epoch !== vred.scene.epoch) return "";
  return ` Or did you mean "${last.summary}"? undo_change with change_id ${last.id} takes that back.`;
}

const input = {
  unique_paths: uniquePaths,
  to: z
    .enum(["original", "change", "checkpoint", "variant"])
    .optional()
    .describe("Default: original, or what the next three imply"),
  change_id: name.optional().describe("Go to just before this change"),
  checkpoint_id: name.optional().describe("A checkpoint's id or name"),
  variant: name.optional().describe("A transform variant's name"),
  force,
};

export const restoreTransform = macro({
  name: "restore_transform",
  description:
    "Puts parts back exactly: to before they were first moved, before a change, a checkpoint or a transform variant. Use it after moving, turning or scaling.",
  phrases: [
    "put the door back",
    "return the part to where it was",
    "reset its position and rotation",
    "restore the original transform",
    "reassemble the moved parts",
    "move it back to its starting position",
    "snap the seat back home",
    "revert the wheel's transform to the checkpoint",
    "undo the moves on this part",
  ],
  wording: ["put back", "reassemble"],
  goalFree: true,
  input,
  async complete(given, context) {
    const { vred, settings, journal } = context;
    const questions = [];
    if (given.to === "checkpoint" && !given.checkpoint_id) {
      questions.push(
        ask(
          "checkpoint_id",
          "Which checkpoint?",
          listCheckpoints(settings).map(({ id, name }) => name ?? id),
        ),
      );
    }
    if (given.to === "change" && !given.change_id)
      questions.push(ask("change_id", "Before which change?", journal.ids().reverse()));
    if (given.to === "variant" && !given.variant) {
      const parts = await vred.rows({
        from: "nodes",
        refs: given.unique_paths ?? [],
        fields: ["transform_variants"],
      });
      const options = unique(parts.flatMap((part) => part.transform_variants?.map(({ name }) => name) ?? []));
      questions.push(ask("variant", "Which transform variant?", options));
    }
    if (given.unique_paths) return { questions };

    await settle(context);
    await vred.read({});
    const ownMoves = recordedMoves(context).filter(({ scene }) => scene.epoch === vred.scene.epoch);
    const displaced = [...groupBy(ownMoves, ({ target }) => target.id).values()]
      .map((moves) => netChange(lastExcursion(moves)))
      .filter(({ before, after }) => !same(before, after));
    const moved = (await vred.rows({ slots: displaced.map(({ slot }) => slot) })).flatMap(
      (row) => row?.target ?? [],
    );
    const prompt =
      moved.length > 0
        ? "Which parts? These have been moved."
        : `Which parts? vred-mcp has moved none, so give a checkpoint_id or variant too.${undoHint(context)}`;
    return {
      questions: [
        ask(
          "unique_paths",
          prompt,
          moved.map(({ path }) => path),
        ),
        ...questions,
      ],
    };
  },
  async run({ unique_paths, to, change_id, checkpoint_id, variant, force = false }, context) {
    const { vred, settings, journal } = context;
    const implied = Object.entries({ change: change_id, checkpoint: checkpoint_id, variant }).flatMap(
      ([key, value]) => (value ? [key] : []),
    );
    if (unique([...implied, ...(to ? [to] : [])]).length > 1)
      throw invalid("Give one place to go back to, not several.");
    await settle(context);
    const parts = await vred.rows({
      from: "nodes",
      refs: unique_paths,
      fields: ["transform", "transform_variants", "clones"],
    });
    const saved =
      checkpoint_id === undefined ? undefined : await loadCheckpoint(settings, vred, checkpoint_id);
    const destination = saved
      ? asRecorded(
          context,
          `the checkpoint ${checkpoint_id}`,
          saved,
          saved.items.filter(({ kind }) => kind === "node"),
          force,
        )
      : change_id
        ? beforeChange(context, requireRecord(journal, change_id), force)
        : variant
          ? atVariant(variant)
          : beforeFirstMove(context, force);

    const found = parts.map((part) => ({ part, ...destination.of(part) }));
    const unknown = found.filter(({ transform }) => !transform).map(({ part }) => part);
    if (unknown.length === parts.length) {
      const message = `No earlier transform of ${labelsOf(unknown)} is recorded. Only moves made through vred-mcp, checkpoints and transform variants are known.`;
      throw new ToolError("NOT_FOUND", message, undefined, { tool: "list_changes", arguments: {} });
    }
    return commit(context, {
      summary: `Put ${labelsOf(parts)} back to ${destination.label}`,
      changes: found.flatMap(({ part, transform }) =>
        transform ? [change(part, "transform", transform)] : [],
      ),
      confirm: unique(found.flatMap(({ confirm }) => confirm ?? [])),
      skipped:
        unknown.length > 0
          ? [`No earlier transform is recorded for ${labelsOf(unknown)}, which stayed put.`]
          : [],
    });
  },
});
