import { isSameScene } from "../../changes/same-scene.ts";
import type { Session } from "../../changes/session.ts";
import type { Json } from "../../lib/errors.ts";
import { unlessEmpty } from "../../lib/lists.ts";
import { nameTokens } from "../../lib/tokens.ts";
import { listCheckpoints } from "../../scene/checkpoints.ts";
import { isSameInstance, type SceneStamp } from "../../vred/instance.ts";

/** What a goal such as "undo that" may refer to. The scene must have been read. */

export interface EarlierWork {
  your_changes_newest_first?: Json[];
  checkpoints?: Json[];
}

const MAX_READ = 20;
const MAX_CHANGES = 8;
const MAX_CHECKPOINTS = 3;
const MAX_TEXT_LENGTH = 140;
const GAP = { "…": "there may be older ones" };

function isOpen(recorded: SceneStamp | undefined, open: SceneStamp): boolean {
  return recorded !== undefined && isSameInstance(recorded, open) && isSameScene(recorded, open);
}

interface Change {
  id: string;
  flow?: string;
  summary: string;
  time: string;
}

/** This device's last changes that have not been undone, newest first. */
function recentChanges({ journal, caller, vred }: Session, ids: string[]): Change[] {
  const device = caller.device === undefined ? undefined : caller.id;
  const found: Change[] = [];
  for (const record of journal.readEach(ids)) {
    const isOwn = isOpen(record.scene, vred.scene) && record.device?.id === device;
    if (!isOwn || record.changes.length === 0 || !journal.isApplied(record)) continue;
    found.push({ id: record.id, flow: record.flow?.id, summary: record.summary, time: record.time });
  }
  return found;
}

const cut = (text: string) => (text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text);

/** Changes that follow one another in one flow, or in none, share an entry. */
function byFlow(changes: Change[]): Json[] {
  const starts = changes.flatMap(({ flow }, at) => (at === 0 || flow !== changes[at - 1]?.flow ? at : []));
  return starts.map((start, at) => ({
    flow_id: changes[start]?.flow,
    changes: Object.fromEntries(
      changes.slice(start, starts[at + 1]).map(({ id, summary }) => [id, cut(summary)]),
    ),
  }));
}

/** The oldest are left out until it fits. */
export function earlierWork(session: Session, maxTokens: number): EarlierWork {
  const ids = session.journal.ids();
  const changes = recentChanges(session, ids.slice(-MAX_READ).reverse());
  const checkpoints = listCheckpoints(session.settings)
    .filter(({ scene }) => isOpen(scene, session.vred.scene))
    .map(({ id, name, time }) => ({
      checkpoint_id: id,
      name: name && cut(name),
      time,
      before_change: changes.findLast((change) => change.time >= time)?.id,
    }));
  const withGap = (shown: Json[], isWhole: boolean) =>
    unlessEmpty(isWhole || shown.length === 0 ? shown : [...shown, GAP]);
  for (let most = MAX_CHANGES; most > 0; most--) {
    const newest = checkpoints.slice(0, Math.min(most, MAX_CHECKPOINTS));
    const work = {
      your_changes_newest_first: withGap(
        byFlow(changes.slice(0, most)),
        changes.length <= most && ids.length <= MAX_READ,
      ),
      checkpoints: withGap(newest, newest.length === checkpoints.length),
    };
    if (nameTokens(work) <= maxTokens) return work;
  }
  return {};
}
