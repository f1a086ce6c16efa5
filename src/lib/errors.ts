export const ERROR_CODES = [
  "INVALID_ARGUMENTS",
  "UNKNOWN_TOOL",
  "GOAL_REQUIRED",
  "FLOW_NOT_FOUND",
  "NODE_NOT_FOUND",
  "AMBIGUOUS_NAME",
  "NOT_FOUND",
  "INSTANCE_REQUIRED",
  "INSTANCE_NOT_FOUND",
  "CONFLICT",
  "MUTATIONS_DISABLED",
  "SAVE_DISABLED",
  "LAUNCH_DISABLED",
  "PAUSED",
  "PERMISSION_DENIED",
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

/** Node gives its other errors a `code` too, such as that for reading past a buffer's end. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const NETWORK_CALLS = /^(connect|listen|bind|accept|getaddrinfo|query\w+)$/;

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: "A file or folder does not exist",
  ENOTDIR: "A part of the path is a file, not a folder",
  EISDIR: "The path is a folder, not a file",
  EEXIST: "Something else is already at that path",
  EACCES: "The server is not permitted to use a file or folder",
  EPERM: "A file is protected, or open in another program",
  EBUSY: "A file is open in another program",
  EROFS: "The disk is read-only",
  ENOSPC: "The disk is full",
  EDQUOT: "The disk quota is used up",
  ENAMETOOLONG: "A path is too long for the file system",
  EMFILE: "The server has too many files open",
};

/** Node's own message follows, since it names the call and the path or address. */
function failedSystemCall({ syscall = "", code = "", message }: NodeJS.ErrnoException): ToolError {
  if (syscall.startsWith("spawn"))
    return new ToolError("INTERNAL_ERROR", `A program could not be started: ${message}`);
  if (NETWORK_CALLS.test(syscall) || /^(ECONN|EPIPE|ENET|EHOST)/.test(code)) {
    return new ToolError("INTERNAL_ERROR", `A connection failed: ${message}`);
  }
  return new ToolError(
    "STORAGE_ERROR",
    `${FILE_PROBLEMS[code] ?? "A file could not be read or written"}: ${message}`,
  );
}

export function asToolError(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  if (isSystemError(error)) return failedSystemCall(error);
  return new ToolError("INTERNAL_ERROR", `vred-mcp failed unexpectedly: ${messageOf(error)}`);
}
