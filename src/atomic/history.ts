import * as z from "zod";
import { type ChangeRecord, type Journal, STATUSES } from "../changes/journal.ts";
import { requireRecord } from "../changes/lookup.ts";
import { describeChange } from "../changes/plan.ts";
import { settle } from "../changes/settle.ts";
import { planUndo } from "../changes/undo.ts";
import { invalid, type Json, ToolError } from "../lib/errors.ts";
import { someOf } from "../lib/lists.ts";
import { force, name } from "../tool/inputs.ts";
import { page, pageOf, paging, windowOf } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";

const CHANGES_SHOWN = 3;

function describeRecord(journal: Journal, record: ChangeRecord): Json {
  const { id, time, client, tool, summary, status, flow, changes, error, undoes, confirmed } = record;
  const undoneBy = journal.undoneBy(id);
  return {
    change_id: id,
    time,
    client,
    tool,
    summary,
    goal: flow?.goal,
    flow_id: flow?.id,
    status,
    verified: status === "applied",
    undone: undoneBy !== undefined,
    undone_by: undoneBy,
    undoes,
    confirmed,
    error,
    changed: status === "failed" ? 0 : changes.length,
    changes: changes.length > 0 ? changes.slice(0, CHANGES_SHOWN).map(describeChange) : undefined,
  };
}

function undoable(journal: Journal, id: string, force: boolean): ChangeRecord {
  const record = requireRecord(journal, id);
  const undoneBy = journal.undoneBy(id);
  if (undoneBy) throw new ToolError("CONFLICT", `${id} has already been undone, by ${undoneBy}.`);
  const isUnknown = record.status === "unknown";
  if (record.status !== "applied" && !(isUnknown && force)) {
    const remedy = isUnknown ? " With force, the values from before it are written back." : "";
    throw new ToolError(
      "CONFLICT",
      `${id} is ${record.status}, so there is nothing certain to undo.${remedy}`,
    );
  }
  if (record.operation) throw new ToolError("UNSUPPORTED_OPERATION", `"${record.summary}" cannot be undone.`);
  return record;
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
      status: z.enum(STATUSES).optional(),
      ...paging,
    },
    async run(args, context) {
      const { journal } = context;
      // The journal must stay readable with VRED down; its open records then stay pending.
      await settle(context).catch(() => {});
      if (args.change_id !== undefined) {
        const record = requireRecord(journal, args.change_id);
        journal.acknowledge(record.id);
        return {
          ...describeRecord(journal, record),
          ...pageOf("changes", record.changes, args, describeChange),
        };
      }
      const damaged: string[] = [];
      let ids = journal.ids(args.flow_id).reverse();
      if (args.status) {
        const all = ids;
        ids = [];
        for (const { id, status } of journal.readEach(all, damaged)) if (status === args.status) ids.push(id);
      }
      const { offset, limit } = windowOf({ limit: 20, ...args });
      const rows = ids.slice(offset, offset + limit).map((id) => {
        const [record] = journal.readEach([id], damaged);
        return record ? describeRecord(journal, record) : { change_id: id, status: "damaged" };
      });
      return {
        ...page("changes", rows, ids.length, args),
        damaged: damaged.length > 0 ? damaged : undefined,
      };
    },
  }),

  editTool({
    name: "undo_change",
    description:
      "Takes back one change, or all of a flow's. Use it to revert an edit; it refuses to overwrite what the artist has changed since.",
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
    input: { change_id: name.optional(), flow_id: name.optional(), force },
    async plan({ change_id, flow_id, force = false }, context) {
      const { journal, vred } = context;
      await settle(context);
      if (change_id !== undefined) return planUndo(vred, [undoable(journal, change_id, force)], force);
      if (flow_id === undefined) throw invalid("Give change_id or flow_id. list_changes shows them.");
      const damaged: string[] = [];
      const plan = await planUndo(vred, journal.applied(flow_id, damaged), force);
      if (damaged.length > 0) plan.notes?.push(`Damaged, and so not undone: ${someOf(damaged)}.`);
      return plan;
    },
  }),
];
