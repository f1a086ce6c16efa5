import { ToolError } from "../lib/errors.ts";
import type { ChangeRecord, Journal } from "./journal.ts";

export function requireRecord(journal: Journal, id: string): ChangeRecord {
  const record = journal.read(id);
  if (record) return record;
  throw new ToolError("NOT_FOUND", `There is no change '${id}'.`, undefined, {
    tool: "list_changes",
    arguments: {},
  });
}
