import type { ChangeRecord } from "../../changes/record.ts";
import { isSameScene } from "../../changes/same-scene.ts";
import type { Session } from "../../changes/session.ts";
import type { Json } from "../../lib/errors.ts";
import { unlessEmpty } from "../../lib/lists.ts";
import { truncate } from "../../lib/text.ts";
import { nameTokens } from "../../lib/tokens.ts";
import { listCheckpoints } from "../../scene/checkpoints.ts";
import { isSameInstance, type SceneStamp } from "../../vred/instance.ts";

/** What a goal such as "undo that" may refer to. The scene must have been read. */

export interface EarlierWork {
  your_changes_newest_first?: Json[];
  undo_to_redo?: Json;
  checkpoints?: Json[];
}

const MAX_READ = 20;
const MAX_CHANGES = 8;
const MAX_UNDOS = 2;
const MAX_CHECKPOINTS = 3;
const MAX_TEXT_LENGTH = 140;
const GAP = { "…": "there may be older ones" };

function isOpen(recorded: SceneStamp | undefined, open: SceneStamp): boolean {
  return recorded !== undefined && isSameInstance(recorded, open) && isSameScene(recorded, open);
}

/** This device's last changes and undos in the open scene that have not been undone, newest first. */
function recentRecords({ journal, caller, vred }: Session, ids: string[]): ChangeRecord[] {
  const device = caller.device === undefined ? undefined : caller.id;
  return [...journal.readEach(ids)].filter(
    ({ id, scene, status, changes, ...record }) =>
      isOpen(scene, vred.scene) &&
      record.device?.id === device &&
      changes.length > 0 &&
      status === "applied" &&
      !journal.undoneBy(id),
  );
}

const cut = (text: string) => truncate(text, MAX_TEXT_LENGTH);

function summariesOf(records: ChangeRecord[]): Json {
  return Object.fromEntries(records.map(({ id, summary }) => [id, cut(summary)]));
}

/** Changes that follow one another in one flow, or in none, share an entry. */
function byFlow(changes: ChangeRecord[]): Json[] {
  const starts = changes.flatMap(({ flow }, at) =>
    at === 0 || flow?.id !== changes[at - 1]?.flow?.id ? at : [],
  );
  return starts.map((start, at) => ({
    flow_id: changes[start]?.flow?.id,
    changes: summariesOf(changes.slice(start, starts[at + 1])),
  }));
}

/** The oldest are left out until it fits. */
export function earlierWork(session: Session, maxTokens: number): EarlierWork {
  const ids = session.journal.ids();
  const records = recentRecords(session, ids.slice(-MAX_READ).reverse());
  const [changes, undos] = [records.filter(({ undoes }) => !undoes), records.filter(({ undoes }) => undoes)];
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
      undo_to_redo: undos.length > 0 ? summariesOf(undos.slice(0, Math.min(most, MAX_UNDOS))) : undefined,
      checkpoints: withGap(newest, newest.length === checkpoints.length),
    };
    if (nameTokens(work) <= maxTokens) return work;
  }
  return {};
}
