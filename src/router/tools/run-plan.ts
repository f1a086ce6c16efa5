import { type Macro, macro } from "../../macros/macro.ts";
import { type Plan, planSchema } from "../../macros/plans/format.ts";
import type { Context } from "../../tool/tool.ts";
import type { RouterContext } from "../context.ts";

/** Only the router runs this macro, so its context is the router's. */
async function linked(plan: Plan, context: Context): Promise<Macro> {
  const { catalog, extensions } = context as RouterContext;
  const needsOwnTools = plan.steps.some(({ tool }) => !catalog.isBuiltIn(tool));
  if (needsOwnTools) await extensions.refresh();
  const { linkPlan } = await import("../../macros/plans/plan.ts");
  return linkPlan(plan, await extensions.book(needsOwnTools ? undefined : []));
}

export const runPlan: Macro = macro({
  name: "run_plan",
  description:
    'Runs several tools and macros in order as one chore: previewed as a whole, confirmed once, all or nothing, and undone in one call. Use it whenever a goal takes more than one step. An argument "$steps.ID.KEY" takes a value from an earlier step\'s result.',
  phrases: [
    "run several steps in one call",
    "do these steps in order, all or nothing",
    "batch of tool calls",
  ],
  effect: "irreversible",
  resumable: true,
  wholeGoal: true,
  admitsItself: true,
  input: planSchema.shape,
  source: async (plan, context) => (await linked(plan, context)).source?.({}, context),
  async run(plan, context) {
    const steps = await linked(plan, context);
    await context.admit(steps, {}, context);
    return steps.run({}, context);
  },
});
