import { EventEmitter, once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { initialTransition, transition } from "xstate";
import * as z from "zod";
import { ToolError } from "../../lib/errors.ts";
import { hasDied } from "../../lib/storage/owner.ts";
import { newId, Records } from "../../lib/storage/records.ts";
import type { FlowState } from "../payloads.ts";
import { type FlowContext, type FlowEvent, flowMachine } from "./machine.ts";

export type Flow = FlowContext & { state: FlowState };

export const HEARTBEAT_MS = 5000;
const SILENCE_MS = 6 * HEARTBEAT_MS;
const POLL_MS = 250;
// A lock is held for one read and one write, so an old one was left by a process that died.
const LOCKING = {
  realpath: false,
  stale: 2000,
  retries: { retries: 60, minTimeout: 2, maxTimeout: 100 },
  onCompromised() {},
};

/** The flow after the event, or undefined if the machine does not allow it. */
function next({ state, ...context }: Flow, event: FlowEvent): Flow | undefined {
  const snapshot = flowMachine.resolveState({ value: state, context });
  if (!snapshot.can(event)) return undefined;
  const [after] = transition(flowMachine, snapshot, event);
  return { ...after.context, state: after.value };
}

export function isRunning(flow: Flow): ToolError {
  const message = `The flow is running ${flow.macro}. Wait for it, or end it with cancel_flow.`;
  return new ToolError("CONFLICT", message, undefined, {
    tool: "get_status",
    arguments: { flow_id: flow.id },
  });
}

/** Flows on disk. Any server may step any flow, so each step locks the file and reads it anew. */
export class Flows {
  private readonly records: Records<Flow>;
  private readonly stepped = new EventEmitter().setMaxListeners(0);

  constructor(home: string) {
    this.records = new Records(join(home, "flows"), {
      schema: z.custom<Flow>((record) =>
        ["goal", "state", "inputs", "steps", "checks"].every(
          (key) => (record as Record<string, unknown>)[key],
        ),
      ),
    });
  }

  /** A new flow, which is saved with its first step. */
  draft(goal: string): Flow {
    const [{ context, value }] = initialTransition(flowMachine, { id: newId("flow"), goal });
    return { ...context, state: value };
  }

  has(id: string): boolean {
    return this.records.has(id);
  }

  folderOf(id: string): string {
    return join(this.records.folder, id);
  }

  /** A running flow whose owner has died or fallen silent comes back as interrupted. */
  async get(id: string): Promise<Flow> {
    const flow = this.records.read(id);
    if (!flow) {
      const message = `There is no flow '${id}'. get_status lists the recent ones.`;
      throw new ToolError("FLOW_NOT_FOUND", message, undefined, { tool: "get_status", arguments: {} });
    }
    const run = flow.state === "running" ? flow.run : undefined;
    if (!run || !(hasDied(run.owner) || this.records.ageMs(id) > SILENCE_MS)) return flow;
    return (await this.trySend(flow, { type: "INTERRUPT", attempt: run.attempt })).flow;
  }

  /** Steps the flow if the machine allows it, and gives the flow as it is either way. */
  async trySend(known: Flow, event: FlowEvent): Promise<{ flow: Flow; taken: boolean }> {
    const release = this.has(known.id) ? await lock(this.records.file(known.id), LOCKING) : undefined;
    try {
      const flow = (release && this.records.read(known.id)) ?? known;
      const after = next(flow, event);
      if (after) this.records.write(after);
      return { flow: after ?? flow, taken: after !== undefined };
    } finally {
      await release?.().catch(() => {});
      this.stepped.emit(known.id);
    }
  }

  /** For the events that only a running flow refuses. */
  async step(known: Flow, event: FlowEvent): Promise<Flow> {
    const { flow, taken } = await this.trySend(known, event);
    if (!taken) throw isRunning(flow);
    return flow;
  }

  /** Follows a running flow, in this process or another, until it stops or the time is up. */
  async follow(
    id: string,
    waitMs: number,
    signal: AbortSignal,
    onProgress: (done: number, total: number) => void,
  ): Promise<Flow> {
    const deadline = Date.now() + waitMs;
    for (;;) {
      const flow = await this.get(id);
      const left = deadline - Date.now();
      if (flow.state !== "running" || left <= 0 || signal.aborted) return flow;
      if (flow.progress) onProgress(flow.progress.done, flow.progress.total);
      const poll = new AbortController();
      const timer = setTimeout(() => poll.abort(), Math.min(left, POLL_MS));
      await once(this.stepped, id, { signal: poll.signal }).catch(() => {});
      clearTimeout(timer);
    }
  }

  async recent(most: number, damaged: string[]): Promise<Flow[]> {
    const flows = [...this.records.readEach(this.records.ids().slice(-most).reverse(), damaged)];
    return Promise.all(flows.map((flow) => (flow.state === "running" ? this.get(flow.id) : flow)));
  }

  prune(maxAgeMs: number): Promise<void> {
    return this.records.prune(maxAgeMs, ({ id }) =>
      rmSync(this.folderOf(id), { recursive: true, force: true }),
    );
  }
}
