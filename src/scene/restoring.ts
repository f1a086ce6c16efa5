import type { Journal } from "../changes/journal.ts";
import type { Plan } from "../changes/plan.ts";
import type { ChangeRecord } from "../changes/record.ts";
import { cannotTell } from "../changes/recorded.ts";
import { requireOwnWork } from "../changes/roles.ts";
import { requireSameScene } from "../changes/same-scene.ts";
import type { Session } from "../changes/session.ts";
import { slotKey, slotLabel, targetKey } from "../changes/slots.ts";
import { findStandIns } from "../changes/stand-ins.ts";
import type { Json } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";
import { count, someOf } from "../lib/lists.ts";
import { isNewerId } from "../lib/storage/records.ts";
import { listNote } from "../lib/tables/problems.ts";
import type { Vred } from "../vred/client.ts";
import { anySet, isSet, slotOf } from "../vred/edits.ts";
import { type Property, propertiesWhere } from "../vred/properties.ts";
import { isTarget, targetsIn } from "../vred/target.ts";
import type { Mark } from "../vred/topics/marks.ts";
import { loadCheckpoint } from "./checkpoints.ts";
import { labelsOf } from "./nodes.ts";
import { type Item, recordingOf, type SavedState } from "./state.ts";
import { type Comparison, compareWithScene } from "./state-comparison.ts";

/** Plans the way back to a checkpoint. */

const RESTORED = propertiesWhere(({ checkpoint }) => checkpoint);

const RECORDS_SEARCHED = 500;
/** A checkpoint stores these for comparing only. */
const COMPARED: Property[] = ["name", "look"];

/** Our own edits since a checkpoint that restoring it leaves in place, newest first. */
function editsBeyond(journal: Journal, { id, scene }: SavedState): Json[] {
  const isLater = (change: string) => isNewerId(change, id);
  return [...journal.readEach(journal.ids().filter(isLater).slice(-RECORDS_SEARCHED).reverse())]
    .filter((record) => journal.isApplied(record) && record.scene?.epoch === scene.epoch)
    .filter(({ changes }) => changes.some((edit) => !(isSet(edit) && RESTORED.includes(edit.property))))
    .map(({ id, summary }) => ({ change_id: id, summary }));
}

/** What a checkpoint holds and restoring it cannot vouch for, each as a sentence. */
function shortfalls({ changes, removed, reparented, uncertain, lost }: Comparison): string[] {
  const isHeld = (item: Item) => RESTORED.some((property) => item[property] !== undefined);
  const byPosition = changes.filter(
    ({ property, before }) => property === "chosen" && isRecord(before) && !isTarget(before),
  );
  const paths = (items: Item[]) => someOf(items.map(({ path }) => path));
  const say = <T>(items: T[], sentence: (items: T[]) => string) =>
    items.length > 0 ? [sentence(items)] : [];
  return [
    ...say(removed.filter(isHeld), (items) => `Gone since, and not restored: ${labelsOf(items)}.`),
    ...say(uncertain.filter(isHeld), (items) => `${cannotTell(paths(items))} They were left alone.`),
    ...say(
      reparented,
      (items) => `Discarded or under another parent since, and so not put back: ${paths(items)}.`,
    ),
    ...say(lost, (edits) => `The earlier value cannot be found for ${someOf(edits.map(slotLabel))}.`),
    ...say(
      byPosition,
      (edits) =>
        `This older checkpoint holds only a position in the list for ${someOf(edits.map(slotLabel))}. Check that the right one shows.`,
    ),
  ];
}

/** Moves to `uncertain` or `lost` the changes that, after a reload, may be about a copy of what was recorded. */
async function withoutStandIns(vred: Vred, saved: SavedState, comparison: Comparison): Promise<Comparison> {
  const { changes, added, uncertain, lost, pairs } = comparison;
  const isAllAccountedFor = !saved.subtree && added.length + uncertain.length === 0;
  if (saved.scene.epoch === vred.scene.epoch || isAllAccountedFor) return comparison;
  const restored = changes.filter(({ property }) => RESTORED.includes(property));
  const named = targetsIn(restored.map(({ before }) => before));
  const slots = [...restored.map(slotOf), ...named.map((target) => ({ target, property: "name" as const }))];
  const standIns = await findStandIns(vred, recordingOf(saved), pairs, slots);
  const isStandIn = (target?: Mark) => target !== undefined && standIns.has(targetKey(target));
  const certain = changes.filter(({ target }) => !isStandIn(target));
  return {
    ...comparison,
    changes: certain.filter(({ before }) => !targetsIn(before).some(isStandIn)),
    lost: [...lost, ...certain.filter(({ before }) => targetsIn(before).some(isStandIn))],
    uncertain: [...uncertain, ...saved.items.filter((item) => isStandIn(pairs.get(targetKey(item))))],
  };
}

export async function planRestore(session: Session, reference: string, force?: boolean): Promise<Plan> {
  const { vred, settings, journal } = session;
  const saved = await loadCheckpoint(settings, vred, reference);
  const compared = await compareWithScene(vred, saved, [...RESTORED, ...COMPARED]);
  const confirm = requireSameScene(saved.scene, vred.scene, force);
  const comparison = await withoutStandIns(vred, saved, compared);
  // Under another parent, the stored transform would put a node somewhere else.
  const reparented = new Set(comparison.reparented.map(({ id }) => id));
  const left = comparison.changes.filter(({ property }) => COMPARED.includes(property));
  const changes = comparison.changes.filter(
    ({ target, property }) =>
      RESTORED.includes(property) && !(property === "transform" && reparented.has(target.id)),
  );
  const restored = new Set(changes.map((change) => slotKey(change)));
  const isTakenBack = (record: ChangeRecord) =>
    journal.isApplied(record) &&
    record.scene?.epoch === vred.scene.epoch &&
    record.changes.some((edit) => restored.has(slotKey(edit)));
  if (!force) requireOwnWork(session, [...journal.after(saved.id)].filter(isTakenBack));
  const fresh = comparison.added.filter(({ kind }) => kind === "node");
  const freshMaterials = comparison.added.filter(({ kind }) => kind === "material").map(({ name }) => name);
  const skipped = shortfalls(comparison);
  const beyond = editsBeyond(journal, saved);
  return {
    reply: { not_taken_back: beyond.length > 0 ? beyond : undefined },
    summary: `Restore the checkpoint ${reference}`,
    changes: changes.map((each) => ({
      ...anySet(each.target, each.property, each.after, each.before),
      clones: each.clones,
    })),
    confirm,
    skipped,
    whyUnchanged: `The scene is as the checkpoint has it${skipped.length + left.length > 0 ? ", but for what cannot be restored" : ""}.`,
    notes: [
      ...listNote(
        "Changed since, but a checkpoint restores no names or material colours",
        left.map(slotLabel),
      ),
      ...listNote("Materials added since, left alone", freshMaterials),
      ...(beyond.length > 0
        ? ["A checkpoint does not hold the edits in not_taken_back. undo_change takes them back."]
        : []),
      ...skipped,
      ...(fresh.length > 0
        ? [`${count(fresh.length, "node")} added since, left alone: ${labelsOf(fresh)}.`]
        : []),
    ],
  };
}
