import { ToolError } from "../../lib/errors.ts";
import { is } from "./machine.ts";
import type { Flow } from "./record.ts";

/** A failure with the flow as that failure left it, on which the reply then reports. */
export class FlowError extends Error {
  constructor(
    readonly flow: Flow,
    cause: unknown,
  ) {
    super("A call failed in a flow.", { cause });
  }
}

export function stillRunning(flow: Flow): ToolError {
  const message = `The flow ${flow.id} is running ${flow.macro}. Wait for it, or end it with cancel_flow.`;
  const next = { tool: "get_status", arguments: { flow_id: flow.id } };
  return new ToolError("CONFLICT", message, undefined, next);
}

export function requireIdle(flow: Flow): void {
  if (is(flow, "busy")) throw stillRunning(flow);
}

export function unwrap(failure: unknown): { flow?: Flow; cause?: unknown } {
  return failure instanceof FlowError ? failure : { cause: failure };
}
