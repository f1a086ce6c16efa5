import { describeChange } from "../changes/plan.ts";
import type { Session } from "../changes/session.ts";
import type { Settings } from "../config/settings.ts";
import { type Json, ToolError } from "../lib/errors.ts";
import { groupBy } from "../lib/lists.ts";
import { PROPERTIES, propertiesWhere } from "../vred/properties.ts";
import { KEPT_DAYS, store } from "./snapshots.ts";
import type { Item, SceneState } from "./state.ts";
import { type Comparison, compareStates, compareWithScene } from "./state-comparison.ts";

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

/** Without `afterId`, the snapshot is compared with the scene as it is now. */
export async function compareSnapshots({ vred, settings }: Session, beforeId: string, afterId?: string) {
  const before = load(settings, beforeId);
  const after = afterId === undefined ? undefined : load(settings, afterId);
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
  return { all, counts, matched_by };
}
