import { ToolError } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";
import { someOf, unique } from "../lib/lists.ts";
import { anySet, type Edit, isSet, placeIn, type SetEdit, valuesOf } from "../vred/edits.ts";
import { type Target, targetsIn } from "../vred/target.ts";
import { editsInEffect, refuseDependents } from "./dependents.ts";
import type { Plan } from "./plan.ts";
import type { ChangeRecord } from "./record.ts";
import { type Current, cannotTell, findRecorded } from "./recorded.ts";
import { reorderedByHand } from "./reordered.ts";
import { requireOwnWork } from "./roles.ts";
import { requireSameScene } from "./same-scene.ts";
import type { Session } from "./session.ts";
import { isView, type NetChange, netChanges, sameIn, slotKey, slotLabel, targetKey } from "./slots.ts";
import { same } from "./values.ts";

type Translate = (value: unknown) => unknown;

/** These leave the scene as it is, so an undo that passes them over has missed nothing. */
const HARMLESS_OPERATIONS = ["save", "export"];

export function changedSince(labels: string[]): ToolError {
  const message =
    `${someOf(labels)} changed or went away after this edit, so going back would overwrite that work. ` +
    "Nothing was changed. Undo the later change first or, if the user agrees to lose it, pass force.";
  return new ToolError("CONFLICT", message, { changed: labels.slice(0, 20) });
}

/** Not even `force` deletes the artist's work. */
function holdsLaterWork({ path }: Target): ToolError {
  const message =
    `${path} or something in it has been changed since it was added, and removing it would delete that work. ` +
    "Nothing was changed. Undo the later changes first, or move it out of sight with discard_nodes.";
  return new ToolError("CONFLICT", message, { changed: [path] });
}

/** `back` is as it was before already. `changed` is someone's later work, and `gone` cannot be written. */
type Finding = "untouched" | "back" | "changed" | "gone";

function examine(
  { slot, before, after, interrupted }: NetChange,
  now: Current,
  translate: Translate,
  isReordered = false,
): Finding {
  if (!now) return "gone";
  const wanted = translate(before);
  if (wanted === undefined || ("place" in slot && !placeIn(wanted))) return "gone";
  if (isReordered && sameIn(slot, now.value, translate(after))) {
    const isBack =
      sameIn(slot, now.value, wanted) && same(placeIn(now.value)?.follows, placeIn(wanted)?.follows);
    return isBack ? "back" : "changed";
  }
  if (!interrupted && sameIn(slot, now.value, translate(after))) return "untouched";
  return sameIn(slot, now.value, wanted) ? "back" : "changed";
}

/** The edits in reverse, each from the value that its slot will then have. Between moves, a slot is set once. */
function reverse(edits: Edit[], slots: Map<string, NonNullable<Current>>, translate: Translate): Edit[] {
  const reversed: Edit[] = [];
  const sinceLastMove = new Map<string, SetEdit>();
  for (const edit of edits.toReversed()) {
    const key = slotKey(edit);
    const now = slots.get(key);
    const wanted = translate(valuesOf(edit).before);
    if (!now || wanted === undefined) continue;
    const { target, value } = now;
    slots.set(key, { target, value: wanted });
    if (edit.op === "set") {
      const inverse = sinceLastMove.get(key) ?? anySet(target, edit.property, value, wanted);
      if (!sinceLastMove.has(key)) reversed.push(inverse);
      sinceLastMove.set(key, Object.assign(inverse, { after: wanted }));
    } else if (edit.op === "move") {
      sinceLastMove.clear();
      const [from, to] = [placeIn(value), placeIn(wanted)];
      if (from && to) reversed.push({ op: "move", target, from, to });
    } else {
      const { creation, owns_group } = edit;
      reversed.push({
        op: "remove",
        target,
        creation,
        owns_group,
        state: isRecord(value) ? value : undefined,
      });
    }
  }
  return reversed;
}

/** What can be taken back of edits from one load of a scene, and the slots that must stay as they are. */
async function takeBack(
  { vred, journal }: Pick<Session, "vred" | "journal">,
  records: ChangeRecord[],
  edits: Edit[],
  force: boolean,
) {
  const net = netChanges(edits);
  const values = edits.flatMap((edit) => [valuesOf(edit).before, valuesOf(edit).after]);
  const { current, translate, isUncertain } = await findRecorded(
    vred,
    records,
    net.map(({ slot }) => slot),
    values,
  );
  const reordered = await reorderedByHand({ vred, journal }, records, edits);
  const created = new Set(edits.flatMap(({ op, target }) => (op === "create" ? targetKey(target) : [])));
  const edited = new Set(edits.filter(isSet).map(({ target }) => targetKey(target)));
  const isSameLoad = records.every(({ scene }) => scene?.epoch === vred.scene.epoch);
  const isOnlyCreated = edits.every(({ op }) => op === "create");
  const writable = new Map<string, NonNullable<Current>>();
  const left: NetChange[] = [];
  const unproven: NetChange[] = [];
  net.forEach((change, index) => {
    const [now = null, key] = [current[index], targetKey(change.slot.target)];
    // An edit whose outcome is unknown never learnt the id of what it may have created.
    // After a reload, a node that is not found may only have been renamed or moved.
    const { target } = change.slot;
    const isDeleted = !now && target.id > 0 && !isUncertain(target) && (isSameLoad || target.kind !== "node");
    if (isDeleted && created.has(key)) return;
    // Later edits of a created thing are undone first, and the bridge then compares it as created.
    const isBranch = "creation" in change.slot && change.slot.creation === "branch";
    const asCreated = "creation" in change.slot && (isBranch || edited.has(key));
    if (now && isBranch && isOnlyCreated && examine(change, now, translate) === "changed")
      throw holdsLaterWork(now.target);
    const finding = asCreated ? "untouched" : examine(change, now, translate, reordered.has(change.key));
    if (now && (finding === "untouched" || (finding === "changed" && force))) {
      writable.set(change.key, asCreated ? { ...now, value: translate(change.after) } : now);
    } else if (finding !== "back") left.push(change);
    // A look-alike that has taken the edited part's name and parent has the earlier values too.
    else if (!isSameLoad && !isView(change.slot)) unproven.push(change);
  });
  const uncertain = left.filter(({ slot, before }) => [slot.target, ...targetsIn(before)].some(isUncertain));
  return { changes: reverse(edits, writable, translate), left, uncertain, unproven };
}

/** The plan that takes applied records back, oldest given first. */
export async function planUndo(
  session: Pick<Session, "vred" | "journal" | "caller">,
  records: ChangeRecord[],
  force: boolean,
): Promise<Plan> {
  const editing = records.filter(({ changes }) => changes.length > 0);
  const scene = editing.at(-1)?.scene;
  const reversible = editing.filter((record) => record.scene?.epoch === scene?.epoch);
  const edits = editsInEffect(session.journal, reversible);
  if (edits.some(({ op }) => op === "remove")) {
    throw new ToolError(
      "CONFLICT",
      "What an undo removed cannot be brought back. Repeat the call that created it.",
    );
  }
  const { changes, left, uncertain, unproven } = await takeBack(session, reversible, edits, force);
  const confirm = scene ? requireSameScene(scene, session.vred.scene, force) : [];
  if (!force) requireOwnWork(session, editing);
  if (!force && reversible.length > 0) refuseDependents(session.journal, reversible);

  // Looking around is no edit: an artist who has moved the view keeps it, and the rest is undone.
  const isWork = edits.every(isView) ? () => true : ({ slot }: NetChange) => !isView(slot);
  const labels = (slots: NetChange[]) => slots.map(({ slot }) => slotLabel(slot));
  const [missed, views] = [labels(left.filter(isWork)), labels(left.filter((each) => !isWork(each)))];
  const doubted = labels(uncertain.filter(isWork));
  if (doubted.length > 0 && (!force || changes.length === 0)) {
    const advice = force ? "" : " Pass force to undo only what is certain.";
    throw new ToolError("CONFLICT", `${cannotTell(someOf(doubted))} Nothing was changed.${advice}`, {
      uncertain: doubted.slice(0, 20),
    });
  }
  if (missed.length > 0 && !force) throw changedSince(missed);

  const leftKeys = new Set(left.map(({ key }) => key));
  const isOutOfReach = (record: ChangeRecord) =>
    force && record.changes.every((edit) => leftKeys.has(slotKey(edit)));
  if (missed.length > 0 && reversible.every(isOutOfReach)) {
    const message = `There is nothing to write back to: ${someOf(missed)} or its earlier value is no longer in the scene. The edit was not marked as undone.`;
    throw new ToolError("CONFLICT", message, { changed: missed.slice(0, 20) });
  }
  const unprovenKeys = new Set(unproven.map(({ key }) => key));
  const isUnproven = (record: ChangeRecord) =>
    record.changes.length > 0 && record.changes.every((edit) => unprovenKeys.has(slotKey(edit)));
  const isTakenBack = (record: ChangeRecord) =>
    reversible.includes(record) && !isOutOfReach(record) && !isUnproven(record);
  const undone = records.filter(
    (record) => !record.operation && (record.changes.length === 0 || isTakenBack(record)),
  );
  const lasting = records.filter((record) => !undone.includes(record) && !isUnproven(record));
  const isHarmless = ({ operation }: ChangeRecord) => HARMLESS_OPERATIONS.includes(operation ?? "");
  const summaries = (some: ChangeRecord[]) => some.map(({ summary }) => summary);
  const scripted = unique(undone.flatMap((record) => (record.undoes ? [] : (record.confirmed ?? []))));
  return {
    summary: `Undo ${someOf(undone.map(({ summary }) => `"${summary}"`)) || "nothing"}`,
    changes,
    confirm,
    undoes: undone.map(({ id }) => id),
    whyUnchanged:
      edits.length > 0
        ? "The scene already has the earlier values."
        : "There is no applied edit to take back.",
    skipped: [
      ...sentence("Not found in the scene, and so not restored", missed),
      ...sentence(
        "Already as before the edit, but since the scene was loaded again this may be another part of the same name",
        labels(unproven),
      ),
      ...sentence("Still applied", summaries(lasting.filter((record) => !isHarmless(record)))),
    ],
    notes: [
      ...sentence("Left as it is now", [...missed, ...views]),
      ...sentence("Cannot be undone", summaries(lasting.filter(({ operation }) => operation))),
      ...sentence(
        "From an earlier load of the scene, and so for another call to undo",
        summaries(editing.filter((record) => !reversible.includes(record))),
      ),
      ...(scripted.length > 0
        ? [`Only the recorded values go back. Confirmed at the time: ${someOf(scripted)}`]
        : []),
    ],
  };
}

function sentence(opening: string, items: string[]): string[] {
  return items.length > 0 ? [`${opening}: ${someOf(items)}.`] : [];
}
