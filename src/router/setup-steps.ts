import type { Plan } from "../changes/plan.ts";
import { asToolError, type Call, invalid } from "../lib/errors.ts";
import type { Macro } from "../macros/macro.ts";
import { type Callable, runTool, usageOf } from "../macros/plans/step.ts";
import { temporaryJob } from "../macros/support/invoke.ts";
import { parseArguments } from "../tool/schema.ts";
import type { Planner } from "../tool/tool.ts";
import { type Catalog, lenientInputOf } from "./catalog/catalog.ts";
import { isRouterTool } from "./context.ts";

const ONLY_EDITS = "A setup takes only single edits that can be undone.";

function isReversible({ operation, undoes, execute, changes }: Plan): boolean {
  return !operation && !undoes && !execute?.confirmed.length && changes.every(({ op }) => op !== "remove");
}

/** Checks a step of a picture's setup. Its planner runs the tool as a dry run, and keeps the plan. */
export function plannerFor(catalog: Catalog, step: Call): Planner {
  const tool = catalog.get(step.tool);
  const { resumable } = tool as Partial<Macro>;
  if (tool.effect !== "edit" || !tool.previews || resumable || isRouterTool(tool))
    throw invalid(`${tool.name} cannot be part of a setup. ${ONLY_EDITS}`);
  try {
    parseArguments(lenientInputOf(tool), step.arguments);
  } catch (thrown) {
    throw invalid(asToolError(thrown).message, usageOf(tool as Callable));
  }
  return async (context) => {
    const plans: Plan[] = [];
    await runTool({ callable: tool as Callable }, step.arguments, {
      ...context,
      tool: tool.name,
      args: step.arguments,
      dryRun: true,
      isStep: true,
      job: temporaryJob({ memory: {}, folder: "" }),
      attach() {},
      onPlan: (plan) => plans.push(plan),
    });
    const [plan, ...more] = plans;
    if (!plan || more.length > 0 || !isReversible(plan))
      throw invalid(`What ${tool.name} would do here cannot be put back after the picture. ${ONLY_EDITS}`);
    return plan;
  };
}
