import * as z from "zod";
import type { Journal } from "../changes/journal.ts";
import { requireRecord, requireUndoable } from "../changes/lookup.ts";
import { describeChange, propertyLabel } from "../changes/plan.ts";
import { type ChangeRecord, STATUSES } from "../changes/record.ts";
import { deviceOf } from "../changes/roles.ts";
import { settle } from "../changes/settle.ts";
import { planUndo } from "../changes/undo.ts";
import { isVerified } from "../changes/verdict.ts";
import { invalid, type Json } from "../lib/errors.ts";
import { someOf, unique, unlessEmpty } from "../lib/lists.ts";
import { isNewerId } from "../lib/storage/records.ts";
import { force, name } from "../tool/inputs.ts";
import { page, pageOf, paging, windowOf } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";
import { PROPERTIES } from "../vred/properties.ts";

const CHANGES_SHOWN = 3;

function describeRecord(journal: Journal, record: ChangeRecord): Json {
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
    changes: changes.length > 0 ? changes.slice(0, CHANGES_SHOWN).map(describeChange) : undefined,
  };
}

const filters = z.object({
  status: z.enum(STATUSES).optional(),
  since: name
    .optional()
    .describe("Only after this change_id or checkpoint_id, or from this ISO date or time on"),
  tool: name.optional().describe("Only this tool's"),
  property: z.enum([...Object.values(PROPERTIES).map(({ label }) => label), "parent"]).optional(),
});

/** By the journal's sequence for an id, and by the recorded time for a time. */
function isSince(since: string): (record: ChangeRecord) => boolean {
  if (/^(chg|cp)_[a-z0-9]{20}$/.test(since)) return ({ id }) => isNewerId(id, since);
  // JavaScript takes a bare date as UTC, but a time without a zone as local.
  const start = /^\d{4}-\d\d-\d\d/.test(since)
    ? Date.parse(since.length === 10 ? `${since}T00:00` : since)
    : Number.NaN;
  if (Number.isNaN(start)) {
    throw invalid(
      `since must be a change_id, a checkpoint_id, or an ISO date or time such as 2027-03-01T14:00, not '${since}'.`,
    );
  }
  return ({ time }) => Date.parse(time) >= start;
}

function testsFor({ status, since, tool, property }: z.infer<typeof filters>) {
  const tests: ((record: ChangeRecord) => boolean)[] = [];
  if (status) tests.push((record) => record.status === status);
  if (since) tests.push(isSince(since));
  if (tool) tests.push((record) => record.tool === tool.toLowerCase());
  if (property) tests.push((record) => withOnly(record, property).changes.length > 0);
  return tests;
}

function withOnly(record: ChangeRecord, property: string | undefined): ChangeRecord {
  return property
    ? { ...record, changes: record.changes.filter((edit) => propertyLabel(edit) === property) }
    : record;
}

export const historyTools = [
  tool({
    name: "list_changes",
    description:
      "Lists the edits and refusals in the journal, newest first: who, when, for which goal, from what to what. Use it to find a change_id.",
    phrases: [
      "what did you change",
      "edit history",
      "audit trail or log",
      "who modified what",
      "list the changes made so far",
      "recent edits with their ids",
      "what has been done in this session",
      "show recent modifications",
    ],
    input: {
      change_id: name.optional().describe("Page through this one's changes"),
      flow_id: name.optional(),
      ...filters.shape,
      ...paging,
    },
    async run(args, context) {
      const { journal } = context;
      // The journal must stay readable with VRED down; its open records then stay pending.
      await settle(context).catch(() => {});
      if (args.change_id !== undefined) {
        const record = withOnly(requireRecord(journal, args.change_id), args.property);
        journal.acknowledge(record.id);
        return {
          ...describeRecord(journal, record),
          ...pageOf("changes", record.changes, args, describeChange),
        };
      }
      const damaged: string[] = [];
      let ids = journal.ids(args.flow_id).reverse();
      const tests = testsFor(args);
      if (tests.length > 0) {
        const all = ids;
        ids = [];
        for (const record of journal.readEach(all, damaged))
          if (tests.every((test) => test(record))) ids.push(record.id);
      }
      const { offset, limit } = windowOf({ limit: 20, ...args });
      const rows = ids.slice(offset, offset + limit).map((id) => {
        const [record] = journal.readEach([id], damaged);
        return record
          ? describeRecord(journal, withOnly(record, args.property))
          : { change_id: id, status: "damaged" };
      });
      return {
        ...page("changes", rows, ids.length, args),
        damaged: unlessEmpty(damaged),
      };
    },
  }),

  editTool({
    name: "undo_change",
    description:
      "Takes back one change, several together, or all of a flow's. Use it to revert an edit; it refuses to overwrite what the artist has changed since.",
    phrases: [
      "undo that",
      "revert the last edit",
      "take it back",
      "roll back everything you did",
      "undo a change by its id",
      "reverse the last action",
      "undo the whole flow",
      "cancel the effect of a change",
      "revert one specific change",
      "that was wrong, take it back",
    ],
    goalFree: true,
    input: {
      change_id: name.optional(),
      change_ids: z.array(name).min(1).max(1000).optional().describe("Several at once, in any order"),
      flow_id: name.optional(),
      force,
    },
    async plan({ change_id, change_ids = [], flow_id, force = false }, context) {
      const { journal } = context;
      await settle(context);
      const named = [...change_ids, ...(change_id === undefined ? [] : [change_id])];
      const halves = named.flatMap((id) => requireRecord(journal, id).completes ?? []);
      const ids = unique([...named, ...halves.filter((id) => !journal.undoneBy(id))]).sort();
      if (ids.length > 0)
        return planUndo(
          context,
          ids.map((id) => requireUndoable(journal, id, force)),
          force,
        );
      if (flow_id === undefined)
        throw invalid("Give change_id, change_ids or flow_id. list_changes shows them.");
      const damaged: string[] = [];
      const plan = await planUndo(context, journal.applied(flow_id, damaged), force);
      const open = [...journal.readEach(journal.ids(flow_id))]
        .filter(({ id, status }) => (status === "pending" || status === "unknown") && !journal.undoneBy(id))
        .map(({ id }) => id);
      if (open.length > 0)
        plan.skipped?.push(`Their outcome is not known, so these were not undone: ${someOf(open)}.`);
      if (damaged.length > 0) plan.skipped?.push(`Damaged, and so not undone: ${someOf(damaged)}.`);
      return plan;
    },
  }),
];
