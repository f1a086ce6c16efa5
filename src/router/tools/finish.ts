import * as z from "zod";
import { withdrawQuestion } from "../../changes/approval.ts";
import { invalid, ToolError } from "../../lib/errors.ts";
import { name } from "../../tool/inputs.ts";
import { routerTool } from "../context.ts";
import { cancelFlow } from "../flows/cancel.ts";
import { requireIdle } from "../flows/errors.ts";
import { can, is } from "../flows/machine.ts";
import { verifyFlow } from "../flows/verify.ts";

const NO_CHECKS = "No checks were given, so none was run. Each edit's own reply says if it was verified.";

export const flowTools = [
  routerTool({
    name: "finish_flow",
    description:
      "Reads the scene again and completes a manual flow if its checks hold. Use it only if set_goal was given checks.",
    phrases: [
      "I am done with this goal",
      "verify the checks and close the task",
      "wrap up",
      "mark the flow as complete",
      "finish the manual flow",
      "sign off this flow",
    ],
    input: { flow_id: name, waive: z.array(name).max(100).default([]).describe("Ids of checks to let go") },
    writes: () => true,
    async run({ flow_id, waive }, context) {
      if (context.dryRun) throw invalid("finish_flow has no dry run.");
      const flow = await context.flows.get(flow_id);
      requireIdle(flow);
      if (!can(flow, { type: "VERIFY", checks: flow.checks }))
        throw new ToolError("CONFLICT", `The flow is ${flow.state}, so there is no work in it to finish.`);
      const verdict = await verifyFlow(flow, waive, context);
      return { ...verdict, notes: flow.checks.length > 0 ? undefined : [NO_CHECKS] };
    },
  }),

  routerTool({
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
    writes: () => true,
    async run({ flow_id }, { flows, dryRun, vred }) {
      if (dryRun) throw invalid("cancel_flow has no dry run.");
      const flow = await cancelFlow(flows, await flows.get(flow_id));
      await withdrawQuestion({ vred }, flow_id);
      return { cancelled: is(flow, "cancelled"), flow };
    },
  }),
];
