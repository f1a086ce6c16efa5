import { ToolError } from "../lib/errors.ts";
import type { Journal } from "./journal.ts";
import type { ChangeRecord } from "./record.ts";

export function requireRecord(journal: Journal, id: string): ChangeRecord {
  const record = journal.read(id);
  if (record) return record;
  throw new ToolError("NOT_FOUND", `There is no change '${id}'.`, undefined, {
    tool: "list_changes",
    arguments: {},
  });
}

export function requireUndoable(journal: Journal, id: string, force: boolean): ChangeRecord {
  const record = requireRecord(journal, id);
  const undoneBy = journal.undoneBy(id);
  if (undoneBy) throw new ToolError("CONFLICT", `${id} has already been undone, by ${undoneBy}.`);
  const isUnknown = record.status === "unknown";
  if (record.status !== "applied" && !(isUnknown && force)) {
    const remedy = isUnknown ? " With force, the values from before it are written back." : "";
    throw new ToolError(
      "CONFLICT",
      `${id} is ${record.status}, so there is nothing certain to undo.${remedy}`,
    );
  }
  if (record.operation) throw new ToolError("UNSUPPORTED_OPERATION", `"${record.summary}" cannot be undone.`);
  return record;
}
