import { existsSync, readFileSync } from "node:fs";
import { settle } from "../../changes/settle.ts";
import { same } from "../../changes/values.ts";
import { asToolError, type Json, ToolError } from "../../lib/errors.ts";
import { forAgent } from "../../lib/images/images.ts";
import { SELF } from "../../lib/storage/owner.ts";
import { newId } from "../../lib/storage/records.ts";
import type { Job, Macro, MacroContext } from "../../macros/macro.ts";
import { recovered } from "../../macros/support/invoke.ts";
import { isEditing } from "../../tool/tool.ts";
import type { RouterContext } from "../context.ts";
import { verifyFlow } from "../tools/finish.ts";
import type { Run } from "./machine.ts";
import { checkInputs, gather, preview } from "./prepare.ts";
import { type Flow, HEARTBEAT_MS, isRunning } from "./store.ts";

const FLOWS_SEARCHED = 10;

/** The result that a flow holds, with its picture. */
async function storedResult(flow: Flow, context: RouterContext): Promise<Json> {
  if (flow.picture && existsSync(flow.picture)) context.attach(await forAgent(readFileSync(flow.picture)));
  return flow.result ?? {};
}

export async function followFlow(flow: Flow, waitMs: number, context: RouterContext): Promise<Json> {
  const { caller, flows } = context;
  context.about = await flows.follow(flow.id, waitMs, caller.signal, caller.progress);
  return storedResult(context.about, context);
}

/** A caller who lost the answer has no flow_id, and starting anew would repeat the edits that are done. */
async function refuseSecondStart(macro: Macro, given: Json, { flows }: RouterContext): Promise<void> {
  if (!macro.resumable || !isEditing(macro)) return;
  const stopped = (await flows.recent(FLOWS_SEARCHED, [])).find(
    (flow) => flow.state === "interrupted" && flow.macro === macro.name && same(given, flow.inputs),
  );
  if (!stopped) return;
  const message =
    "The same call was interrupted part of the way. next_call goes on from there; to start anew, undo or cancel that flow first.";
  const next = { tool: macro.name, arguments: { ...given, flow_id: stopped.id } };
  throw new ToolError("CONFLICT", message, { flow_id: stopped.id }, next);
}

/** Runs a macro in its own new flow or the given one. A repeated call resumes, waits or gets the stored result. */
export async function callMacro(macro: Macro, args: Json, context: RouterContext): Promise<Json> {
  const { flows, dryRun } = context;
  const given = checkInputs(macro, args);
  if (!context.about && !dryRun) await refuseSecondStart(macro, given, context);
  const flow = context.about ?? flows.draft(macro.name.replaceAll("_", " "));
  const isSameMacro = flow.macro === macro.name;
  const isRepeat =
    isSameMacro && Object.entries(given).every(([key, value]) => same(value, flow.inputs[key]));

  if (flow.state === "running" && !dryRun) {
    if (!isRepeat) throw isRunning(flow);
    return followFlow(flow, context.waitMs, context);
  }
  const canMend = flow.state === "failed" && macro.resumable;
  if (isSameMacro && flow.result && !macro.repeatable && !canMend && !dryRun) {
    if (isRepeat) return storedResult(flow, context);
    if (!flow.manual) {
      const message = "This flow has run with other inputs. Call the macro without flow_id to run it anew.";
      throw new ToolError("CONFLICT", message, undefined, { tool: macro.name, arguments: given });
    }
  }

  const keepsAnswers = isSameMacro && (!flow.result || macro.repeatable || canMend);
  const { inputs, questions } = await gather(
    macro,
    { ...(keepsAnswers ? flow.inputs : {}), ...given },
    flow,
    context,
  );
  const isBeingSetUp = flow.state === "needs_input" || flow.state === "ready";
  if (questions.length > 0) {
    context.about = await flows.step(flow, { type: "ASK", macro: macro.name, inputs, questions });
    return {};
  }
  if (dryRun) {
    const plan = await preview(macro, inputs, flow, context);
    if (isBeingSetUp) context.about = await flows.step(flow, { type: "PREPARE", macro: macro.name, inputs });
    return plan;
  }

  const stopped = isSameMacro && same(inputs, flow.inputs) ? flow.run : undefined;
  const run: Run = {
    id: stopped?.id ?? newId("run"),
    attempt: newId("try"),
    owner: SELF,
    work: stopped?.work ?? {},
  };
  const joins = !isSameMacro && flow.steps.length > 0;
  context.about = await flows.step(flow, {
    type: "START",
    macro: macro.name,
    inputs,
    run,
    joins,
    edits: isEditing(macro),
  });
  return awaitRun(context.about, context, (report) =>
    execute(macro, run, stopped !== undefined, context, report),
  );
}

type Report = (done: number, total: number, message?: string) => void;

/** Waits as long as a call may. After that the run goes on alone, and the caller can no longer cancel it by leaving. */
async function awaitRun(
  flow: Flow,
  context: RouterContext,
  start: (report: Report) => Promise<Json>,
): Promise<Json> {
  const { caller, flows, waitMs } = context;
  let isWaiting = true;
  let timer: NodeJS.Timeout | undefined;
  // A closing server aborts its calls too; those runs are interrupted, not cancelled.
  const cancel = () =>
    setImmediate(() => context.isClosing() || context.keep(flows.trySend(flow, { type: "CANCEL" })));
  caller.signal.addEventListener("abort", cancel);
  const running = start((...progress) => isWaiting && caller.progress(...progress));
  context.keep(running);
  const timeUp = new Promise<Json>((resolve) => {
    if (Number.isFinite(waitMs)) timer = setTimeout(resolve, waitMs, {});
  });
  try {
    return await Promise.race([running, timeUp]);
  } finally {
    isWaiting = false;
    clearTimeout(timer);
    caller.signal.removeEventListener("abort", cancel);
  }
}

async function execute(
  macro: Macro,
  run: Run,
  isResumed: boolean,
  context: RouterContext,
  report: Report,
): Promise<Json> {
  const { flows, journal } = context;
  const flow = context.about as Flow;
  const { attempt } = run;
  const offer = async (event: Parameters<typeof flows.trySend>[1]) => {
    const outcome = await flows.trySend(flow, event);
    context.about = outcome.flow;
    return outcome.taken;
  };
  const save = (progress?: Flow["progress"]) =>
    offer({ type: "ADVANCE", attempt, progress, work: job.work, memory: job.memory });
  const job: Job = {
    work: run.work,
    memory: flow.memory,
    folder: flows.folderOf(flow.id),
    earlier: [],
    async advance(done, total, message) {
      const isStillOurs = await save({ done, total });
      if (context.isClosing()) await offer({ type: "INTERRUPT", attempt });
      if (!isStillOurs || context.isClosing())
        throw new ToolError("CANCELLED", `The run was stopped after ${done} of ${total}.`);
      report(done, total, message);
    },
  };
  let picture: string | undefined;
  const inner: MacroContext = {
    ...context,
    // The run may outlast the call, and so its time limit.
    vred: context.vred.withoutDeadline(),
    args: flow.inputs,
    flow: { id: flow.id, goal: flow.goal, run: run.id },
    job,
    attach(image) {
      picture = image.file ?? picture;
      context.attach(image);
    },
  };

  const heartbeat = setInterval(() => save().catch(() => {}), HEARTBEAT_MS);
  try {
    if (isResumed) {
      await settle(inner);
      job.earlier = journal.applied(flow.id).filter((record) => record.flow?.run === run.id);
      for (const { id } of job.earlier) journal.acknowledge(id);
    }
    const landed = macro.resumable ? undefined : job.earlier.at(-1);
    const result = landed ? recovered(landed) : await macro.run(macro.input.parse(flow.inputs), inner);
    const change_ids = [...job.earlier, ...context.records]
      .filter(({ status, changes }) => status === "applied" && changes.length > 0)
      .map(({ id }) => id);
    if (result.verified === false) {
      const message = "The work ran, but its result did not pass the check.";
      await offer({ type: "FAIL", attempt, error: { code: "NOT_VERIFIED", message }, result, picture });
      return result;
    }
    const step = { tool: macro.name, arguments: flow.inputs, change_ids };
    await offer({ type: "SUCCEED", attempt, result, picture, memory: job.memory, step });
    const hasChecksLeft = context.about?.state === "manual" && !context.about.manual;
    return hasChecksLeft ? { ...result, ...(await verifyFlow(context, [])) } : result;
  } catch (thrown) {
    const { code, message } = asToolError(thrown);
    await offer(
      code === "CONFIRMATION_REQUIRED"
        ? { type: "NEED_CONFIRMATION", attempt }
        : { type: "FAIL", attempt, error: { code, message }, leftNothing: !journal.mayHaveChanges(flow.id) },
    );
    throw thrown;
  } finally {
    clearInterval(heartbeat);
  }
}
