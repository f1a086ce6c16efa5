import * as z from "zod";
import { ERROR_CODES, type Json } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";
import { ownerSchema } from "../lib/storage/owner.ts";
import { edit, setEdit } from "../vred/edits.ts";
import { sceneStampSchema } from "../vred/instance.ts";
import { markSchema } from "../vred/topics/marks.ts";
import type { Session } from "./session.ts";
import { choiceFromIndex } from "./values.ts";

/** `pending` has been sent to VRED and not answered; `unknown` could not be settled afterwards. */
export const STATUSES = ["applied", "pending", "failed", "refused", "unknown"] as const;

export const changeRecord = z.object({
  /** Ids sort in the order of the journal's sequence. */
  id: z.string(),
  time: z.string(),
  /** What the client calls itself. */
  client: z.string(),
  /** The paired device that called. Absent for the owner. */
  device: z.object({ id: z.string(), name: z.string() }).optional(),
  tool: z.string(),
  summary: z.string(),
  status: z.enum(STATUSES),
  changes: z.array(edit),
  /** The values that the call asked for and did not have to write. */
  kept: z.array(setEdit).optional(),
  /** The values that its variant sets may have asked for, and that stayed as they were. */
  observed: z.array(setEdit).optional(),
  /** Why an applied edit is not all that was asked for, each as a sentence. */
  unverified: z.array(z.string()).optional(),
  scene: sceneStampSchema.optional(),
  /** What finds its targets again after a reload. */
  marks: z.array(markSchema).optional(),
  flow: z.object({ id: z.string(), goal: z.string(), run: z.string().optional() }).optional(),
  /** A bridge operation, such as `save`, that left no changes to take back. */
  operation: z.string().optional(),
  /** What the user confirmed. */
  confirmed: z.array(z.string()).optional(),
  undoes: z.array(z.string()).optional(),
  /** The record of the first half of the same work, which is undone along with this one. */
  completes: z.string().optional(),
  error: z.object({ code: z.enum(ERROR_CODES), message: z.string() }).optional(),
});
export type ChangeRecord = z.infer<typeof changeRecord>;

/** It may or may not have changed the scene. */
export function isOutcomeOpen({ status }: ChangeRecord): boolean {
  return status === "pending" || status === "unknown";
}

export const pendingRecord = changeRecord.extend({
  scene: sceneStampSchema,
  sent: z.object({
    bridge: z.string(),
    call: z.string(),
    until: z.number(),
    owner: ownerSchema.optional(),
  }),
});
export type PendingRecord = z.infer<typeof pendingRecord>;

export function newRecord(session: Session, summary: string, status: ChangeRecord["status"]): ChangeRecord {
  const { caller, tool, flow } = session;
  const time = new Date().toISOString();
  return {
    id: session.journal.sequence.next("chg"),
    time,
    client: caller.name,
    device: caller.device === undefined ? undefined : { id: caller.id, name: caller.device },
    tool,
    summary,
    status,
    changes: [],
    flow,
  };
}

/** Version 1 knew only sets: a creation set the property `exists`, and a choice was an index. */
function editFromVersion1({ choices, ...change }: Json): Json {
  const { target, property, before, after, owns_group } = change;
  if (property === "exists" && isRecord(target)) {
    return {
      op: after ? "create" : "remove",
      target,
      creation: target.kind,
      state: after ?? before,
      owns_group,
    };
  }
  if (property !== "choice") return { op: "set", ...change };
  const child = (index: unknown) => choiceFromIndex(index as number, choices as string[] | undefined);
  return {
    op: "set",
    target,
    property: "chosen",
    before: child(before),
    ...("after" in change && { after: child(after) }),
  };
}

export const MIGRATIONS = [
  (record: Json) => ({ ...record, changes: (record.changes as Json[]).map(editFromVersion1) }),
];
