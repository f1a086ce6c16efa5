import { isSameScene } from "../../changes/recorded.ts";
import type { Session } from "../../changes/session.ts";
import type { Json } from "../../lib/errors.ts";
import { groupBy, unlessEmpty } from "../../lib/lists.ts";
import { nameTokens } from "../../lib/tokens.ts";
import { listCheckpoints } from "../../scene/checkpoints.ts";
import { isSameInstance, type SceneStamp } from "../../vred/instance.ts";

/** What a goal such as "undo that" may refer to. The scene must have been read. */

export interface EarlierWork {
  your_changes_newest_first?: Json[];
  checkpoints?: Json[];
}

const MAX_READ = 20;
const MAX_CHANGES = 6;
const MAX_CHECKPOINTS = 2;
const MAX_TEXT_LENGTH = 70;

function isOpen(recorded: SceneStamp | undefined, open: SceneStamp): boolean {
  return recorded !== undefined && isSameInstance(recorded, open) && isSameScene(recorded, open);
}

interface Change {
  id: string;
  flow?: string;
  summary: string;
}

/** This device's last changes that have not been undone, newest first. */
function recentChanges({ journal, caller, vred }: Session): Change[] {
  const device = caller.device === undefined ? undefined : caller.id;
  const found: Change[] = [];
  for (const record of journal.readEach(journal.ids().slice(-MAX_READ).reverse())) {
    const isOwn = isOpen(record.scene, vred.scene) && record.device?.id === device;
    if (!isOwn || record.changes.length === 0 || !journal.isApplied(record)) continue;
    found.push({ id: record.id, flow: record.flow?.id, summary: record.summary.slice(0, MAX_TEXT_LENGTH) });
    if (found.length === MAX_CHANGES) break;
  }
  return found;
}

function byFlow(changes: Change[]): Json[] {
  return [...groupBy(changes, ({ id, flow }) => flow ?? id).values()].map((some) => ({
    flow_id: some[0]?.flow,
    changes: Object.fromEntries(some.map(({ id, summary }) => [id, summary])),
  }));
}

/** The oldest are left out until it fits. */
export function earlierWork(session: Session, maxTokens: number): EarlierWork {
  const changes = recentChanges(session);
  const checkpoints = listCheckpoints(session.settings)
    .filter(({ scene }) => isOpen(scene, session.vred.scene))
    .slice(0, MAX_CHECKPOINTS)
    .map(({ id, name, time }) => ({ checkpoint_id: id, name: name?.slice(0, MAX_TEXT_LENGTH), time }));
  for (let most = MAX_CHANGES; most > 0; most--) {
    const work = {
      your_changes_newest_first: unlessEmpty(byFlow(changes.slice(0, most))),
      checkpoints: unlessEmpty(checkpoints.slice(0, most)),
    };
    if (nameTokens(work) <= maxTokens) return work;
  }
  return {};
}
