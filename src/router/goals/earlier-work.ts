import { isSameScene } from "../../changes/recorded.ts";
import type { Session } from "../../changes/session.ts";
import type { Json } from "../../lib/errors.ts";
import { groupBy, unlessEmpty } from "../../lib/lists.ts";
import { listCheckpoints } from "../../scene/checkpoints.ts";
import { isSameInstance, type SceneStamp } from "../../vred/instance.ts";

/** What a goal such as "undo that" may refer to. The scene must have been read. */

export interface EarlierWork {
  recent_changes?: Json[];
  checkpoints?: Json[];
}

const MAX_READ = 20;
const MAX_CHANGES = 6;
const MAX_CHECKPOINTS = 2;
const MAX_TEXT_LENGTH = 70;

function isOpen(recorded: SceneStamp | undefined, open: SceneStamp): boolean {
  return recorded !== undefined && isSameInstance(recorded, open) && isSameScene(recorded, open);
}

/** This device's last changes that have not been undone, newest first, by flow. */
function recentChanges({ journal, caller, vred }: Session): Json[] {
  const device = caller.device === undefined ? undefined : caller.id;
  const shown = [];
  for (const record of journal.readEach(journal.ids().slice(-MAX_READ).reverse())) {
    const isOwn = isOpen(record.scene, vred.scene) && record.device?.id === device;
    if (!isOwn || record.changes.length === 0 || !journal.isApplied(record)) continue;
    shown.push({ id: record.id, flow: record.flow?.id, summary: record.summary.slice(0, MAX_TEXT_LENGTH) });
    if (shown.length === MAX_CHANGES) break;
  }
  return [...groupBy(shown, ({ id, flow }) => flow ?? id).values()].map((changes) => ({
    flow_id: changes[0]?.flow,
    changes: Object.fromEntries(changes.map(({ id, summary }) => [id, summary])),
  }));
}

export function earlierWork(session: Session): EarlierWork {
  const checkpoints = listCheckpoints(session.settings)
    .filter(({ scene }) => isOpen(scene, session.vred.scene))
    .slice(0, MAX_CHECKPOINTS)
    .map(({ id, name, time }) => ({ checkpoint_id: id, name: name?.slice(0, MAX_TEXT_LENGTH), time }));
  return { recent_changes: unlessEmpty(recentChanges(session)), checkpoints: unlessEmpty(checkpoints) };
}
