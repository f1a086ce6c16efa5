export const ERROR_CODES = [
  "INVALID_ARGUMENTS",
  "UNKNOWN_TOOL",
  "GOAL_REQUIRED",
  "FLOW_NOT_FOUND",
  "NODE_NOT_FOUND",
  "AMBIGUOUS_NAME",
  "NOT_FOUND",
  "CONFLICT",
  "MUTATIONS_DISABLED",
  "SAVE_DISABLED",
  "PATH_NOT_ALLOWED",
  "CONFIRMATION_REQUIRED",
  "CONFIRMATION_INVALID",
  "LIMIT_EXCEEDED",
  "BRIDGE_UNREACHABLE",
  "AUTHENTICATION_FAILED",
  "REQUEST_TIMEOUT",
  "UNSUPPORTED_OPERATION",
  "VRED_ERROR",
  "NOT_VERIFIED",
  "CANCELLED",
  "STORAGE_ERROR",
  "INTERNAL_ERROR",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];
export type Json = Record<string, unknown>;
export type Call = { tool: string; arguments: Json };

/** A refusal that the caller can act on. `next` is the call that clears it, by the tool's own name. */
export class ToolError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: Json,
    readonly next?: Call,
  ) {
    super(message);
  }
}

/** Stops a command with one line and no stack. */
export class StartError extends Error {}

export function invalid(message: string, details?: Json): ToolError {
  return new ToolError("INVALID_ARGUMENTS", message, details);
}

export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function asToolError(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  if (error instanceof Error && "syscall" in error) {
    return new ToolError("STORAGE_ERROR", `The server cannot use its folder: ${error.message}`);
  }
  return new ToolError("INTERNAL_ERROR", `vred-mcp failed unexpectedly: ${messageOf(error)}`);
}
