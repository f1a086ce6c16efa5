import type * as z from "zod";
import { asToolError, invalid, type Json, ToolError } from "../../lib/errors.ts";
import { parseArguments } from "../../tool/schema.ts";
import { signaturesOf } from "../../tool/signature.ts";
import type { Effect, Tool } from "../../tool/tool.ts";
import type { Macro, MacroContext } from "../macro.ts";
import { completeInputs } from "../support/invoke.ts";
import type { Definition, StepDefinition } from "./format.ts";

export type Callable = Tool<z.ZodObject, MacroContext> &
  Partial<Pick<Macro, "isMacro" | "resumable" | "dependsOnOtherParts">>;

/** A recipe or a plan whose steps have found their tools. */
export interface Recipe {
  name: string;
  kind: "recipe" | "plan";
  /** The most that any of its steps does. */
  effect: Effect;
  /** Changes with anything that the recipe, or one that it calls, does. */
  revision: string;
  definition: Definition;
  steps: Step[];
  /** Its steps with those of the recipes that it calls. */
  length: number;
  depth: number;
}

export interface Step extends StepDefinition {
  callable: Callable;
  /** Present if the step calls a recipe. */
  inner?: Recipe;
}

/** "3", or "3.1" for the first step of the recipe that step 3 calls. */
export function numberOf(outer: string, index: number): string {
  return outer ? `${outer}.${index + 1}` : `${index + 1}`;
}

/** Runs a tool or a macro. Nobody is there to answer a macro's questions. */
export async function runTool(
  { callable }: Pick<Step, "callable">,
  args: Json,
  context: MacroContext,
): Promise<Json> {
  await context.admit(callable, args, context);
  if (!callable.isMacro) return callable.run(parseArguments(callable.input, args), context);
  const { memory, folder } = context.job;
  // A macro completes inputs that are in their proper form.
  parseArguments(callable.input.partial(), args);
  const { inputs, questions } = await completeInputs(callable as Macro, args, {
    ...context,
    memory,
    folder,
  });
  const [open] = questions;
  if (open)
    throw invalid(`It needs the argument ${open.input}.`, { question: open.prompt, options: open.options });
  return callable.run(parseArguments(callable.input, inputs), context);
}

/** How to call a tool, for an error about its arguments. */
export function usageOf(tool: Callable): Json {
  return { signature: signaturesOf(tool).annotated };
}

/** An error that says which step it came from. A request for confirmation passes as it is. */
export function atStep(number: string, { tool, callable }: Step, thrown: unknown): unknown {
  const { code, message, details } = asToolError(thrown);
  if (code === "CONFIRMATION_REQUIRED" || code === "CANCELLED" || details?.step) return thrown;
  const usage = code === "INVALID_ARGUMENTS" && usageOf(callable);
  return new ToolError(code, `Step ${number} (${tool}) failed: ${message}`, {
    ...details,
    step: number,
    ...usage,
  });
}

/** For work that `VRED_CONFIRM=always` has asked about, or will, as part of the whole recipe. */
export function partOfTheWhole(context: MacroContext): MacroContext {
  return { ...context, settings: { ...context.settings, VRED_CONFIRM: "irreversible" } };
}
