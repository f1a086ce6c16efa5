import { describeChange } from "../changes/plan.ts";
import type { Settings } from "../config/settings.ts";
import { type Json, ToolError } from "../lib/errors.ts";
import { groupBy } from "../lib/lists.ts";
import { newId } from "../lib/storage/records.ts";
import { KEPT_DAYS, store } from "../scene/snapshots.ts";
import { type Item, readState, type SceneState } from "../scene/state.ts";
import { type Comparison, compareStates, compareWithScene } from "../scene/state-comparison.ts";
import { name, uniquePath } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";
import { PROPERTIES, propertiesWhere } from "../vred/properties.ts";

const COMPARED = propertiesWhere(({ snapshot }) => snapshot !== false);

function load(settings: Settings, id: string): SceneState {
  const snapshot = store(settings).read(id);
  if (snapshot) return snapshot;
  const message = `There is no snapshot '${id}'. Snapshots are kept for ${KEPT_DAYS} days.`;
  throw new ToolError("NOT_FOUND", message, { options: store(settings).ids().slice(-10) });
}

function differences(
  before: SceneState,
  { changes, added, removed, reparented, uncertain, lost }: Comparison,
): ({ kind: string } & Json)[] {
  // Of a subtree, only the nodes are a complete list.
  const listed = (kind: string, items: Item[]) =>
    items
      .filter((item) => item.kind === "node" || !before.subtree)
      .map((item) => ({
        kind,
        [item.kind === "node" && !item.pathless ? "unique_path" : item.kind]: item.path,
      }));
  return [
    ...listed("uncertain", uncertain),
    ...listed("added", added),
    ...listed("removed", removed),
    ...listed("reparented", reparented),
    ...[...changes, ...lost].map((each) => ({
      kind: PROPERTIES[each.property].snapshot || each.property,
      ...describeChange(each),
    })),
  ];
}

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
    async run(args, { vred, settings }) {
      const before = load(settings, args.before);
      const after = args.after === undefined ? undefined : load(settings, args.after);
      const comparison = after
        ? compareStates(before, after, COMPARED)
        : await compareWithScene(vred, before, COMPARED);
      if (!comparison.isSameGround)
        throw new ToolError("CONFLICT", "The two snapshots cover different subtrees.");
      const all = differences(before, comparison);
      const counts = Object.fromEntries(
        [...groupBy(all, ({ kind }) => kind)].map(([kind, rows]) => [kind, rows.length]),
      );
      const matched_by =
        before.scene.epoch === (after ?? vred).scene.epoch
          ? undefined
          : "name, type, parent and shape, since the scene was loaded again";
      return { identical: all.length === 0, counts, matched_by, ...pageOf("differences", all, args) };
    },
  }),
];
