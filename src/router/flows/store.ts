import { EventEmitter, once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import type { Session } from "../../changes/session.ts";
import { ToolError } from "../../lib/errors.ts";
import { hasDied } from "../../lib/storage/owner.ts";
import { newId, Records } from "../../lib/storage/records.ts";
import { FlowError, stillRunning } from "./errors.ts";
import { afterEvent, type FlowEvent, is, newFlow } from "./machine.ts";
import { FLOW_FORMAT, type Flow } from "./record.ts";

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

/** Flows on disk. Any server may step any flow, so each step locks the file and reads it anew. */
export class Flows {
  private readonly records: Records<Flow>;
  private readonly stepped = new EventEmitter().setMaxListeners(0);

  constructor(home: string) {
    this.records = new Records(join(home, "flows"), FLOW_FORMAT);
  }

  /** A new flow, which is saved with its first event. */
  draft(goal: string, { caller, instance }: Pick<Session, "caller" | "instance">): Flow {
    return newFlow({ id: newId("flow"), goal, caller: caller.id, instance });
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
    const run = is(flow, "busy") ? flow.run : undefined;
    if (!run || !(hasDied(run.owner) || this.records.ageMs(id) > SILENCE_MS)) return flow;
    return (await this.trySend(flow, { type: "INTERRUPT", attempt: run.attempt })).flow;
  }

  /** Steps the flow if the machine allows it, and gives the flow as it is either way. */
  async trySend(known: Flow, event: FlowEvent): Promise<{ flow: Flow; taken: boolean }> {
    const release = this.has(known.id) ? await lock(this.records.file(known.id), LOCKING) : undefined;
    try {
      const flow = (release && this.records.read(known.id)) ?? known;
      const after = afterEvent(flow, event);
      if (after) this.records.write(after);
      return { flow: after ?? flow, taken: after !== undefined };
    } finally {
      await release?.().catch(() => {});
      this.stepped.emit(known.id);
    }
  }

  /** For the events that only a running flow refuses. */
  async send(known: Flow, event: FlowEvent): Promise<Flow> {
    const { flow, taken } = await this.trySend(known, event);
    if (!taken) throw new FlowError(flow, stillRunning(flow));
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
      if (!is(flow, "busy") || left <= 0 || signal.aborted) return flow;
      if (flow.progress) onProgress(flow.progress.done, flow.progress.total);
      const poll = new AbortController();
      const timer = setTimeout(() => poll.abort(), Math.min(left, POLL_MS));
      await once(this.stepped, id, { signal: poll.signal }).catch(() => {});
      clearTimeout(timer);
    }
  }

  recent(count: number, damaged: string[]): Promise<Flow[]> {
    return this.readEach(this.records.ids().slice(-count).reverse(), damaged);
  }

  /** A running flow writes its record at each heartbeat, so only the fresh ones are read. */
  async running(instance: string): Promise<Flow[]> {
    const fresh = await this.readEach(
      this.records.ids().filter((id) => this.records.ageMs(id) <= SILENCE_MS),
    );
    return fresh.filter((flow) => flow.instance === instance && is(flow, "busy"));
  }

  private readEach(ids: string[], damaged?: string[]): Promise<Flow[]> {
    const flows = [...this.records.readEach(ids, damaged)];
    return Promise.all(flows.map((flow) => (is(flow, "busy") ? this.get(flow.id) : flow)));
  }

  prune(maxAgeMs: number): Promise<void> {
    return this.records.prune(maxAgeMs, ({ id }) =>
      rmSync(this.folderOf(id), { recursive: true, force: true }),
    );
  }
}
