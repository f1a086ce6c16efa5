import type * as z from "zod";
import { isVerified } from "../../changes/verdict.ts";
import type { Json } from "../../lib/errors.ts";
import { kindOf } from "../../tool/kinds.ts";
import { jsonSchemaOf } from "../../tool/schema.ts";
import type { Context } from "../../tool/tool.ts";
import { ask, type Job, type Macro, type MacroContext, type Question } from "../macro.ts";
import { doubtsAbout, evidenceOf } from "./evidence.ts";
import { optionsFor } from "./options.ts";

/** What running a macro takes, whether a flow runs it or a recipe's step. */

export interface Gathered {
  inputs: Json;
  questions: Question[];
}

async function askFor(input: string, schema: z.ZodType, { vred }: Context): Promise<Question> {
  const json = jsonSchemaOf(schema) as {
    description?: string;
    enum?: unknown[];
    items?: { enum?: unknown[] };
  };
  const kind = kindOf(schema);
  const options = kind ? await optionsFor(vred, kind) : (json.items ?? json).enum;
  return ask(input, json.description ?? `Give ${input}.`, options);
}

/** The given inputs with what the scene settles, and a question for each that is still needed. */
export async function completeInputs(
  macro: Macro,
  given: Json,
  context: Context & Pick<Job, "memory" | "folder">,
): Promise<Gathered> {
  const { inputs: found = {}, questions = [] } = (await macro.complete?.(given, context)) ?? {};
  const removed = (key: string) => key in found && found[key] === undefined;
  const inputs = Object.fromEntries(Object.entries({ ...found, ...given }).filter(([key]) => !removed(key)));
  const missing = Object.entries(macro.input.shape).filter(
    ([key, schema]) =>
      !(key in inputs) &&
      !schema.safeParse(undefined).success &&
      !questions.some(({ input }) => input === key),
  );
  const asked = await Promise.all(missing.map(([key, schema]) => askFor(key, schema, context)));
  return { inputs, questions: [...asked, ...questions] };
}

/** A job that keeps nothing, for a dry run. */
export function temporaryJob({ memory, folder }: Pick<Job, "memory" | "folder">): Job {
  return { work: {}, memory: structuredClone(memory), folder, earlier: [], async advance() {} };
}

/**
 * Runs a tool or a macro, unless its one edit landed before the run was stopped. That edit is then
 * read again in place of being repeated.
 */
export async function runOrRecover(
  { resumable, dependsOnOtherParts }: Pick<Macro, "resumable" | "dependsOnOtherParts">,
  context: MacroContext,
  run: (context: MacroContext) => Promise<Json>,
): Promise<Json> {
  const landed = resumable ? undefined : context.job.earlier.at(-1);
  if (!landed) return run(context);
  const doubts = await doubtsAbout({}, evidenceOf({}, [landed], context), context);
  if (dependsOnOtherParts && doubts.length === 0) {
    const checked = await run({ ...context, dryRun: true, checksOnly: true }).catch(() => undefined);
    if (!checked?.verified) doubts.push("Other parts have changed since, and its result no longer holds.");
  }
  return {
    notes: ["The edit had landed before the run was stopped. It was not applied again.", ...doubts],
    not_verified: landed.unverified,
    change_id: landed.id,
    summary: landed.summary,
    changed: landed.changes.length,
    // An operation that cannot be read again has not failed, but is not verified either.
    verified: landed.operation && doubts.length > 0 ? undefined : doubts.length === 0 && isVerified(landed),
  };
}
