import { isSameScene } from "../../changes/recorded.ts";
import type { Session } from "../../changes/session.ts";
import type { Json } from "../../lib/errors.ts";
import { groupBy } from "../../lib/lists.ts";
import { isSameInstance } from "../../vred/instance.ts";

const MAX_READ = 20;
const MAX_SHOWN = 6;
const MAX_SUMMARY_LENGTH = 70;

/** This device's last changes that are still in the open scene, newest first, by flow. The scene must have been read. */
export function recentChanges({ journal, caller, vred }: Session): Json[] {
  const device = caller.device === undefined ? undefined : caller.id;
  const shown = [];
  for (const record of journal.readEach(journal.ids().slice(-MAX_READ).reverse())) {
    const { scene, changes } = record;
    const isHere = scene && isSameInstance(scene, vred.scene) && isSameScene(scene, vred.scene);
    if (!isHere || record.device?.id !== device || changes.length === 0 || !journal.isApplied(record))
      continue;
    shown.push({
      id: record.id,
      flow: record.flow?.id,
      summary: record.summary.slice(0, MAX_SUMMARY_LENGTH),
    });
    if (shown.length === MAX_SHOWN) break;
  }
  return [...groupBy(shown, ({ id, flow }) => flow ?? id).values()].map((changes) => ({
    flow_id: changes[0]?.flow,
    changes: Object.fromEntries(changes.map(({ id, summary }) => [id, summary])),
  }));
}
