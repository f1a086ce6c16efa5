import { asToolError, type ErrorCode, invalid, type Json } from "../../lib/errors.ts";
import type { Image } from "../../lib/images/images.ts";
import { unlessEmpty } from "../../lib/lists.ts";
import type { MacroContext } from "../macro.ts";
import { awaitedStep, resolve, type Scope } from "./references.ts";
import { atStep, runTool, type Step } from "./step.ts";

/** Errors that are about one step. Any other, such as a lost connection, ends the plan. */
const OF_ONE_STEP: ErrorCode[] = [
  "INVALID_ARGUMENTS",
  "NOT_FOUND",
  "NODE_NOT_FOUND",
  "AMBIGUOUS_NAME",
  "LIMIT_EXCEEDED",
  "UNSUPPORTED_OPERATION",
];

/** Runs a plan that only reads. It has nothing to take back, so a step that fails costs no other its result. */
export async function runReads(steps: Step[], context: MacroContext): Promise<Json> {
  const scope: Scope = { inputs: {}, steps: {} };
  const reports: Json[] = [];
  const errors = [];
  const pictures: Image[] = [];
  const own = { ...context, cannotAsk: true, attach: (image: Image) => void pictures.push(image) };
  for (const [index, step] of steps.entries()) {
    await context.job.advance(index, steps.length, step.tool);
    try {
      const awaited = awaitedStep(step.arguments, scope);
      if (awaited) throw invalid(`No earlier step with the id '${awaited.name}' has given a result.`);
      const result = await runTool(step, resolve(step.arguments, scope), own);
      if (step.id) scope.steps[step.id] = result;
      reports.push({ tool: step.tool, ...result });
    } catch (thrown) {
      const error = atStep(`${index + 1}`, step, thrown);
      if (!OF_ONE_STEP.includes(asToolError(error).code)) throw error;
      errors.push(asToolError(error));
      reports.push({ tool: step.tool, failed: true });
    }
  }
  await context.job.advance(steps.length, steps.length);
  if (errors.length === steps.length) throw errors[0];
  for (const picture of pictures.slice(-1)) context.attach(picture);
  return {
    failed_steps: unlessEmpty(errors.map(({ code, message, details }) => ({ code, message, ...details }))),
    verified: errors.length > 0 ? false : undefined,
    steps: reports,
  };
}
