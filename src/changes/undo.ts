import { ToolError } from "../lib/errors.ts";
import { first, groupBy, someOf } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { Change, Property } from "../vred/protocol.ts";
import type { ChangeRecord } from "./journal.ts";
import { type Plan, slotKey } from "./plan.ts";
import { crossingReasons, findRecorded } from "./recorded.ts";
import { same } from "./values.ts";

/** Looking around is no edit: an artist who has moved the view keeps it, and the rest is undone. */
const VIEW_STATE: Property[] = ["camera", "active_camera", "selection"];

/** First `before` and last `after` of a slot; `interrupted` if someone else wrote to it in between. */
export function netChange(history: Change[]): Change & { interrupted: boolean } {
  const interrupted = history.some(
    (each, index) => index > 0 && !same(history[index - 1]?.after, each.before),
  );
  return { ...first(history), after: history.at(-1)?.after, interrupted };
}

export function changedSince(labels: string[]): ToolError {
  const message =
    `${someOf(labels)} changed or went away after this edit, so going back would overwrite that work. ` +
    "Nothing was changed. Undo the later change first or, if the user agrees to lose it, pass force.";
  return new ToolError("CONFLICT", message, { changed: labels.slice(0, 20) });
}

/** The plan that takes applied records back, oldest given first. */
export async function planUndo(vred: Vred, records: ChangeRecord[], force: boolean): Promise<Plan> {
  const editing = records.filter(({ changes }) => changes.length > 0);
  const scene = editing.at(-1)?.scene;
  const reversible = editing.filter((record) => record.scene?.epoch === scene?.epoch);
  const history = groupBy(
    reversible.flatMap((record) => record.changes),
    slotKey,
  );
  const net = [...history.values()].map(netChange).reverse();
  if (net.some(({ property, after }) => property === "exists" && after === null)) {
    throw new ToolError(
      "CONFLICT",
      "What an undo removed cannot be brought back. Repeat the call that created it.",
    );
  }
  const values = net.flatMap(({ before, after }) => [before, after]);
  const { current, translate } = await findRecorded(
    vred,
    scene ?? { epoch: "", file: "", port: 0 },
    net,
    values,
  );
  const confirm = scene ? crossingReasons(scene, vred.scene, force) : [];

  const edited = new Set(net.filter(({ property }) => property !== "exists").map(({ target }) => target.id));
  const changes: Change[] = [];
  const conflicts: Change[] = [];
  net.forEach(({ interrupted, ...recorded }, index) => {
    const now = current[index];
    const wanted = translate(recorded.before);
    const isCreation = recorded.property === "exists";
    if (now ? same(now.value, wanted) && wanted !== undefined : isCreation) return;
    // Later edits of a created thing are undone first, and the bridge then compares it as created.
    const asCreated = isCreation && edited.has(recorded.target.id);
    const untouched = asCreated || (!interrupted && same(now?.value, translate(recorded.after)));
    if (now && wanted !== undefined && (untouched || force)) {
      changes.push({
        ...recorded,
        target: now.target,
        before: asCreated ? recorded.after : now.value,
        after: wanted,
      });
    } else conflicts.push(recorded);
  });

  const label = ({ target, property }: Change) =>
    property === "exists"
      ? `the ${target.kind} ${target.path}`
      : `the ${property} of ${target.path || "the scene"}`;
  const hasSubstance = net.some(({ property }) => !VIEW_STATE.includes(property));
  const blocking = conflicts.filter(({ property }) => !(hasSubstance && VIEW_STATE.includes(property)));
  if (blocking.length > 0 && !force) throw changedSince(blocking.map(label));

  const undone = records.filter(
    (record) => !record.operation && (record.changes.length === 0 || reversible.includes(record)),
  );
  const left = records.filter((record) => !undone.includes(record)).map(({ summary }) => summary);
  const scripted = undone.flatMap((record) => (record.undoes ? [] : (record.confirmed ?? [])));
  return {
    summary: `Undo ${someOf(undone.map(({ summary }) => `"${summary}"`)) || "nothing"}`,
    changes,
    confirm,
    undoes: undone.map(({ id }) => id),
    notes: [
      ...(conflicts.length > 0 ? [`Left as it is now: ${someOf(conflicts.map(label))}.`] : []),
      ...(left.length > 0 ? [`Cannot be undone: ${someOf(left)}.`] : []),
      ...(scripted.length > 0
        ? [`Only the recorded values go back. Confirmed at the time: ${someOf(scripted)}`]
        : []),
    ],
  };
}
