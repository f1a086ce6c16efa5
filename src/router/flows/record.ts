import * as z from "zod";
import { OWNER } from "../../changes/session.ts";
import { ERROR_CODES, type Json } from "../../lib/errors.ts";
import { ownerSchema } from "../../lib/storage/owner.ts";
import type { Format } from "../../lib/storage/records.ts";
import { evidenceSchema } from "../../macros/support/evidence.ts";
import { checkSchema } from "../../scene/check-schema.ts";
import { pinsSchema } from "../../vred/pins.ts";
import { FLOW_STATES } from "../payloads.ts";
import { originSchema } from "../route.ts";

/** A flow as it is stored. */

const json = z.record(z.string(), z.unknown());

/** A call that changed the scene or wrote files under a flow. */
const step = z.object({
  tool: z.string(),
  arguments: json,
  change_ids: z.array(z.string()),
  /** For a macro that ended without verifying all that it did. */
  unverified: z.boolean().optional(),
});

const run = z.object({
  /** Stays the same when the run is resumed. */
  id: z.string(),
  /** Tells one process's turn at the run from another's. */
  attempt: z.string(),
  owner: ownerSchema,
  work: json,
  /** Its work goes on outside the server, so any server that follows the flow takes it over. */
  detached: z.boolean().optional(),
});

/** What a dry run showed, to which the real call is then held. */
const preview = z.object({
  /** A digest of the tool's name and its arguments. */
  call: z.string(),
  pins: pinsSchema.optional(),
  revision: z.string().optional(),
});

const trackedCheck = z
  .looseObject({ status: z.enum(["pending", "passed", "failed", "stale", "waived"]) })
  .transform(({ status, ...check }) => ({ ...checkSchema.parse(check), status }));

const flowSchema = z.object({
  id: z.string(),
  goal: z.string(),
  /** The id of the caller who opened it. */
  caller: z.string(),
  /** Its VRED, from the first call that reached one. */
  origin: originSchema.optional(),
  state: z.enum(FLOW_STATES),
  mode: z.enum(["single", "free"]),
  direct_tools: z.array(z.string()).optional(),
  /** The words of the goal that no input holds. */
  unused: z.array(z.string()).optional(),
  /** The macro being prepared or run, or the last one to finish if nothing has happened since. */
  macro: z.string().optional(),
  inputs: json,
  questions: z
    .array(z.object({ input: z.string(), prompt: z.string(), options: z.array(z.unknown()).optional() }))
    .optional(),
  previews: z.array(preview),
  run: run.optional(),
  progress: z.object({ done: z.number(), total: z.number(), seconds_left: z.number().optional() }).optional(),
  result: json.optional(),
  evidence: evidenceSchema.optional(),
  /** The file of the picture that went with the result. */
  picture: z.string().optional(),
  error: z.object({ code: z.enum(ERROR_CODES), message: z.string() }).optional(),
  steps: z.array(step),
  /** Whether there may be something to undo. */
  changed: z.boolean(),
  checks: z.array(trackedCheck),
  memory: json,
});

export type Flow = z.output<typeof flowSchema>;
export type Step = z.output<typeof step>;
export type Run = z.output<typeof run>;
export type Preview = z.output<typeof preview>;

function fromVersion1({ manual, chores = [], ...flow }: Json): Json {
  // Version 1 listed the other tools that a goal of several chores needs. Such a flow is now a free one.
  const tools = (chores as { tool: string }[]).map(({ tool }) => tool);
  const last = (flow.steps as Step[]).at(-1);
  return {
    ...flow,
    caller: OWNER.id,
    mode: manual || tools.length > 1 ? "free" : "single",
    direct_tools: flow.direct_tools ?? (tools.length > 1 ? tools : undefined),
    previews: [],
    evidence: flow.result && { change_ids: last?.change_ids ?? [], checks: [] },
  };
}

export const FLOW_FORMAT: Format<Flow> = { schema: flowSchema, migrations: [fromVersion1] };
