import { ToolError } from "../lib/errors.ts";
import { first, someOf } from "../lib/lists.ts";
import { isNewerId } from "../lib/storage/records.ts";
import type { Edit, Place } from "../vred/edits.ts";
import { ranTogether } from "../vred/instance.ts";
import { type Target, targetsIn } from "../vred/target.ts";
import type { Journal } from "./journal.ts";
import { matchMarks } from "./matching.ts";
import type { ChangeRecord } from "./record.ts";
import { isSameScene } from "./same-scene.ts";
import { isView, slotKey, targetKey } from "./slots.ts";

/** Which later edits would be broken by undoing an earlier one alone. */

type KeyOf = (target: Target) => string;

/** The gap that a node leaves, by the node before it. */
function gapKey({ parent, follows }: Place, keyOf: KeyOf): string {
  return follows ? `after ${keyOf(follows)}` : `first in ${keyOf(parent)}`;
}

/** What undoing the edit would change or take away. */
function provides(edit: Edit, keyOf: KeyOf): string[] {
  const slot = slotKey(edit, keyOf);
  if (edit.op === "move") return [slot, gapKey(edit.from, keyOf), `after ${keyOf(edit.target)}`];
  return edit.op === "create" ? [slot, keyOf(edit.target)] : [slot];
}

/** What must stay as it is for the edit to hold, and to be undone exactly. */
function needs(edit: Edit, keyOf: KeyOf): string[] {
  const slot = slotKey(edit, keyOf);
  if (edit.op !== "move") return isView(edit) ? [slot] : [slot, ...targetsIn(edit).map(keyOf)];
  const { target, from, to } = edit;
  return [slot, keyOf(target), keyOf(to.parent), gapKey(from, keyOf), `after ${keyOf(target)}`];
}

function isOfOneScene({ scene: earlier }: ChangeRecord, { scene: later }: ChangeRecord): boolean {
  return Boolean(earlier && later && isSameScene(earlier, later) && !ranTogether(earlier, later));
}

/** Keys that are equal for one object in two records. Across loads, what the marks leave open goes by its path. */
function commonKeys(earlier: ChangeRecord, later: ChangeRecord) {
  if (earlier.scene?.epoch === later.scene?.epoch) return { earlierKey: targetKey, laterKey: targetKey };
  const { pairs } = matchMarks(earlier.marks ?? [], later.marks ?? []);
  const paired = new Set([...pairs.values()].map(targetKey));
  const byPath = ({ kind, path }: Target) => `${kind} at ${path}`;
  return {
    earlierKey(target: Target) {
      const match = pairs.get(targetKey(target));
      return match ? targetKey(match) : byPath(target);
    },
    laterKey: (target: Target) => (paired.has(targetKey(target)) ? targetKey(target) : byPath(target)),
  };
}

function dependsOn(later: ChangeRecord, earlier: ChangeRecord): boolean {
  if (!isOfOneScene(earlier, later)) return false;
  const { earlierKey, laterKey } = commonKeys(earlier, later);
  const work = earlier.changes.filter((edit) => !isView(edit));
  const provided = new Set(
    (work.length > 0 ? work : earlier.changes).flatMap((edit) => provides(edit, earlierKey)),
  );
  return [...later.changes, ...(later.kept ?? [])].some((edit) =>
    needs(edit, laterKey).some((key) => provided.has(key)),
  );
}

/** The later edits that are still applied and depend on these, directly or through one another. */
function dependents(journal: Journal, records: ChangeRecord[]): ChangeRecord[] {
  const found: ChangeRecord[] = [];
  for (const later of journal.after(first(records).id)) {
    const isInScene = later.status === "applied" && later.changes.length > 0 && !journal.undoneBy(later.id);
    if (!isInScene || records.some(({ id }) => id === later.id)) continue;
    // An edit and its undo cancel out. Only bringing an edit back can depend on what was undone since.
    const isAfter = ({ id, undoes }: ChangeRecord) =>
      isNewerId(later.id, id) &&
      (!later.undoes || (undoes && later.undoes.some((undone) => isNewerId(id, undone))));
    if ([...records, ...found].some((earlier) => isAfter(earlier) && dependsOn(later, earlier)))
      found.push(later);
  }
  return found;
}

export function refuseDependents(journal: Journal, records: ChangeRecord[]): void {
  const later = dependents(journal, records);
  if (later.length === 0) return;
  const message =
    `Later edits depend on this one: ${someOf(later.map(({ summary }) => `"${summary}"`))}. Nothing was changed. ` +
    "Undo the later change first or undo them together or, if the user agrees to overwrite them, pass force.";
  const details = { later: later.slice(0, 20).map(({ id, summary }) => ({ change_id: id, summary })) };
  const change_ids = [...records, ...later].map(({ id }) => id);
  throw new ToolError("CONFLICT", message, details, { tool: "undo_change", arguments: { change_ids } });
}

/**
 * The records' edits, without those whose slots the forced undo of an earlier edit has taken further
 * back since. Undoing these would bring that earlier edit's values back.
 */
export function editsInEffect(journal: Journal, records: ChangeRecord[]): Edit[] {
  if (records.length === 0) return [];
  const undos = [...journal.after(first(records).id)].filter(
    ({ id, status, undoes }) => undoes && status === "applied" && !journal.undoneBy(id),
  );
  return records.flatMap((record) => {
    const ids = undos
      .filter((undo) => !record.undoes && isNewerId(undo.id, record.id))
      .flatMap((undo) => undo.undoes?.filter((undone) => isNewerId(record.id, undone)) ?? []);
    let edits = record.changes;
    for (const earlier of journal.readEach(ids)) {
      if (earlier.undoes || !isOfOneScene(earlier, record)) continue;
      const { earlierKey, laterKey } = commonKeys(earlier, record);
      const overwritten = new Set(earlier.changes.map((edit) => slotKey(edit, earlierKey)));
      edits = edits.filter((edit) => isView(edit) || !overwritten.has(slotKey(edit, laterKey)));
    }
    return edits;
  });
}
