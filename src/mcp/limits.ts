/** Limits on one message, for both transports. */

const MAX_DEPTH = 64;

export const TOO_DEEP = `LIMIT_EXCEEDED: a message nests at most ${MAX_DEPTH} levels deep.`;

export function tooLarge(maxBytes: number): string {
  return `LIMIT_EXCEEDED: a message has at most ${maxBytes} bytes (VRED_MAX_REQUEST_BYTES).`;
}

/** Validating, logging and storing a value all recurse, so depth is judged before any of them. */
export function isTooDeep(value: unknown, levelsLeft = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((inner) => isTooDeep(inner, levelsLeft - 1));
}

export function refusal<Id>(message: string, id: Id) {
  return { jsonrpc: "2.0" as const, error: { code: -32000, message }, id };
}
