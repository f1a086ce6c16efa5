import * as z from "zod";
import { describeRecord, findRecords, planUndoOf, withOnly } from "../changes/history.ts";
import { requireRecord } from "../changes/lookup.ts";
import { describeChange } from "../changes/plan.ts";
import { STATUSES } from "../changes/record.ts";
import { settle } from "../changes/settle.ts";
import { abridged, unlessEmpty } from "../lib/lists.ts";
import { checkpointCalled } from "../scene/checkpoints.ts";
import { force, name } from "../tool/inputs.ts";
import { page, pageOf, paging, windowOf } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";
import { PROPERTIES } from "../vred/properties.ts";

const CHANGES_SHOWN = 3;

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
      since: name
        .optional()
        .describe("Only after this change_id or checkpoint (id or name), or from this ISO date or time on"),
      tool: name.optional().describe("Only this tool's"),
      property: z.enum([...Object.values(PROPERTIES).map(({ label }) => label), "parent"]).optional(),
      ...paging,
    },
    async run(args, context) {
      const { journal, settings, vred } = context;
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
      const since = args.since && ((await checkpointCalled(settings, vred, args.since)) ?? args.since);
      const ids = findRecords(journal, { ...args, since }, damaged);
      // The journal also knows recipes that are gone by now.
      if (args.tool && ids.length === 0 && findRecords(journal, { tool: args.tool }, []).length === 0)
        await context.requireTool(args.tool.toLowerCase());
      const { offset, limit } = windowOf({ limit: 20, ...args });
      const rows = ids.slice(offset, offset + limit).map((id) => {
        const [record] = journal.readEach([id], damaged);
        if (!record) return { change_id: id, status: "damaged" };
        const filtered = withOnly(record, args.property);
        const { shown, rest } = abridged(filtered.changes, CHANGES_SHOWN);
        return {
          ...describeRecord(journal, filtered),
          changes: unlessEmpty(shown.map(describeChange)),
          changes_not_listed: rest,
        };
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
      "Takes back one change, several together, or all of a flow's (call it by itself, not as a plan's step). Use it to revert an edit, or on an undo to redo the edit; it refuses to overwrite what the artist has changed since.",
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
    plan: ({ change_id, change_ids = [], flow_id, force = false }, context) =>
      planUndoOf(context, change_id === undefined ? change_ids : [...change_ids, change_id], flow_id, force),
  }),
];
