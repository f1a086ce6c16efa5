import type * as z from "zod";
import { asToolError, type Json } from "../../lib/errors.ts";
import type { Macro } from "../../macros/macro.ts";
import { completeInputs, type Gathered, passingJob } from "../../macros/support/invoke.ts";
import { parseArguments, WrongArguments } from "../../tool/schema.ts";
import { inputSchemaOf } from "../catalog/catalog.ts";
import type { RouterContext } from "../context.ts";
import type { Flow } from "./store.ts";

/** Gets a macro's inputs together and previews it. Nothing here edits. */

const partials = new WeakMap<Macro, z.ZodObject>();

/** Checks the inputs that are there, mending their form in place. */
export function checkInputs(macro: Macro, inputs: Json): Json {
  const partial = partials.get(macro) ?? macro.input.partial();
  partials.set(macro, partial);
  try {
    const parsed = parseArguments(partial, inputs);
    // Without the defaults, which would hide what the goal says.
    return Object.fromEntries(Object.keys(inputs).map((key) => [key, parsed[key]]));
  } catch (error) {
    throw error instanceof WrongArguments ? error.withSchema(inputSchemaOf(macro)) : asToolError(error);
  }
}

export async function gather(
  macro: Macro,
  given: Json,
  flow: Flow,
  context: RouterContext,
): Promise<Gathered> {
  const place = { memory: flow.memory, folder: context.flows.folderOf(flow.id) };
  const { inputs, questions } = await completeInputs(macro, given, { ...context, ...place });
  return { inputs: checkInputs(macro, inputs), questions };
}

export function preview(macro: Macro, inputs: Json, flow: Flow, context: RouterContext): Promise<Json> {
  const job = passingJob({ memory: flow.memory, folder: context.flows.folderOf(flow.id) });
  return macro.run(macro.input.parse(inputs), {
    ...context,
    tool: macro.name,
    args: inputs,
    dryRun: true,
    job,
  });
}
