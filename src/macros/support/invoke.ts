import type { ChangeRecord } from "../../changes/journal.ts";
import type { Json } from "../../lib/errors.ts";
import type { Context } from "../../tool/tool.ts";
import { GoalText } from "../goal/text.ts";
import type { Job, Macro, Question } from "../macro.ts";

/** What running a macro takes, whether a flow runs it or a recipe's step. */

export interface Gathered {
  inputs: Json;
  questions: Question[];
}

/** The given inputs, with what the goal or the scene settles. */
export async function completeInputs(
  macro: Macro,
  given: Json,
  goal: string,
  context: Context & Pick<Job, "memory" | "folder">,
): Promise<Gathered> {
  const { inputs: found = {}, questions = [] } =
    (await macro.complete?.(given, new GoalText(goal), context)) ?? {};
  const removed = (key: string) => key in found && found[key] === undefined;
  const entries = Object.entries({ ...found, ...given }).filter(([key]) => !removed(key));
  return { inputs: Object.fromEntries(entries), questions };
}

/** A job that keeps nothing, for a dry run. */
export function passingJob({ memory, folder }: Pick<Job, "memory" | "folder">): Job {
  return { work: {}, memory: structuredClone(memory), folder, earlier: [], async advance() {} };
}

/** The result of work whose one edit is in the journal already. */
export function recovered({ id, summary, changes }: ChangeRecord): Json {
  const notes = ["The edit had landed before the run was stopped. It was not applied again."];
  return { change_id: id, summary, changed: changes.length, notes };
}
