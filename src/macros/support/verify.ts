import { commit } from "../../changes/commit.ts";
import type { Plan } from "../../changes/plan.ts";
import { asToolError, type Json } from "../../lib/errors.ts";
import type { Context } from "../../tool/tool.ts";

export interface Verdict {
  verified: boolean;
  measured: Json;
}

/** Commits a plan, then judges the result by reading the scene again. A dry run only describes the plan. */
export async function commitAndVerify(
  context: Context,
  plan: Plan,
  measure: () => Promise<Verdict>,
): Promise<Json> {
  const committed = await commit(context, plan);
  // If an earlier run's lost edit stood in for this plan, the scene is not meant to show this one.
  const isOwnEdit = context.records.at(-1)?.flow?.run === context.flow?.run;
  if (context.dryRun || !isOwnEdit) return committed;
  try {
    return { ...committed, ...(await measure()) };
  } catch (error) {
    // The edit has landed, so its change_id must reach the caller.
    return { ...committed, verified: false, unchecked: asToolError(error).message };
  }
}
