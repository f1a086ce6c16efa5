import * as z from "zod";
import { commit } from "../changes/commit.ts";
import { requireRecord } from "../changes/lookup.ts";
import { change } from "../changes/plan.ts";
import { cannotTell } from "../changes/recorded.ts";
import { settle } from "../changes/settle.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { unique } from "../lib/lists.ts";
import { listCheckpoints, loadCheckpoint } from "../scene/checkpoints.ts";
import {
  asRecorded,
  atCheckpoint,
  atVariant,
  beforeChange,
  beforeFirstMove,
  displacedParts,
} from "../scene/earlier-transforms.ts";
import { labelsOf } from "../scene/nodes.ts";
import { force, name, uniquePaths } from "../tool/inputs.ts";
import type { Context } from "../tool/tool.ts";
import { ask, macro } from "./macro.ts";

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
    const moved = await displacedParts(context);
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
      fields: ["transform", "transform_variants", "clones", "parent"],
    });
    const moment = checkpoint_id
      ? atCheckpoint(await loadCheckpoint(settings, vred, checkpoint_id), checkpoint_id)
      : change_id && beforeChange(requireRecord(journal, change_id));
    const destination = moment
      ? await asRecorded(context, parts, moment, force)
      : variant
        ? atVariant(variant)
        : await beforeFirstMove(context, parts, force);

    const found = parts.map((part) => ({ part, ...destination.of(part) }));
    const unknown = found.filter(({ transform }) => !transform).map(({ part }) => part);
    const uncertain = unknown.filter((part) => destination.isUncertain?.(part));
    if (uncertain.length > 0) {
      const message = `${cannotTell(`the record of ${labelsOf(uncertain)}`)} Nothing was moved.`;
      throw new ToolError("CONFLICT", message, { uncertain: uncertain.slice(0, 20).map(({ path }) => path) });
    }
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
