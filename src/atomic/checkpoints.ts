import * as z from "zod";
import { stores } from "../scene/checkpoints.ts";
import { planRestore } from "../scene/restoring.ts";
import { readState } from "../scene/state.ts";
import { name, uniquePath } from "../tool/inputs.ts";
import { editTool, tool } from "../tool/tool.ts";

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
      "Puts the scene back as a checkpoint has it, the artist's later edits included. Use it to return to a stored state; it can be undone. Names, colours, notes, variant sets and the section plane stay.",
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
    plan: ({ checkpoint_id, force }, context) => planRestore(context, checkpoint_id, force),
  }),
];
