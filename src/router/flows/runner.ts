import { digest } from "../../changes/tokens.ts";
import { type Json, ToolError } from "../../lib/errors.ts";
import { SELF } from "../../lib/storage/owner.ts";
import { newId } from "../../lib/storage/records.ts";
import type { Macro } from "../../macros/macro.ts";
import { isEmpty } from "../../macros/support/evidence.ts";
import { withLaterInputs } from "../../tool/tables.ts";
import { isEditing } from "../../tool/tool.ts";
import { PreviewOutdated } from "../../vred/pins.ts";
import type { FlowResult, RouterContext } from "../context.ts";
import { Attempt } from "./attempt.ts";
import { cancelFlow } from "./cancel.ts";
import { stillRunning } from "./errors.ts";
import { is } from "./machine.ts";
import { checkInputs, gather, prepare, preview } from "./prepare.ts";
import { previewOf, revisionOf, withRenewal } from "./previews.ts";
import type { Flow, Run } from "./record.ts";
import { freshResult, storedResult } from "./stored-result.ts";

/** Decides what a call to a macro, a recipe or a plan means for its flow: to ask, preview, run, resume or wait. */

const FLOWS_SEARCHED = 10;

const isSame = (a: unknown, b: unknown) => digest([a]) === digest([b]);

/** Waits for a flow's run, in this server or another, and gives its result. */
export async function followFlow(known: Flow, context: RouterContext): Promise<FlowResult> {
  const { caller, flows, waitMs } = context;
  if (known.macro && known.run?.detached && is(known, "interrupted") && !context.readOnly) {
    await context.extensions.refreshIfStale();
    return start(context.catalog.macro(known.macro), known.inputs, known, context);
  }
  if (!is(known, "busy")) return { ...(await storedResult(known, context)), flow: known };
  const flow = await flows.follow(known.id, waitMs, caller.signal, caller.progress);
  return { ...(await freshResult(flow, context)), flow };
}

/**
 * A caller who lost the answer has no flow_id, and starting anew would repeat what is done. Pictures go on
 * in the flow that was interrupted. For edits, the caller must choose.
 */
async function findInterrupted(
  macro: Macro,
  given: Json,
  { flows, caller, route }: RouterContext,
): Promise<Flow | undefined> {
  if (!macro.resumable) return undefined;
  const alike = (await flows.recent(FLOWS_SEARCHED, caller)).filter(
    (flow) =>
      flow.caller === caller.id &&
      flow.macro === macro.name &&
      is(flow, "interrupted") &&
      isSame(given, flow.inputs),
  );
  const [stopped] = await route.ofThisInstance(alike);
  if (!stopped) return undefined;
  // A preview's pins are for the caller who has its flow_id.
  if (!isEditing(macro))
    return previewOf(stopped, { tool: macro.name, arguments: given }) ? undefined : flows.join(stopped);
  const message =
    "The same call was interrupted part of the way. next_call goes on from there; to start anew, undo or cancel that flow first.";
  const next = { tool: macro.name, arguments: { ...given, flow_id: stopped.id } };
  throw new ToolError("CONFLICT", message, { flow_id: stopped.id }, next);
}

/** A run that left nothing behind is simply run again, which reads the scene as it is now. */
function hasResultToKeep({ repeatable, resumable }: Macro, flow: Flow): boolean {
  if (!flow.result || repeatable || (resumable && is(flow, "retriable"))) return false;
  return !flow.evidence || !isEmpty(flow.evidence);
}

function inheritedInputs({ forOneRun = [] }: Macro, { inputs, result }: Flow): Json {
  return Object.fromEntries(Object.entries(inputs).filter(([key]) => !(result && forOneRun.includes(key))));
}

/** Runs a macro in its own new flow or the given one. A repeated call resumes, waits or gets the stored result. */
export async function callMacro(macro: Macro, args: Json, context: RouterContext): Promise<FlowResult> {
  const { flows, dryRun } = context;
  const given = checkInputs(macro, args);
  const interrupted = context.given || dryRun ? undefined : await findInterrupted(macro, given, context);
  const flow = context.given ?? interrupted ?? flows.draft(macro.name.replaceAll("_", " "), context);
  const isSameMacro = flow.macro === macro.name;
  const isRepeat =
    isSameMacro && Object.entries(given).every(([key, value]) => isSame(value, flow.inputs[key]));
  const hasRun = isSameMacro && hasResultToKeep(macro, flow);

  if (!dryRun && (is(flow, "busy") || hasRun)) {
    if (isRepeat) return followFlow(flow, context);
    if (is(flow, "busy")) throw stillRunning(flow);
    if (!is(flow, "free") && !macro.wholeGoal) {
      const message = "This flow has run with other inputs. Call the macro without flow_id to run it anew.";
      throw new ToolError("CONFLICT", message, undefined, { tool: macro.name, arguments: given });
    }
  }

  const keepsAnswers = isSameMacro && !hasRun && (isRepeat || !macro.wholeGoal);
  const { inputs, questions } = await gather(
    macro,
    withLaterInputs(keepsAnswers ? inheritedInputs(macro, flow) : {}, given),
    flow,
    context,
  );
  if (questions.length > 0)
    return { flow: await flows.send(flow, { type: "ASK", macro: macro.name, inputs, questions }) };
  if (!dryRun) return start(macro, inputs, flow, context);
  if (is(flow, "preparing")) {
    const prepared = await prepare(macro, inputs, flow, context);
    return { dry_run: true, ...prepared.preview, flow: prepared.flow };
  }
  const shown = await preview(macro, inputs, flow, context);
  const previewed = await flows.trySend(flow, { type: "PREVIEW", preview: shown.preview });
  return { ...shown.result, flow: previewed.flow };
}

/** Starts a run, or resumes the one that stopped with the same inputs. */
async function start(macro: Macro, inputs: Json, flow: Flow, context: RouterContext): Promise<FlowResult> {
  const call = { tool: macro.name, arguments: inputs };
  const shown = previewOf(flow, call);
  const revision = await revisionOf(macro, inputs, context);
  if (shown && shown.revision !== revision && !flow.run?.detached) {
    const message =
      "A recipe or a table file has changed since this call was previewed. Nothing was run. Preview it again.";
    throw withRenewal(new PreviewOutdated("CONFLICT", message), flow, call);
  }
  const stopped = flow.macro === macro.name && isSame(inputs, flow.inputs) ? flow.run : undefined;
  const run: Run = { id: newId("run"), work: {}, ...stopped, attempt: newId("try"), owner: SELF };
  const event = { type: "START", macro: macro.name, inputs, run, edits: isEditing(macro) } as const;
  const attempt = new Attempt(macro, await context.flows.send(flow, event), run, context);
  return awaitAttempt(attempt, stopped !== undefined, context);
}

/** Waits as long as a call may. After that the run goes on alone, and the caller can no longer cancel it by leaving. */
async function awaitAttempt(
  attempt: Attempt,
  isResumed: boolean,
  context: RouterContext,
): Promise<FlowResult> {
  const { caller, flows, waitMs } = context;
  let timer: NodeJS.Timeout | undefined;
  // A closing server aborts its calls too; those runs are interrupted, not cancelled.
  const cancel = () =>
    setImmediate(() => context.isClosing() || context.keep(cancelFlow(flows, attempt.flow)));
  caller.signal.addEventListener("abort", cancel);
  attempt.onProgress = caller.progress;
  const running = attempt.execute(isResumed);
  context.keep(running);
  const timeUp = new Promise<Json>((resolve) => {
    if (Number.isFinite(waitMs)) timer = setTimeout(resolve, waitMs, {});
  });
  try {
    return { ...(await Promise.race([running, timeUp])), flow: attempt.flow };
  } finally {
    attempt.onProgress = undefined;
    clearTimeout(timer);
    caller.signal.removeEventListener("abort", cancel);
  }
}
