import type * as z from "zod";
import type { Json } from "../../lib/errors.ts";
import type { Place } from "./format.ts";

export function valueAt(root: unknown, place: Place): unknown {
  return place.reduce<unknown>((value, key) => (value as Json)?.[key as string], root);
}

function wantsText(issue: z.core.$ZodIssue): boolean {
  if (issue.code === "invalid_type") return issue.expected === "string" || issue.expected === "array";
  return issue.code === "invalid_union" || issue.code === "invalid_value";
}

/**
 * YAML reads `0040.10` and `true` as a number and a boolean. Where the schema wants text, this puts
 * back what was typed, in place. `typed` has the shape of `values`, with every scalar as its text.
 */
export function restoreSpelling(schema: z.ZodType, values: unknown, typed: unknown): void {
  for (const { path } of schema.safeParse(values).error?.issues.filter(wantsText) ?? []) {
    const [key, text] = [path.at(-1), valueAt(typed, path)];
    if (key !== undefined && typeof text === "string")
      (valueAt(values, path.slice(0, -1)) as Json)[key as string] = text;
  }
}
