import { invalid, type Json, ToolError } from "../../lib/errors.ts";
import { isPureRead } from "../../tool/tool.ts";
import { type Macro, macro } from "../macro.ts";
import type { RecipeBook } from "./book.ts";
import { type Definition, type Plan, RECIPE_VERSION, RecipeError } from "./format.ts";
import { runReads } from "./reads.ts";
import { withLiteralsEscaped } from "./references.ts";
import { usageOf } from "./step.ts";

const CALL_OPTIONS = ["dry_run", "confirm_token", "flow_id"];

/** A plan has no lines, so its faults are named by step. */
function described({ place, reason }: RecipeError, { steps }: Plan, book: RecipeBook): ToolError {
  const [list, index, ...keys] = place;
  const number = Number(index) + 1;
  const cause = keys.length > 0 && keys[0] !== "tool" ? `${keys.join(".")}: ${reason}` : reason;
  const step = list === "steps" ? steps[Number(index)] : undefined;
  if (!step)
    return invalid(
      `${list === "checks" ? `Check ${number}: ` : "The plan is too large: "}${cause}. Nothing was run.`,
    );
  const message = `Step ${number} (${step.tool}): ${cause}. Nothing was run.`;
  if (keys.length === 2 && CALL_OPTIONS.includes(String(keys[1])))
    return invalid(
      `Step ${number} (${step.tool}): ${String(keys[1])} is for the whole plan, so give it beside steps. Nothing was run.`,
    );
  const details: Json = { step: `${number}` };
  const tool = book.callable(step.tool);
  if (tool) return invalid(message, { ...details, ...usageOf(tool) });
  if (book.knows(step.tool)) return invalid(message, details);
  const next = { tool: "search_tools", arguments: { query: step.tool.replaceAll("_", " ") } };
  return new ToolError("UNKNOWN_TOOL", message, details, next);
}

export function linkPlan(plan: Plan, book: RecipeBook): Macro {
  const reads = withLiteralsEscaped(plan).steps.flatMap((step) => {
    const callable = book.callable(step.tool);
    return callable && !callable.isMacro && isPureRead(callable, step.arguments) ? { ...step, callable } : [];
  });
  if (reads.length < plan.steps.length || plan.checks.length > 0) return linkWhole(plan, book);
  return macro({
    name: "run_plan",
    description: "A plan",
    phrases: [],
    effect: "read",
    input: {},
    run: (_, context) => (context.dryRun ? linkWhole(plan, book).run({}, context) : runReads(reads, context)),
  });
}

function linkWhole(plan: Plan, book: RecipeBook): Macro {
  const about = {
    version: RECIPE_VERSION,
    description: "A plan",
    phrases: [],
    inputs: {},
  } satisfies Partial<Definition>;
  try {
    return book.link("run_plan", { ...about, ...withLiteralsEscaped(plan) }, { kind: "plan" }).macro;
  } catch (error) {
    throw error instanceof RecipeError ? described(error, plan, book) : error;
  }
}
