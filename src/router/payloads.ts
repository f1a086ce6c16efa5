import * as z from "zod";
import { ERROR_CODES } from "../lib/errors.ts";

/** The shapes that replies share. They are public: the package exports them and resources serve them. */

export const FLOW_STATES = [
  "needs_input",
  "ready",
  "awaiting_confirmation",
  "running",
  "manual",
  "completed",
  "failed",
  "interrupted",
  "cancelled",
  "undone",
] as const;
export type FlowState = (typeof FLOW_STATES)[number];

const anyObject = z.record(z.string(), z.unknown());

export const callSchema = z.object({ tool: z.string(), arguments: anyObject });

export const failureSchema = z.object({
  error: z.object({
    code: z.enum(ERROR_CODES),
    message: z.string(),
    details: anyObject.optional(),
    next_call: callSchema.optional(),
  }),
});

export const guidedSchema = z.object({
  guided_flow_state: z.object({
    flow_id: z.string(),
    goal: z.string(),
    macro: z.string().optional(),
    current_step: z.enum(FLOW_STATES),
    completed_steps: z.array(z.string()),
    required_checks: z
      .array(z.object({ id: z.string(), status: z.enum(["pending", "passed", "failed", "stale", "waived"]) }))
      .optional(),
    progress: z.object({ done: z.int(), total: z.int(), seconds_left: z.int().optional() }).optional(),
  }),
  handoff: z.object({
    message: z.string(),
    next_call: callSchema.optional(),
    undo_call: callSchema.optional(),
    questions: z
      .array(z.object({ input: z.string(), prompt: z.string(), options: z.array(z.unknown()).optional() }))
      .optional(),
    direct_tools: z.array(z.string()).optional(),
    unused: z.array(z.string()).optional(),
  }),
});

export type Call = z.output<typeof callSchema>;
export type Failure = z.output<typeof failureSchema>;
export type Guided = z.output<typeof guidedSchema>;

/** The same shapes as JSON Schema 2020-12. A reply may hold more fields than they name. */
export function jsonSchemas(): Record<"call" | "failure" | "guided", Record<string, unknown>> {
  const open = (schema: z.ZodType) => z.toJSONSchema(schema, { io: "input" });
  return { call: open(callSchema), failure: open(failureSchema), guided: open(guidedSchema) };
}
