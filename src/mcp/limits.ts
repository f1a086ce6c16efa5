/** Limits on one message, for both transports. */

const MOST_DEPTH = 64;

export const TOO_DEEP = `LIMIT_EXCEEDED: a message nests at most ${MOST_DEPTH} levels deep.`;

export function tooLarge(mostBytes: number): string {
  return `LIMIT_EXCEEDED: a message has at most ${mostBytes} bytes (VRED_MAX_REQUEST_BYTES).`;
}

/** Validating, logging and storing a value all recurse, so depth is judged before any of them. */
export function isTooDeep(value: unknown, levelsLeft = MOST_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((inner) => isTooDeep(inner, levelsLeft - 1));
}

export function refusal<Id>(message: string, id: Id) {
  return { jsonrpc: "2.0" as const, error: { code: -32000, message }, id };
}
