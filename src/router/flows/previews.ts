import { hash } from "node:crypto";
import { extname } from "node:path";
import { digest } from "../../changes/tokens.ts";
import { readInput } from "../../config/folders.ts";
import { type Call, type Json, ToolError } from "../../lib/errors.ts";
import { stringsIn } from "../../lib/json.ts";
import { unique } from "../../lib/lists.ts";
import type { Macro } from "../../macros/macro.ts";
import { TABLE_EXTENSIONS } from "../../tool/tables.ts";
import type { Context } from "../../tool/tool.ts";
import type { Vred } from "../../vred/client.ts";
import { PreviewOutdated } from "../../vred/pins.ts";
import type { Flow, Preview } from "./record.ts";

/** A call that was previewed under a flow runs on the objects, the recipe and the tables that the preview showed. */

export async function recordPreview(
  call: Call,
  vred: Vred,
  dryRun: () => Promise<Json>,
): Promise<{ result: Json; preview: Preview }> {
  const { result, pins } = await vred.recordPins(call.arguments, dryRun);
  return { result, preview: { call: digest(call), pins } };
}

function tableDigest(path: string, { settings }: Context): string | undefined {
  try {
    return hash("sha256", readInput(settings, path, TABLE_EXTENSIONS));
  } catch {
    // If it is meant as a table, the tool that reads it says what is wrong.
    return undefined;
  }
}

/** Changes when a recipe that the call runs, or a table file that it names, is edited. */
export async function revisionOf(macro: Macro, inputs: Json, context: Context): Promise<string> {
  const source = await macro.source?.(macro.input.parse(inputs), context);
  const tables = stringsIn([inputs, source]).filter((text) =>
    TABLE_EXTENSIONS.includes(extname(text).toLowerCase()),
  );
  return digest([
    source,
    unique(tables)
      .sort()
      .map((path) => tableDigest(path, context)),
  ]);
}

export function previewOf(flow: Flow, call: Call): Preview | undefined {
  if (flow.previews.length === 0) return undefined;
  const wanted = digest(call);
  return flow.previews.find((preview) => preview.call === wanted);
}

/** Adds the dry run that renews a preview to an error that says it is out of date. */
export function withRenewal(thrown: unknown, flow: Flow, call: Call): unknown {
  if (!(thrown instanceof PreviewOutdated)) return thrown;
  const next = { tool: call.tool, arguments: { ...call.arguments, dry_run: true, flow_id: flow.id } };
  return new ToolError(thrown.code, thrown.message, thrown.details, next);
}
