import * as z from "zod";
import type { Journal } from "../changes/journal.ts";
import type { ChangeRecord } from "../changes/record.ts";
import { cannotTell, crossingReasons } from "../changes/recorded.ts";
import { requireOwnWork } from "../changes/roles.ts";
import { slotKey, slotLabel } from "../changes/slots.ts";
import type { Json } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";
import { count, someOf } from "../lib/lists.ts";
import { isNewerId } from "../lib/storage/records.ts";
import { loadCheckpoint, stores } from "../scene/checkpoints.ts";
import { labelsOf } from "../scene/nodes.ts";
import { type Item, readState, type SavedState } from "../scene/state.ts";
import { type Comparison, compareWithScene } from "../scene/state-comparison.ts";
import { name, uniquePath } from "../tool/inputs.ts";
import { editTool, tool } from "../tool/tool.ts";
import { anySet, isSet } from "../vred/edits.ts";
import { propertiesWhere } from "../vred/properties.ts";
import { isTarget } from "../vred/target.ts";

const RESTORED = propertiesWhere(({ checkpoint }) => checkpoint);

const RECORDS_SEARCHED = 500;
const NOT_HELD =
  "A checkpoint does not hold names, material colours, the selection or the section plane, and removes no new viewpoint, note, material or variant set.";

/** Our own edits since a checkpoint that restoring it leaves in place, newest first. */
function editsBeyond(journal: Journal, { id, scene }: SavedState): Json[] {
  const isLater = (change: string) => isNewerId(change, id);
  return [...journal.readEach(journal.ids().filter(isLater).slice(-RECORDS_SEARCHED).reverse())]
    .filter((record) => journal.isApplied(record) && record.scene?.epoch === scene.epoch)
    .filter(({ changes }) => changes.some((edit) => !(isSet(edit) && RESTORED.includes(edit.property))))
    .map(({ id, summary }) => ({ change_id: id, summary }));
}

/** What a checkpoint holds and restoring it cannot vouch for, each as a sentence. */
function shortfalls({ changes, removed, reparented, uncertain, lost }: Comparison): string[] {
  const isHeld = (item: Item) => RESTORED.some((property) => item[property] !== undefined);
  const byPosition = changes.filter(
    ({ property, before }) => property === "chosen" && isRecord(before) && !isTarget(before),
  );
  const paths = (items: Item[]) => someOf(items.map(({ path }) => path));
  const say = <T>(items: T[], sentence: (items: T[]) => string) =>
    items.length > 0 ? [sentence(items)] : [];
  return [
    ...say(removed.filter(isHeld), (items) => `Gone since, and not restored: ${labelsOf(items)}.`),
    ...say(uncertain.filter(isHeld), (items) => `${cannotTell(paths(items))} They were left alone.`),
    ...say(
      reparented,
      (items) => `Discarded or under another parent since, and so not put back: ${paths(items)}.`,
    ),
    ...say(lost, (edits) => `The earlier value cannot be found for ${someOf(edits.map(slotLabel))}.`),
    ...say(
      byPosition,
      (edits) =>
        `This older checkpoint holds only a position in the list for ${someOf(edits.map(slotLabel))}. Check that the right one shows.`,
    ),
  ];
}

export const checkpointTools = [
  tool({
    name: "create_checkpoint",
    description:
      "Stores visibility, transforms, switch choices, material assignments, lights and cameras, of the scene or a subtree. Use it before experimenting.",
    phrases: [
      "remember how everything is now",
      "make a restore point",
      "save this state so we can come back",
      "create a checkpoint before I experiment",
      "set a safe point to roll back to",
      "make a rollback point",
      "checkpoint before risky edits",
      "stash the state so that we can roll back later",
      "new savepoint",
      "checkpoint now",
    ],
    effect: "write_file",
    input: { name: name.optional(), subtree: uniquePath.optional() },
    async run({ name, subtree }, { vred, settings, journal, callTo }) {
      const state = await readState(vred, subtree);
      const { labels, states } = stores(settings);
      const id = journal.sequence.next("cp");
      states.write({ id, ...state });
      labels.write({ id, name, time: new Date().toISOString(), scene: state.scene });
      const nodes = state.items.filter(({ kind }) => kind === "node").length;
      return {
        checkpoint_id: id,
        name,
        nodes,
        restore_call: callTo("restore_checkpoint", { checkpoint_id: id }),
      };
    },
  }),

  editTool({
    name: "restore_checkpoint",
    description:
      "Puts the scene back as a checkpoint has it, the artist's later edits included. Use it to return to a stored state; it can be undone.",
    phrases: [
      "go back to the restore point",
      "return to the state we saved earlier",
      "reset to the checkpoint",
      "roll the whole scene back to a checkpoint",
      "revert everything to the save point",
    ],
    goalFree: true,
    input: {
      checkpoint_id: name.describe("Its id or name"),
      force: z
        .boolean()
        .optional()
        .describe("Accept one made through another port, or take back another device's edits"),
    },
    async plan({ checkpoint_id, force }, { vred, settings, journal, caller }) {
      const saved = await loadCheckpoint(settings, vred, checkpoint_id);
      const comparison = await compareWithScene(vred, saved, RESTORED);
      const confirm = crossingReasons(saved.scene, vred.scene, force);
      // Under another parent, the stored transform would put a node somewhere else.
      const reparented = new Set(comparison.reparented.map(({ id }) => id));
      const changes = comparison.changes.filter(
        ({ target, property }) => !(property === "transform" && reparented.has(target.id)),
      );
      const restored = new Set(
        changes.map(({ target, property }) => slotKey(anySet(target, property, null, null))),
      );
      const isTakenBack = (record: ChangeRecord) =>
        journal.isApplied(record) &&
        record.scene?.epoch === vred.scene.epoch &&
        record.changes.some((edit) => restored.has(slotKey(edit)));
      if (!force) requireOwnWork({ caller }, [...journal.after(saved.id)].filter(isTakenBack));
      const fresh = comparison.added.filter(({ kind }) => kind === "node");
      const skipped = shortfalls(comparison);
      const beyond = editsBeyond(journal, saved);
      return {
        reply: { not_taken_back: beyond.length > 0 ? beyond : undefined },
        summary: `Restore the checkpoint ${checkpoint_id}`,
        changes: changes.map((each) => ({
          ...anySet(each.target, each.property, each.after, each.before),
          clones: each.clones,
        })),
        confirm,
        skipped,
        whyUnchanged: `The scene is as the checkpoint has it${skipped.length > 0 ? ", but for what cannot be restored" : ""}.`,
        notes: [
          beyond.length > 0 ? `${NOT_HELD} undo_change takes back those in not_taken_back.` : NOT_HELD,
          ...skipped,
          ...(fresh.length > 0
            ? [`${count(fresh.length, "node")} added since, left alone: ${labelsOf(fresh)}.`]
            : []),
        ],
      };
    },
  }),
];
