import * as z from "zod";
import { ERROR_CODES } from "../../lib/errors.ts";
import { appliedSchema, edit } from "../edits.ts";
import type { Operations } from "./topic.ts";
import { execution } from "./variants.ts";

const refusal = z
  .object({ code: z.enum(ERROR_CODES), message: z.string(), details: z.record(z.string(), z.unknown()) })
  .meta({ title: "ErrorAnswer" });

export const editingOperations = {
  apply: {
    args: z.object({
      label: z.string(),
      changes: z.array(edit),
      execute: execution.optional(),
    }),
    result: appliedSchema,
    mutates: true,
  },
  /**
   * The ids in the open scene of objects that were recorded in an earlier load, by their `kind:id` then. A deleted
   * one has 0. One that the bridge has not followed through every save and load since is left out.
   */
  followed_ids: {
    args: z.object({ epoch: z.string(), keys: z.array(z.string()) }),
    result: z.object({ ids: z.record(z.string(), z.int()) }),
    repeatable: true,
  },
  /** What became of an earlier request. It is answered off the main thread, even while VRED is busy. */
  settle: {
    args: z.object({ id: z.string() }),
    result: z.discriminatedUnion("state", [
      z.object({ state: z.literal("running") }).meta({ title: "Running" }),
      z
        .object({
          state: z.literal("done"),
          succeeded: z.boolean(),
          /** Null once the bridge has dropped it to save memory. */
          answer: z.object({ result: appliedSchema.optional(), error: refusal.optional() }).nullable(),
        })
        .meta({ title: "Done" }),
    ]),
    immediate: true,
  },
} satisfies Operations;
