import { asToolError, type Call, type Json, ToolError } from "../lib/errors.ts";
import { SELF } from "../lib/storage/owner.ts";
import { newId } from "../lib/storage/records.ts";
import type { Change } from "../vred/protocol.ts";
import type { ChangeRecord, PendingRecord } from "./journal.ts";
import { condense, describeChange, type Plan, slotKey } from "./plan.ts";
import { authorize, editBlocker, reasonsToConfirm } from "./policy.ts";
import type { Session } from "./session.ts";
import { asApplied, settle } from "./settle.ts";
import { digest } from "./tokens.ts";
import { same } from "./values.ts";

const CHANGES_SHOWN = 5;

export interface Committed extends Json {
  change_id?: string;
  changed: number;
}

export function newRecord(session: Session, summary: string, status: ChangeRecord["status"]): ChangeRecord {
  const { caller, tool, flow } = session;
  const time = new Date().toISOString();
  return { id: newId("chg"), time, client: caller.name, tool, summary, status, changes: [], flow };
}

/** What a dry run says about whether the real call would go through. */
export function forecast(session: Session, plan: Pick<Plan, "summary" | "mutates" | "confirm">): Json {
  const reasons = reasonsToConfirm(session.settings, plan);
  return {
    dry_run: true,
    needs_confirmation: reasons.length > 0 ? reasons : undefined,
    blocked: plan.mutates === false ? undefined : editBlocker(session),
  };
}

/** Takes a plan through policy, journal and VRED; or, in a dry run, only describes it. */
export async function commit(session: Session, plan: Plan): Promise<Committed> {
  const condensed = condense(plan.changes);
  const { changes } = condensed;
  const notes = [...(plan.notes ?? []), ...condensed.notes];
  const listsOwn = "changes" in (plan.reply ?? {});
  const report = (listed: Change[]): Committed => ({
    summary: plan.summary,
    changed: listed.length,
    changes: listed.length > 0 ? listed.slice(0, CHANGES_SHOWN).map(describeChange) : undefined,
    changes_not_listed: listsOwn ? undefined : listed.slice(CHANGES_SHOWN).length || undefined,
    ...plan.reply,
    notes: notes.length > 0 ? notes : undefined,
  });
  if (session.dryRun) return { ...forecast(session, plan), ...report(changes) };

  const call = digest([session.tool, session.args]);
  const earlier = await earlierTry(session, call);
  if (earlier) {
    const verified = stillHolds(earlier, plan);
    notes.push("The same call, whose answer was lost, had already taken effect. It was not applied again.");
    if (!verified) notes.push("The scene has changed since. Repeat the call to apply it anew.");
    return { change_id: earlier.id, ...report(earlier.changes), verified };
  }

  await authorize(session, plan);
  if (session.caller.signal.aborted)
    throw new ToolError("CANCELLED", "The call was cancelled before any edit.");
  const record = {
    ...newRecord(session, plan.summary, "applied"),
    scene: session.vred.scene,
    changes,
    operation: plan.operation?.name,
    confirmed: plan.confirm?.length ? plan.confirm : undefined,
    undoes: plan.undoes,
  };
  if (changes.length === 0 && !plan.operation && !plan.execute) {
    session.journal.add(record);
    session.records.push(record);
    return { change_id: record.id, ...report([]), verified: true };
  }
  const until = Date.now() + session.settings.VRED_TIMEOUT_MS + 5000;
  const sent = { bridge: session.vred.bridge.run, call, until, owner: SELF };
  const { applied, result } = await send(session, plan, { ...record, status: "pending", sent });
  return { change_id: record.id, ...report(applied), verified: true, ...result };
}

/** The edit that this call has already made, if its answer was lost and this is the retry. */
async function earlierTry(session: Session, call: string): Promise<ChangeRecord | undefined> {
  const { journal, vred, flow } = session;
  const running = (await settle(session)).find(({ sent }) => sent.call === call);
  if (running) {
    const message = "VRED is still working on the same call from before. It was not started again.";
    throw new ToolError("CONFLICT", message, { change_id: running.id }, lookUp(running));
  }
  const earlier = journal.retried(call, vred.scene.epoch);
  if (!earlier) return undefined;
  journal.acknowledge(earlier.id);
  if (earlier.status === "unknown") {
    const message =
      "The same call, whose answer was lost, may have taken effect. Read the scene; if it has not, repeat the call.";
    throw new ToolError("CONFLICT", message, { change_id: earlier.id }, lookUp(earlier));
  }
  if (flow?.id !== earlier.flow?.id) journal.index({ id: earlier.id, flow });
  session.records.push(earlier);
  return earlier;
}

function stillHolds(earlier: ChangeRecord, plan: Plan): boolean {
  const left = new Map(earlier.changes.map((each) => [slotKey(each), each.after]));
  return plan.changes.every((each) => !left.has(slotKey(each)) || same(left.get(slotKey(each)), each.before));
}

function lookUp({ id }: ChangeRecord): Call {
  return { tool: "list_changes", arguments: { change_id: id } };
}

async function send(
  session: Session,
  plan: Plan,
  record: PendingRecord,
): Promise<{ applied: Change[]; result?: Json }> {
  const { vred, journal } = session;
  const conclude = (outcome: Partial<ChangeRecord>) => {
    session.records.push({ ...record, ...outcome });
    try {
      if (outcome.status === "pending") journal.release(record);
      else journal.close({ ...record, ...outcome });
    } catch {
      // The pending record is on disk, and is closed with the next edit.
    }
  };

  journal.open(record);
  try {
    if (plan.operation) {
      const result = await vred.call(plan.operation.name, plan.operation.args, record.id);
      conclude({ status: "applied" });
      return { applied: [], result: { ...result } };
    }
    const args = {
      label: `vred-mcp: ${plan.summary}`,
      changes: record.changes.map(slim),
      execute: plan.execute,
    };
    const applied = asApplied(record.changes, await vred.call("apply", args, record.id));
    conclude({ status: "applied", changes: applied });
    return { applied };
  } catch (thrown) {
    const { code, message, details } = asToolError(thrown);
    const isOpen = details?.outcome === "unknown";
    conclude({
      status: isOpen ? "pending" : details?.not_restored ? "unknown" : "failed",
      error: { code, message },
    });
    if (!isOpen) throw thrown;
    throw new ToolError(code, message, { ...details, change_id: record.id }, lookUp(record));
  }
}

/** The bridge needs no paths, which are most of a large edit's bytes. */
function slim({ target: { kind, id, type }, choices: _, ...change }: Change): Json {
  return { ...change, target: { kind, id, type } };
}
