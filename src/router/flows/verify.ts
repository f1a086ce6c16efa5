import { isVerified } from "../../changes/verdict.ts";
import { invalid, type Json } from "../../lib/errors.ts";
import { unique } from "../../lib/lists.ts";
import type { TrackedCheck } from "../../scene/check-schema.ts";
import { evaluateChecks } from "../../scene/checks.ts";
import type { RouterContext } from "../context.ts";
import type { Flow } from "./record.ts";

/** Reads the scene for the flow's checks. The machine completes the flow only if they hold. */
export async function verifyFlow(
  flow: Flow,
  waive: string[],
  { vred, flows, journal }: RouterContext,
): Promise<{ flow: Flow; not_verified?: string[]; verified: boolean; checks: Json[] }> {
  const unknown = waive.find((id) => !flow.checks.some((check) => check.id === id));
  if (unknown)
    throw invalid(`The flow has no check '${unknown}'.`, { options: flow.checks.map(({ id }) => id) });
  const results = flow.checks.length > 0 ? await evaluateChecks(vred, flow.checks) : [];
  const checks = flow.checks.map((check, index): TrackedCheck => {
    const isWaived = waive.includes(check.id) || check.status === "waived";
    return { ...check, status: results[index]?.holds ? "passed" : isWaived ? "waived" : "failed" };
  });
  const unverified = unique([
    ...journal.applied(flow.id).flatMap((record) => (isVerified(record) ? [] : record.tool)),
    ...flow.steps.flatMap((step) => (step.unverified ? step.tool : [])),
  ]);
  return {
    not_verified:
      unverified.length > 0
        ? unverified.map((tool) => `The flow holds work of ${tool} that was not verified.`)
        : undefined,
    flow: (await flows.trySend(flow, { type: "VERIFY", checks })).flow,
    verified:
      unverified.length === 0 && checks.length > 0 && checks.every(({ status }) => status === "passed"),
    checks: checks.map(({ id, status, expected }, index) => ({
      id,
      status,
      expected,
      found: results[index]?.found,
      from: results[index]?.from,
    })),
  };
}
