import { isSameInstance } from "../vred/instance.ts";
import type { Applied, Change } from "../vred/protocol.ts";
import type { ChangeRecord, PendingRecord } from "./journal.ts";
import type { Session } from "./session.ts";
import { same } from "./values.ts";

type Services = Pick<Session, "vred" | "journal">;

/** The changes as VRED read them back, with those that came along. */
export function asApplied(planned: Change[], { read_back, side_effects }: Applied): Change[] {
  const changes = planned.map((change, index) => ({ ...change, ...read_back[index] }));
  return [...changes.filter(({ before, after }) => !same(before, after)), ...side_effects];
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
    if (found) journal.closeUnanswered({ ...record, ...found }, (isSameBridge ? record : vred).scene.epoch);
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
  if (record.operation) return { status: "applied" };
  if (result) return { status: "applied", changes: asApplied(record.changes, result) };
  const { status } = await readTargets(services, record);
  return { status: status === "applied" ? status : "unknown" };
}

/** For when the bridge no longer remembers the request. */
async function readTargets({ vred }: Services, record: PendingRecord): Promise<Partial<ChangeRecord>> {
  const { changes, scene } = record;
  const { byId, byPath } = await vred.read({
    byId: { slots: changes },
    byPath: { slots: changes, by_path: true },
  });
  const { rows } = vred.scene.epoch === scene.epoch ? byId : byPath;
  const all = (side: "before" | "after") =>
    vred.scene.file === scene.file &&
    changes.length > 0 &&
    changes.every((change, index) => side in change && rows[index] && same(rows[index]?.value, change[side]));
  return { status: all("after") ? "applied" : all("before") ? "failed" : "unknown" };
}
