import * as z from "zod";
import { invalid, type Json, ToolError } from "../../lib/errors.ts";
import { evaluateChecks, type TrackedCheck } from "../../scene/checks.ts";
import { name } from "../../tool/inputs.ts";
import { tool } from "../../tool/tool.ts";
import type { RouterContext } from "../context.ts";
import { type Flow, isRunning } from "../flows/store.ts";

const NO_CHECKS = "No checks were given, so none was run. Each edit's own reply says if it was verified.";

/** Reads the scene for the flow's checks. The machine completes the flow only if they hold. */
export async function verifyFlow(context: RouterContext, waive: string[]): Promise<Json> {
  const flow = context.about as Flow;
  const unknown = waive.find((id) => !flow.checks.some((check) => check.id === id));
  if (unknown)
    throw invalid(`The flow has no check '${unknown}'.`, { options: flow.checks.map(({ id }) => id) });
  const results = flow.checks.length > 0 ? await evaluateChecks(context.vred, flow.checks) : [];
  const checks = flow.checks.map((check, index): TrackedCheck => {
    const status = results[index]?.holds ? "passed" : waive.includes(check.id) ? "waived" : "failed";
    return { ...check, status };
  });
  context.about = (await context.flows.trySend(flow, { type: "VERIFY", checks })).flow;
  return {
    verified: checks.length > 0 && checks.every(({ status }) => status === "passed"),
    checks: checks.map(({ id, status, expected }, index) => ({
      id,
      status,
      expected,
      found: results[index]?.found,
      from: results[index]?.from,
    })),
    notes: checks.length > 0 ? undefined : [NO_CHECKS],
  };
}

export const flowTools = [
  tool({
    name: "finish_flow",
    description:
      "Reads the scene again and completes a manual flow if its checks hold. Use it when the goal is met.",
    phrases: [
      "I am done with this goal",
      "verify the checks and close the task",
      "wrap up",
      "mark the flow as complete",
      "finish the manual flow",
      "sign off this flow",
    ],
    input: { flow_id: name, waive: z.array(name).max(100).default([]).describe("Ids of checks to let go") },
    async run({ flow_id, waive }, context: RouterContext) {
      const flow = await context.flows.get(flow_id);
      context.about = flow;
      if (flow.state === "running") throw isRunning(flow);
      if (flow.state === "completed")
        return { verified: flow.checks.length > 0 && flow.checks.every(({ status }) => status === "passed") };
      if (flow.state !== "manual") {
        if (!flow.manual)
          throw new ToolError("CONFLICT", `The flow is ${flow.state}, so there is no work in it to finish.`);
        context.about = await context.flows.step(flow, { type: "HAND_OFF" });
      }
      return verifyFlow(context, waive);
    },
  }),

  tool({
    name: "cancel_flow",
    description:
      "Stops a flow after its present step; what is done stays, and can be resumed or undone. Use it to end a long review.",
    phrases: [
      "stop the render",
      "abort the job",
      "never mind, drop this goal",
      "cancel the running flow",
      "kill the batch that is in progress",
    ],
    input: { flow_id: name },
    async run({ flow_id }, context: RouterContext) {
      context.about = (
        await context.flows.trySend(await context.flows.get(flow_id), { type: "CANCEL" })
      ).flow;
      return { cancelled: context.about.state === "cancelled" };
    },
  }),
];
