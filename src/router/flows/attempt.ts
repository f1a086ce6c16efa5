import type { Caller } from "../../changes/session.ts";
import { settle } from "../../changes/settle.ts";
import { asToolError, type Json, ToolError } from "../../lib/errors.ts";
import type { Job, Macro, MacroContext } from "../../macros/macro.ts";
import { evidenceOf, isEmpty } from "../../macros/support/evidence.ts";
import { runOrRecover } from "../../macros/support/invoke.ts";
import { AwaitingUser } from "../../rendering/engines/engine.ts";
import { pinsAfter } from "../../vred/pins.ts";
import type { RouterContext } from "../context.ts";
import { FlowError } from "./errors.ts";
import { type FlowEvent, is } from "./machine.ts";
import { previewOf, withRenewal } from "./previews.ts";
import type { Flow, Run } from "./record.ts";
import { HEARTBEAT_MS } from "./store.ts";
import { verifyFlow } from "./verify.ts";

/** One process's turn at a run: from its start, or from where an earlier turn stopped. */
export class Attempt {
  onProgress?: Caller["progress"];
  private readonly job: Job;
  private readonly context: RouterContext & MacroContext;
  private readonly inputs: Json;
  private picture?: string;

  constructor(
    private readonly macro: Macro,
    /** As this attempt last saw it. */
    public flow: Flow,
    private readonly run: Run,
    outer: RouterContext,
  ) {
    this.inputs = flow.inputs;
    this.job = {
      work: run.work,
      detached: run.detached,
      memory: flow.memory,
      folder: outer.flows.folderOf(flow.id),
      isNewCall: !outer.given,
      earlier: [],
      advance: (...progress) => this.advance(...progress),
    };
    this.context = {
      ...outer,
      // The run may outlast the call, and so its time limit.
      vred: outer.vred.withoutDeadline(),
      tool: macro.name,
      args: flow.inputs,
      flow: { id: flow.id, goal: flow.goal, run: run.id },
      job: this.job,
      attach: (image) => {
        this.picture = image.file ?? this.picture;
        outer.attach(image);
      },
    };
  }

  /** It rejects with a `FlowError`. */
  async execute(isResumed: boolean): Promise<Json> {
    const { macro, inputs, context } = this;
    const call = { tool: macro.name, arguments: inputs };
    const heartbeat = setInterval(() => this.save().catch(() => {}), HEARTBEAT_MS);
    try {
      if (isResumed) await this.findEarlierEdits();
      const pins = previewOf(this.flow, call)?.pins;
      if (this.job.earlier.length === 0) context.vred.usePins(pins);
      else if (pins) {
        // The run itself may have opened another scene.
        await context.vred.read({});
        if (pins.epoch === context.vred.scene.epoch) context.vred.usePins(pinsAfter(pins, this.job.earlier));
      }
      const result = await runOrRecover(macro, context, (inner) =>
        macro.run(macro.input.parse(inputs), inner),
      );
      // A stored result shows its picture again without asking VRED, so it keeps the stamp.
      return await this.conclude(this.picture ? { ...result, stamp: context.route.stamp } : result);
    } catch (thrown) {
      const { code, message } = asToolError(thrown);
      const { attempt } = this.run;
      if (thrown instanceof AwaitingUser) {
        await this.send({ type: "INTERRUPT", attempt });
        return { notes: [message], ...thrown.details };
      }
      const leftNothing = !context.journal.mayHaveChanges(this.flow.id);
      await this.send(
        code === "CONFIRMATION_REQUIRED"
          ? { type: "NEED_CONFIRMATION", attempt, leftNothing }
          : { type: "FAIL", attempt, error: { code, message }, leftNothing },
      );
      throw new FlowError(this.flow, withRenewal(thrown, this.flow, call));
    } finally {
      clearInterval(heartbeat);
    }
  }

  private async findEarlierEdits(): Promise<void> {
    const { journal } = this.context;
    await settle(this.context);
    this.job.earlier = journal.applied(this.flow.id).filter(({ flow }) => flow?.run === this.run.id);
    for (const { id } of this.job.earlier) journal.acknowledge(id);
  }

  private async conclude(result: Json): Promise<Json> {
    const { macro, job, context, picture } = this;
    const { attempt } = this.run;
    if (result.verified === false) {
      const message = "The work ran, but its result did not pass the check.";
      const leftNothing = !context.journal.mayHaveChanges(this.flow.id);
      const error = { code: "NOT_VERIFIED", message } as const;
      await this.send({ type: "FAIL", attempt, error, result, picture, leftNothing });
      return result;
    }
    const records = [...job.earlier, ...context.records].filter(({ status }) => status === "applied");
    const evidence = evidenceOf(result, records, context, job.checks);
    const change_ids = records.filter(({ changes }) => changes.length > 0).map(({ id }) => id);
    const hasActed = !isEmpty(evidence);
    const step = {
      tool: macro.name,
      arguments: this.inputs,
      change_ids,
      unverified: (hasActed && !result.verified) || undefined,
    };
    await this.send({ type: "SUCCEED", attempt, result, evidence, picture, memory: job.memory, step });

    const isWholeGoal = !is(this.flow, "free") || (macro.wholeGoal && hasActed);
    if (!is(this.flow, "manual") || !isWholeGoal) return result;
    const { flow, ...verdict } = await verifyFlow(this.flow, [], context);
    this.flow = flow;
    return verdict.checks.length > 0 ? { ...result, ...verdict } : result;
  }

  private async advance(done: number, total: number, message?: string, secondsLeft?: number): Promise<void> {
    const isStillOurs =
      (await this.save({ done, total, seconds_left: secondsLeft })) && is(this.flow, "busy");
    if (this.context.isClosing()) await this.send({ type: "INTERRUPT", attempt: this.run.attempt });
    if (!isStillOurs || this.context.isClosing())
      throw new ToolError("CANCELLED", `The run was stopped after ${done} of ${total}.`);
    this.onProgress?.(done, total, message);
  }

  private save(progress?: Flow["progress"]): Promise<boolean> {
    const { work, detached, memory } = this.job;
    return this.send({ type: "ADVANCE", attempt: this.run.attempt, progress, work, detached, memory });
  }

  private async send(event: FlowEvent): Promise<boolean> {
    const { flow, taken } = await this.context.flows.trySend(this.flow, event);
    this.flow = flow;
    return taken;
  }
}
