import type { Json } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";

/** These must reach the agent whole, or they would not run. */
const UNTOUCHABLE = /_call$|^input_schema$/;

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value) ?? "");

/** The list or text to shorten: the largest, or one inside it that accounts for most of it. */
function largest(
  holder: Json | unknown[],
  trail: string,
): { holder: Json; key: string; trail: string; bytes: number } | undefined {
  const sizes = Object.entries(holder)
    .filter(([key]) => !UNTOUCHABLE.test(key))
    .map(([key, value]) => ({ key, value, bytes: bytesOf(value) }));
  for (const { key, value, bytes } of sizes.sort((a, b) => b.bytes - a.bytes)) {
    const here = { holder: holder as Json, key, trail: trail + key, bytes };
    const inner = isRecord(value) || Array.isArray(value) ? largest(value, `${here.trail}.`) : undefined;
    const canShrink = Array.isArray(value)
      ? value.length > 1
      : typeof value === "string" && value.length > 400;
    if (inner && (!canShrink || inner.bytes > bytes / 2)) return inner;
    if (canShrink) return here;
  }
  return undefined;
}

/**
 * Shortens the longest lists of a reply until it fits, and names them with their full lengths under
 * `truncated`. Lists that page never get here; this is the guard behind them.
 */
export function fit(reply: Json, maxBytes: number): Json {
  if (bytesOf(reply) <= maxBytes) return reply;
  const truncated: Record<string, number> = {};
  const copy: Json = JSON.parse(JSON.stringify(reply));
  for (
    let excess = bytesOf(copy) - maxBytes;
    excess > 0;
    excess = bytesOf({ ...copy, truncated }) - maxBytes
  ) {
    const found = largest(copy, "");
    if (!found) break;
    const value = found.holder[found.key] as unknown[] | string;
    truncated[found.trail] ??= value.length;
    const share = Math.min(0.9, Math.max(0.1, 1 - excess / found.bytes));
    found.holder[found.key] = value.slice(0, Math.max(1, Math.floor(value.length * share)));
  }
  return { ...copy, truncated };
}
