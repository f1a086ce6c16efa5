import { digest } from "../../changes/tokens.ts";
import { type Call, type Json, ToolError } from "../../lib/errors.ts";
import type { Vred } from "../../vred/client.ts";
import { PreviewOutdated } from "../../vred/pins.ts";
import type { Flow, Preview } from "./record.ts";

/** A call that was previewed under a flow runs on the objects, and with the recipe, that the preview showed. */

export async function recordPreview(
  call: Call,
  vred: Vred,
  dryRun: () => Promise<Json>,
): Promise<{ result: Json; preview: Preview }> {
  const { result, pins } = await vred.recordPins(call.arguments, dryRun);
  return { result, preview: { call: digest(call), pins } };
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
