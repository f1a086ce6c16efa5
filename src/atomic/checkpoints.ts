import * as z from "zod";
import type { Journal } from "../changes/journal.ts";
import { crossingReasons } from "../changes/recorded.ts";
import type { Json } from "../lib/errors.ts";
import { count, someOf } from "../lib/lists.ts";
import { isNewerId } from "../lib/storage/records.ts";
import { loadCheckpoint, type SavedState, stores } from "../scene/checkpoints.ts";
import { labelsOf } from "../scene/nodes.ts";
import { compareStates, readState, readStateLike } from "../scene/state.ts";
import { name, uniquePath } from "../tool/inputs.ts";
import { editTool, tool } from "../tool/tool.ts";
import { anySet, isSet } from "../vred/edits.ts";
import { PROPERTIES, propertiesWhere } from "../vred/properties.ts";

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
      force: z.boolean().optional().describe("Accept one made through another port"),
    },
    async plan({ checkpoint_id, force }, { vred, settings, journal }) {
      const saved = await loadCheckpoint(settings, vred, checkpoint_id);
      const now = await readStateLike(vred, saved);
      const confirm = crossingReasons(saved.scene, now.scene, force);
      const { changes, added, removed, lost } = compareStates(saved, now, RESTORED);
      const isNode = ({ kind }: { kind: string }) => kind === "node";
      const [fresh, gone] = [added.filter(isNode), removed.filter(isNode)];
      const beyond = editsBeyond(journal, saved);
      return {
        reply: { not_taken_back: beyond.length > 0 ? beyond : undefined },
        summary: `Restore the checkpoint ${checkpoint_id}`,
        changes: changes.map((each) => ({
          ...anySet(each.target, each.property, each.after, each.before),
          clones: each.clones,
        })),
        confirm,
        notes: [
          beyond.length > 0 ? `${NOT_HELD} undo_change takes back those in not_taken_back.` : NOT_HELD,
          ...(gone.length > 0 ? [`Gone since, and not restored: ${labelsOf(gone)}.`] : []),
          ...(fresh.length > 0
            ? [`${count(fresh.length, "node")} added since, left alone: ${labelsOf(fresh)}.`]
            : []),
          ...(lost.length > 0
            ? [
                `Its earlier value cannot be found: ${someOf(lost.map((each) => `${PROPERTIES[each.property].label} of ${each.target.path}`))}.`,
              ]
            : []),
        ],
      };
    },
  }),
];
