import { FORMULA } from "./name-list.ts";

/** It starts with the mark that makes Excel read UTF-8. Text that looks like a formula gets a leading apostrophe. */
export async function csvText(fields: string[], data: unknown[][], { quotes = false } = {}): Promise<string> {
  const { default: papa } = await import("papaparse");
  return `\ufeff${papa.unparse({ fields, data }, { quotes, escapeFormulae: FORMULA })}\r\n`;
}
