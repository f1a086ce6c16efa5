import type { Json } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";
import { dropFillers, isFiller } from "../tool/fillers.ts";
import { type AnyTool, type Catalog, lenientInputOf } from "./catalog/catalog.ts";

/** A plan's step may be a picture with a setup, and nothing lies deeper. */
const MAX_DEPTH = 2;

const CALL_OPTIONS = ["dry_run", "confirm_token", "flow_id", "instance"];

const recordsIn = (list: unknown): Json[] => (Array.isArray(list) ? list.filter(isRecord) : []);

function stepsIn({ steps, setup, shots }: Json): Json[] {
  return [steps, setup, ...recordsIn(shots).map((shot) => shot.setup)].flatMap(recordsIn);
}

/** Removes a strict model's fillers from a call, and from the steps of its plan or its pictures' setup. */
export function dropCallFillers(tool: AnyTool, args: Json, catalog: Catalog, depth = 0): void {
  // Gemini CLI adds this to every tool's schema, for its own scheduler, and sends it on.
  if (!("wait_for_previous" in tool.input.shape)) delete args.wait_for_previous;
  for (const option of CALL_OPTIONS)
    if (isFiller(args[option]) && !(option in tool.input.shape)) delete args[option];
  dropFillers(lenientInputOf(tool), args);
  if (depth === MAX_DEPTH || !catalog.isBuiltIn(tool.name)) return;
  for (const step of stepsIn(args)) {
    const inner = catalog.find(String(step.tool));
    if (inner && isRecord(step.arguments)) dropCallFillers(inner, step.arguments, catalog, depth + 1);
  }
}

/** Adds the options that were given beside a wrapped call. A filler inside it must not undo an outer `dry_run`. */
export function withOptions(inner: Json = {}, options: Json): Json {
  const unset = Object.entries(options).filter(([key, value]) => value !== undefined && isFiller(inner[key]));
  return { ...options, ...inner, ...Object.fromEntries(unset) };
}
