import { newId } from "../lib/storage/records.ts";
import { compareSnapshots } from "../scene/snapshot-differences.ts";
import { store } from "../scene/snapshots.ts";
import { readState } from "../scene/state.ts";
import { name, uniquePath } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

export const snapshotTools = [
  tool({
    name: "capture_scene_snapshot",
    description:
      "Records the scene's state as data and gives its id. Use it to find out later what has changed; it is no picture.",
    phrases: [
      "record a baseline to diff against",
      "note the current state for later comparison",
      "take a snapshot of the scene's state",
      "fingerprint the scene before editing",
      "snapshot the state before editing",
      "take a baseline snapshot",
    ],
    input: { subtree: uniquePath.optional() },
    writes: () => true,
    async run({ subtree }, { vred, settings }) {
      const state = await readState(vred, subtree);
      const id = newId("snap");
      store(settings).write({ id, ...state });
      return { snapshot_id: id, nodes: state.items.filter(({ kind }) => kind === "node").length };
    },
  }),

  tool({
    name: "compare_scene_snapshots",
    description:
      "Lists what differs between two snapshots, or one and now: added, removed, moved, material, selection, camera. Use it to see anyone's edits.",
    phrases: [
      "what changed since the baseline",
      "diff the scene before and after",
      "did anything move",
      "compare two snapshots",
      "which nodes were added, removed or moved since the snapshot",
    ],
    input: {
      before: name.describe("A snapshot_id"),
      after: name.optional().describe("Default: the scene now"),
      ...paging,
    },
    async run(args, context) {
      const { all, counts, matched_by } = await compareSnapshots(context, args.before, args.after);
      return { identical: all.length === 0, counts, matched_by, ...pageOf("differences", all, args) };
    },
  }),
];
