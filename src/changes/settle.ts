import type { Json } from "../lib/errors.ts";
import { unlessEmpty } from "../lib/lists.ts";
import { type Applied, type Edit, isSet, type SetEdit, slotOf, valuesOf } from "../vred/edits.ts";
import { isSameInstance, type SceneStamp } from "../vred/instance.ts";
import type { ResultOf } from "../vred/operations.ts";
import { changesNothing } from "./plan.ts";
import type { ChangeRecord, PendingRecord } from "./record.ts";
import { findRecorded } from "./recorded.ts";
import { isSameScene } from "./same-scene.ts";
import type { Session } from "./session.ts";
import { sameIn } from "./slots.ts";
import { shortfallsOf } from "./verdict.ts";

type Services = Pick<Session, "vred" | "journal">;

/** A record's edits as VRED read them back, with those that came along. */
export function asApplied(
  record: ChangeRecord,
  { read_back, side_effects, marks }: Applied,
): Partial<ChangeRecord> {
  const changes: Edit[] = [];
  const kept: SetEdit[] = [...(record.kept ?? [])];
  const observed: SetEdit[] = [];
  for (const [index, planned] of record.changes.entries()) {
    const edit = { ...planned, ...read_back[index] };
    const isInPlace =
      edit.op === "move" && edit.from.parent.id === edit.to.parent.id && edit.from.index === edit.to.index;
    if (isInPlace) continue;
    if (!isSet(edit) || !changesNothing(edit)) changes.push(edit);
    // Of all that a variant set might touch, only its switches are certain to be among what it asks for.
    else ("after" in planned || edit.property === "chosen" ? kept : observed).push(edit);
  }
  return {
    status: "applied",
    changes: [...changes, ...side_effects],
    marks,
    kept: unlessEmpty(kept),
    observed: unlessEmpty(observed),
  };
}

/** The record of a finished operation. One that lists what it has created is an edit like any other. */
export function asOperated(
  operation: string,
  result?: Json & Partial<Pick<ResultOf<"import">, "created" | "marks">>,
): Partial<ChangeRecord> {
  const { created, marks } = result ?? {};
  const outcome = { status: "applied", unverified: shortfallsOf(operation, result) } as const;
  return created ? { ...outcome, changes: created, marks, operation: undefined } : outcome;
}

/** Finds out what became of edits whose answer was lost, and completes their records. Gives those still at work. */
export async function settle(services: Services): Promise<PendingRecord[]> {
  const { vred, journal } = services;
  const orphans = journal.orphans();
  if (orphans.length === 0) return [];
  await vred.health();
  const running: PendingRecord[] = [];
  for (const record of orphans.filter(({ scene }) => isSameInstance(scene, vred.bridge))) {
    const known = journal.outcomeOf(record.id);
    if (known) {
      journal.close(known);
      continue;
    }
    const isSameBridge = record.sent.bridge === vred.bridge.run;
    const found = await (isSameBridge ? askBridge(services, record) : readTargets(services, record));
    // A restarted bridge gives the same scene a new epoch, and a retry will come with that one.
    if (found)
      journal.closeUnanswered(
        { ...record, ...found },
        (isSameBridge ? record : vred).scene.epoch,
        vred.bridge.run,
      );
    else running.push(record);
  }
  return running;
}

async function askBridge(
  services: Services,
  record: PendingRecord,
): Promise<Partial<ChangeRecord> | undefined> {
  const outcome = await services.vred.call("settle", { id: record.id });
  if (outcome.state === "running") return undefined;
  const { error, result } = outcome.answer ?? {};
  if (!outcome.succeeded) {
    const status = error?.details.not_restored ? "unknown" : "failed";
    return { status, error: error && { code: error.code, message: error.message } };
  }
  if (record.operation) return asOperated(record.operation, result);
  if (result) return asApplied(record, result);
  const { status } = await readTargets(services, record);
  return { status: status === "applied" ? status : "unknown" };
}

/** A restart of the bridge alone leaves even an unsaved scene open. */
export function mayStillBeOpen(scene: SceneStamp, vred: Services["vred"]): boolean {
  return (
    isSameInstance(scene, vred.bridge) && (isSameScene(scene, vred.scene) || scene.file === vred.scene.file)
  );
}

/** For when the bridge no longer remembers the request. */
async function readTargets({ vred }: Services, record: PendingRecord): Promise<Partial<ChangeRecord>> {
  const { changes, scene } = record;
  const values = changes.flatMap((edit) => [valuesOf(edit).before, valuesOf(edit).after]);
  const { current, translate } = await findRecorded(vred, [record], changes.map(slotOf), values);
  // Without ids only paths are left, and a move puts another node at its target's path.
  if (vred.scene.epoch !== scene.epoch && changes.some(({ op }) => op === "move"))
    return { status: "unknown" };
  const isOpen = mayStillBeOpen(scene, vred);
  const all = (side: "before" | "after") =>
    isOpen &&
    changes.length > 0 &&
    changes.every((edit, index) => {
      const [value, row] = [translate(valuesOf(edit)[side]), current[index]];
      // A node that is found by its path alone may be a namesake that has taken the target's place.
      const isTarget = edit.target.kind !== "node" || row?.target.id === edit.target.id;
      return value !== undefined && row && isTarget && sameIn(slotOf(edit), row.value, value);
    });
  return { status: all("after") ? "applied" : all("before") ? "failed" : "unknown" };
}
