import { ToolError } from "../../lib/errors.ts";
import { unlessEmpty } from "../../lib/lists.ts";
import { name } from "../../tool/inputs.ts";
import { toolDescription, toolName } from "../../tool/naming.ts";
import { routerTool } from "../context.ts";
import { is } from "../flows/machine.ts";

const GOAL_KEPT = 200;

export const saveRecipe = routerTool({
  name: "save_recipe",
  description:
    "Saves a flow's edits, macros, plans and checks as a recipe, which is then a macro of that name. Use it when a chore that worked will come up again.",
  phrases: [
    "remember these steps for next time",
    "turn what we did into a reusable macro",
    "record this workflow so I can replay it on another scene",
    "save this as a recipe",
    "name this sequence so that I can replay it",
  ],
  effect: "write_file",
  input: { flow_id: name, name: toolName.describe("In snake_case"), description: toolDescription },
  async run({ flow_id, name, description }, context) {
    const { extensions, catalog, flows, journal } = context;
    const flow = await flows.get(flow_id);
    await extensions.refresh();
    if (catalog.find(name) || catalog.faults.some((fault) => fault.name === name))
      throw new ToolError("CONFLICT", `The name ${name} is taken. Choose another; no file is overwritten.`);

    const applied = new Set(journal.applied(flow.id).map(({ id }) => id));
    const isApplied = (id: string) => applied.has(id);
    const steps = flow.steps.filter(({ change_ids: ids }) => ids.length === 0 || ids.some(isApplied));
    const partial = steps.find(({ change_ids }) => !change_ids.every(isApplied));
    if (partial)
      throw new ToolError("CONFLICT", `A part of ${partial.tool} has been undone, so it cannot replay.`);
    if (steps.length === 0)
      throw new ToolError("CONFLICT", "The flow has no finished step that is still in effect.");
    const checks = flow.checks.flatMap(({ status, ...check }) => (status === "passed" ? check : []));
    const leftOut = [
      ...flow.steps.filter((step) => !steps.includes(step)).map((step) => `${step.tool}, which was undone`),
      ...flow.checks.flatMap(({ id, status }) => (status === "passed" ? [] : `the ${status} check ${id}`)),
    ];

    const { inRecipeForm, refuseShiftedPaths, writeRecipe } = await import("../../macros/plans/save.ts");
    for (const step of steps) if (step.tool === "run_plan") await refuseShiftedPaths(step, context);
    const saved = inRecipeForm(steps, checks);
    leftOut.push(...saved.leftOut);
    // A macro's own flow has that macro's name as its goal.
    const phrases =
      is(flow, "free") && !catalog.find(flow.goal.replaceAll(" ", "_"))
        ? [flow.goal.slice(0, GOAL_KEPT)]
        : [];
    const path = await writeRecipe(
      { name, description, phrases, steps: saved.steps, checks: saved.checks },
      await extensions.book(),
      context,
    );
    await extensions.load();
    return {
      name,
      path,
      steps: saved.steps.map((step) => step.tool),
      checks: saved.checks.length,
      left_out: unlessEmpty(leftOut),
      run_call: context.callTo(name, {}),
    };
  },
});
