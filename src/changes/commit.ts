import { asToolError, type Json, ToolError } from "../lib/errors.ts";
import { abridged, someOf, unique, unlessEmpty } from "../lib/lists.ts";
import { SELF } from "../lib/storage/owner.ts";
import { DISCARD_BIN } from "../vred/editable/branches.ts";
import { type Edit, isSet, type SetEdit } from "../vred/edits.ts";
import { condense, describeChange, describeKept, type Plan } from "./plan.ts";
import { authorize, editBlocker, reasonsToConfirm } from "./policy.ts";
import { type ChangeRecord, newRecord, type PendingRecord } from "./record.ts";
import { callToRead, doubtsAbout, earlierTry } from "./retries.ts";
import type { Session } from "./session.ts";
import { asApplied, asOperated } from "./settle.ts";
import { digest } from "./tokens.ts";
import { isVerified } from "./verdict.ts";

const [CHANGES_SHOWN, NAMES_SHOWN] = [5, 20];

export interface Committed extends Json {
  change_id?: string;
  /** Left out for an operation that lists no edits, such as a save. */
  changed?: number;
}

/** A tool's own check of its result, by reading the scene again. The rest of what it gives joins the reply. */
export type Check = () => Promise<{ verified: boolean } & Json>;

/** What a dry run says about whether the real call would go through. */
export function forecast(session: Session, plan: Pick<Plan, "summary" | "mutates" | "confirm">): Json {
  const reasons = reasonsToConfirm(session.settings, plan);
  return {
    dry_run: true,
    needs_confirmation: unlessEmpty(reasons),
    blocked: plan.mutates === false ? undefined : editBlocker(session),
  };
}

/** Takes a plan through policy, journal and VRED; or, in a dry run, only describes it. */
export async function commit(session: Session, plan: Plan, check?: Check): Promise<Committed> {
  const { changes, kept, ...condensed } = condense(plan.changes);
  const notes = [...(plan.notes ?? []), ...(plan.lastingNotes ?? []), ...condensed.notes];
  const unverified = unlessEmpty(plan.skipped);
  session.onPlan?.(plan);
  if (session.checksOnly && check) return { changed: 0, ...(await check()) };
  if (session.dryRun)
    return { ...describe(plan, { changes, kept, unverified }, notes), ...forecast(session, plan) };

  const reply = (record: ChangeRecord, more?: Json): Committed => ({
    ...describe(plan, record, notes),
    change_id: record.id,
    ...plan.replyFrom?.(record.changes),
    ...more,
    verified: isVerified(record),
  });
  // One device's call is never a retry of another's.
  const call = digest([session.tool, session.args, ...(session.caller.device ? [session.caller.id] : [])]);
  const earlier = await earlierTry(session, plan, call);
  if (earlier) {
    notes.push("The same call, whose answer was lost, had already taken effect. It was not applied again.");
    const doubts = await doubtsAbout(session, earlier, changes);
    const record = { ...earlier, unverified: [...(earlier.unverified ?? []), ...doubts] };
    // A relative plan is made from the scene as the earlier try left it, so its check expects a second edit.
    const canCheck = !plan.isRelative || earlier.flow?.run === session.flow?.run;
    return reply(
      record,
      check && canCheck && doubts.length === 0 ? await runCheck(session, record, check) : undefined,
    );
  }

  await authorize(session, plan);
  if (session.caller.signal.aborted)
    throw new ToolError("CANCELLED", "The call was cancelled before any edit.");
  const planned = {
    ...newRecord(session, plan.summary, "applied"),
    scene: session.vred.scene,
    changes,
    kept: unlessEmpty(kept),
    unverified,
    operation: plan.operation?.name,
    confirmed: unlessEmpty(plan.confirm),
    undoes: plan.undoes,
    completes: plan.completes,
  };
  const needsVred = changes.length > 0 || plan.operation || plan.execute;
  const { record, result } = needsVred
    ? await send(session, plan, planned, call)
    : recordOnly(session, planned);
  return reply(record, { ...result, ...(check && (await runCheck(session, record, check))) });
}

/** What was not done comes first. */
function describe(
  plan: Plan,
  { changes, kept = [], unverified = [] }: Pick<ChangeRecord, "changes" | "kept" | "unverified">,
  notes: string[],
): Committed {
  const listsOwn = "changes" in (plan.reply ?? {});
  const [created, ...alsoCreated] = changes.filter(({ op }) => op === "create");
  const { shown, rest } = abridged(changes, CHANGES_SHOWN);
  const isUnchanged = changes.length === 0 && !plan.operation;
  return {
    unchanged: isUnchanged ? `Nothing changes. ${whyUnchanged(plan, kept)}` : undefined,
    not_verified: unlessEmpty(unverified),
    warnings: unlessEmpty([...aboutDiscarded(changes), ...(plan.warnings ?? [])]),
    // These two are filled in later, and only keep their places here.
    skipped: undefined,
    change_id: undefined,
    summary: plan.summary,
    notes: unlessEmpty(notes),
    // VRED may alter a name, and later steps of a plan need the real one.
    name: alsoCreated.length === 0 ? created?.target.name : undefined,
    changed: plan.operation && changes.length === 0 ? undefined : changes.length,
    changes: unlessEmpty(shown.map(describeChange)),
    changes_not_listed: listsOwn ? undefined : rest,
    affected: listsOwn ? undefined : namesIn(changes),
    ...plan.reply,
  };
}

/** Names all that was changed, where a summary cannot and they are still few. */
function namesIn(changes: Edit[]): string | undefined {
  const names = unique(changes.map(({ target }) => target.name)).filter(Boolean);
  return names.length > CHANGES_SHOWN && names.length <= NAMES_SHOWN ? names.join(", ") : undefined;
}

/** Only its path leads to a discarded node, and a path may come from any list. */
function aboutDiscarded(changes: Edit[]): string[] {
  const names = changes
    .filter(isSet)
    .flatMap(({ target, after }) =>
      after !== undefined && target.path.includes(DISCARD_BIN) ? target.name : [],
    );
  return names.length > 0
    ? [`${someOf(unique(names))} has been discarded, and is not part of the model.`]
    : [];
}

function whyUnchanged(plan: Plan, kept: SetEdit[]): string {
  if (plan.whyUnchanged) return plan.whyUnchanged;
  if (plan.execute)
    return "All that the variant sets control, as far as it can be read, already has their values.";
  if (kept.length > 0) return `The scene is already as asked: ${someOf(kept.map(describeKept))}.`;
  return "Nothing that the request names needs an edit.";
}

/** A failed check is written to the record, so that the journal says what the reply says. */
async function runCheck(session: Session, record: ChangeRecord, check: Check): Promise<Json> {
  // The edit has landed, so its change_id must reach the caller whatever happens here.
  const { verified, ...found } = await check().catch((error) => ({
    verified: false,
    unchecked: asToolError(error).message,
  }));
  if (verified) return found;
  const reason =
    "unchecked" in found
      ? "The result could not be read afterwards."
      : "The result did not pass the tool's own check.";
  record.unverified = [...(record.unverified ?? []), reason];
  try {
    session.journal.close(record);
  } catch {
    // The reply still tells.
  }
  return found;
}

interface Outcome {
  record: ChangeRecord;
  /** Of an operation. */
  result?: Json;
}

/** Records a call that has nothing to send. */
function recordOnly({ journal, records }: Session, record: ChangeRecord): Outcome {
  journal.add(record);
  records.push(record);
  return { record };
}

async function send(
  session: Session,
  plan: Plan,
  planned: Omit<PendingRecord, "sent">,
  call: string,
): Promise<Outcome> {
  const { vred, journal } = session;
  const until = Date.now() + session.settings.VRED_TIMEOUT_MS + 5000;
  const pending: PendingRecord = {
    ...planned,
    status: "pending",
    sent: { bridge: vred.bridge.run, call, until, owner: SELF },
  };
  const conclude = (outcome: Partial<ChangeRecord>): ChangeRecord => {
    const record = { ...planned, ...outcome };
    session.records.push(record);
    try {
      if (record.status === "pending") journal.release(pending);
      else journal.close(record);
    } catch {
      // The pending record is on disk, and is closed with the next edit.
    }
    return record;
  };

  journal.open(pending);
  try {
    if (plan.operation) {
      const result = {
        ...(await vred.call(plan.operation.name, plan.operation.args, planned.id, plan.summary)),
      };
      const outcome = asOperated(plan.operation.name, result);
      return {
        record: conclude({ ...outcome, unverified: outcome.unverified ?? planned.unverified }),
        result: { ...result, created: undefined, marks: undefined },
      };
    }
    const args = {
      label: `vred-mcp: ${plan.summary}`,
      changes: planned.changes.map(slim),
      execute: plan.execute,
    };
    return { record: conclude(asApplied(planned, await vred.call("apply", args, planned.id, plan.summary))) };
  } catch (thrown) {
    const { code, message, details } = asToolError(thrown);
    const isOpen = details?.outcome === "unknown";
    conclude({
      status: isOpen ? "pending" : details?.not_restored ? "unknown" : "failed",
      error: { code, message },
    });
    if (!isOpen) throw thrown;
    throw new ToolError(code, message, { ...details, change_id: planned.id }, callToRead(planned));
  }
}

/** The bridge needs no paths, which are most of a large edit's bytes. */
function slim(edit: Edit): Edit {
  return { ...edit, target: { ...edit.target, path: "", name: "" } };
}
