import { invalid, type Json } from "../lib/errors.ts";
import { someOf, unique } from "../lib/lists.ts";
import { isNewerId } from "../lib/storage/records.ts";
import type { Journal } from "./journal.ts";
import { requireRecord, requireUndoable } from "./lookup.ts";
import { type Plan, propertyLabel } from "./plan.ts";
import { type ChangeRecord, isOutcomeOpen } from "./record.ts";
import { deviceOf } from "./roles.ts";
import type { Session } from "./session.ts";
import { settle } from "./settle.ts";
import { planUndo } from "./undo.ts";
import { isVerified } from "./verdict.ts";

/** Finding, describing and undoing records, for a caller who names them. */

export function describeRecord(journal: Journal, record: ChangeRecord): Json {
  const { id, time, client, tool, summary, status, flow, changes, error, undoes, confirmed } = record;
  const undoneBy = journal.undoneBy(id);
  return {
    change_id: id,
    time,
    device: deviceOf(record).name,
    client,
    tool,
    summary,
    goal: flow?.goal,
    flow_id: flow?.id,
    instance: record.scene?.instance,
    status,
    verified: isVerified(record),
    not_verified: record.unverified,
    undone: undoneBy !== undefined,
    undone_by: undoneBy,
    undoes,
    confirmed,
    error,
    changed: status === "failed" ? 0 : changes.length,
  };
}

/** By the journal's sequence for an id, and by the recorded time for a time. */
function isSince(since: string): (record: ChangeRecord) => boolean {
  if (/^(chg|cp)_[a-z0-9]{20}$/.test(since)) return ({ id }) => isNewerId(id, since);
  // JavaScript takes a bare date as UTC, but a time without a zone as local.
  const start = /^\d{4}-\d\d-\d\d/.test(since)
    ? Date.parse(since.length === 10 ? `${since}T00:00` : since)
    : Number.NaN;
  if (Number.isNaN(start)) {
    throw invalid(
      `since must be a change_id, a checkpoint's id or name, or an ISO date or time such as 2027-03-01T14:00, not '${since}'.`,
    );
  }
  return ({ time }) => Date.parse(time) >= start;
}

export interface Filters {
  flow_id?: string;
  status?: ChangeRecord["status"];
  since?: string;
  tool?: string;
  property?: string;
}

/** The ids of the records that pass, newest first. Without a filter, no record is read. */
export function findRecords(journal: Journal, filters: Filters, damaged: string[]): string[] {
  const { flow_id, status, since, tool, property } = filters;
  const ids = journal.ids(flow_id).reverse();
  if (!(status || since || tool || property)) return ids;
  const isLater = since ? isSince(since) : () => true;
  const passes = (record: ChangeRecord) =>
    (!status || record.status === status) &&
    (!tool || record.tool === tool.toLowerCase()) &&
    (!property || withOnly(record, property).changes.length > 0) &&
    isLater(record);
  const found: string[] = [];
  for (const record of journal.readEach(ids, damaged)) if (passes(record)) found.push(record.id);
  return found;
}

export function withOnly(record: ChangeRecord, property: string | undefined): ChangeRecord {
  return property
    ? { ...record, changes: record.changes.filter((edit) => propertyLabel(edit) === property) }
    : record;
}

/** Takes back the named records or, with none, all of the flow's. */
export async function planUndoOf(
  session: Session,
  named: string[],
  flowId: string | undefined,
  force: boolean,
): Promise<Plan> {
  const { journal } = session;
  await settle(session);
  const halves = named.flatMap((id) => requireRecord(journal, id).completes ?? []);
  const ids = unique([...named, ...halves.filter((id) => !journal.undoneBy(id))]).sort();
  if (ids.length > 0)
    return planUndo(
      session,
      ids.map((id) => requireUndoable(journal, id, force)),
      force,
    );
  if (flowId === undefined) throw invalid("Give change_id, change_ids or flow_id. list_changes shows them.");
  const damaged: string[] = [];
  const plan = await planUndo(session, journal.applied(flowId, damaged), force);
  const open = [...journal.readEach(journal.ids(flowId))]
    .filter((record) => isOutcomeOpen(record) && !journal.undoneBy(record.id))
    .map(({ id }) => id);
  if (open.length > 0)
    plan.skipped?.push(`Their outcome is not known, so these were not undone: ${someOf(open)}.`);
  if (damaged.length > 0) plan.skipped?.push(`Damaged, and so not undone: ${someOf(damaged)}.`);
  return plan;
}
