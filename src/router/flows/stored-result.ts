import { existsSync, readFileSync } from "node:fs";
import { asToolError, type Json } from "../../lib/errors.ts";
import { forAgent } from "../../lib/images/images.ts";
import { doubtsAbout } from "../../macros/support/evidence.ts";
import type { RouterContext } from "../context.ts";
import { is } from "./machine.ts";
import type { Flow } from "./record.ts";

const EARLIER = "This is the result of the flow's earlier run. Nothing was run again.";

/** The result of a run that ended during this call, with its picture. */
export async function freshResult(flow: Flow, context: RouterContext): Promise<Json> {
  if (flow.picture && existsSync(flow.picture)) context.attach(await forAgent(readFileSync(flow.picture)));
  const hasFailedCheck = flow.checks.some(({ status }) => status === "failed");
  return flow.result && hasFailedCheck ? { ...flow.result, verified: false } : (flow.result ?? {});
}

/** The result of an earlier run. It stays verified only if its outcome is read again and still holds. */
export async function storedResult(flow: Flow, context: RouterContext): Promise<Json> {
  const { notes = [], ...result } = await freshResult(flow, context);
  if (!flow.result) return {};
  if (result.verified !== true || !flow.evidence)
    return { notes: [EARLIER, ...(notes as string[])], ...result };
  const ownChecks = is(flow, "finished") ? flow.checks.filter(({ status }) => status === "passed") : [];
  const evidence = { ...flow.evidence, checks: [...flow.evidence.checks, ...ownChecks] };
  const doubts = await doubtsAbout(flow.result, evidence, context).catch((error) => [
    `The scene could not be read. ${asToolError(error).message}`,
  ]);
  const remedy =
    doubts.length > 0
      ? [`Only if the user wants all of it done again, call ${flow.macro} without flow_id.`]
      : [];
  return {
    notes: [EARLIER, ...doubts, ...remedy, ...(notes as string[])],
    ...result,
    verified: doubts.length === 0,
  };
}
