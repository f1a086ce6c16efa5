import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { asToolError, invalid, type Json } from "../../lib/errors.ts";
import { newId } from "../../lib/storage/records.ts";
import type { Macro } from "../../macros/macro.ts";
import { completeInputs, type Gathered, temporaryJob } from "../../macros/support/invoke.ts";
import { parseArguments, WrongArguments } from "../../tool/schema.ts";
import { inputSchemaOf, lenientInputOf } from "../catalog/catalog.ts";
import type { RouterContext } from "../context.ts";
import type { Proposal } from "./machine.ts";
import { recordPreview, revisionOf } from "./previews.ts";
import type { Flow, Preview } from "./record.ts";

/** Gets a macro's inputs together and previews it. Nothing here edits. */

/** Checks the inputs that are there, correcting their form in place. */
export function checkInputs(macro: Macro, inputs: Json): Json {
  try {
    const parsed = parseArguments(lenientInputOf(macro), inputs);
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

export async function preview(
  macro: Macro,
  inputs: Json,
  flow: Flow,
  outer: RouterContext,
): Promise<{ result: Json; preview: Preview }> {
  const job = temporaryJob({ memory: flow.memory, folder: outer.flows.folderOf(flow.id) });
  const context = { ...outer, tool: macro.name, args: inputs, dryRun: true, job };
  const parsed = macro.input.parse(inputs);
  const revision = await revisionOf(macro, inputs, context);
  const call = { tool: macro.name, arguments: inputs };
  const shown = await recordPreview(call, context.vred, () => macro.run(parsed, context));
  return { result: shown.result, preview: { ...shown.preview, revision } };
}

/** Previews a macro, and makes it the flow's next call. */
export async function prepare(
  macro: Macro,
  inputs: Json,
  flow: Flow,
  context: RouterContext,
  proposal?: Proposal,
): Promise<{ preview: Json; flow: Flow }> {
  const shown = await preview(macro, inputs, flow, context);
  const { dry_run: _, ...result } = shown.result;
  const event = { type: "PREPARE", macro: macro.name, inputs, preview: shown.preview, ...proposal } as const;
  return { preview: result, flow: await context.flows.send(flow, event) };
}

/** A macro's dry run, or a macro that only reads, for a call that must leave nothing behind. */
export async function readWithoutFlow(macro: Macro, args: Json, outer: RouterContext): Promise<Json> {
  const { macro: prepared, inputs: answers, memory = {} } = outer.given ?? {};
  const job = temporaryJob({ memory, folder: join(tmpdir(), newId("vred-mcp")) });
  const context = { ...outer, job };
  try {
    const keepsAnswers = prepared === macro.name && !(macro.wholeGoal && Object.keys(args).length > 0);
    const given = checkInputs(macro, { ...(keepsAnswers && answers), ...args });
    const { inputs, questions } = await completeInputs(macro, given, { ...outer, ...job });
    if (questions.length > 0)
      throw invalid(`${macro.name} needs ${questions.map(({ input }) => input).join(" and ")}.`, {
        questions,
      });
    return await macro.run(macro.input.parse(inputs), context);
  } finally {
    rmSync(job.folder, { recursive: true, force: true });
  }
}
