import { EventEmitter, once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { OWNER, type Principal, type Session } from "../../changes/session.ts";
import { ToolError } from "../../lib/errors.ts";
import { hasDied } from "../../lib/storage/owner.ts";
import { newId, Records } from "../../lib/storage/records.ts";
import type { Route } from "../route.ts";
import { FlowError, stillRunning } from "./errors.ts";
import { afterEvent, type FlowEvent, is, newFlow } from "./machine.ts";
import { FLOW_FORMAT, type Flow } from "./record.ts";

export const HEARTBEAT_MS = 5000;
const SILENCE_MS = 6 * HEARTBEAT_MS;
const POLL_MS = 250;
const MAX_SEARCHED = 500;
// A lock is held for one read and one write, so an old one was left by a process that died.
const LOCKING = {
  realpath: false,
  stale: 2000,
  retries: { retries: 60, minTimeout: 2, maxTimeout: 100 },
  onCompromised() {},
};

/** A device sees its own flows, and the owner all. */
export function isVisible(flow: Flow, caller: Principal): boolean {
  return flow.caller === caller.id || caller.id === OWNER.id;
}

/** Flows on disk. Any server may step any flow, so each step locks the file and reads it anew. */
export class Flows {
  private readonly records: Records<Flow>;
  /** The flows that this call works in, as opposed to those that it only hears of. */
  private readonly joined = new Set<string>();

  constructor(
    private readonly home: string,
    private readonly route?: Route,
    private readonly stepped = new EventEmitter().setMaxListeners(0),
  ) {
    this.records = new Records(join(home, "flows"), FLOW_FORMAT);
  }

  /** The same flows for one call. Its own are tied to the VRED that it reaches. */
  along(route: Route): Flows {
    return new Flows(this.home, route, this.stepped);
  }

  join(flow: Flow): Flow {
    this.joined.add(flow.id);
    return flow;
  }

  /** A new flow, which is saved with its first event. */
  draft(goal: string, { caller }: Pick<Session, "caller">): Flow {
    return this.join(newFlow({ id: newId("flow"), goal, caller: caller.id }));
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
      const origin = (this.joined.has(flow.id) && this.route?.origin) || flow.origin;
      const after = afterEvent({ ...flow, origin }, event);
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

  /** The newest that the caller may see. */
  recent(count: number, caller: Principal, damaged: string[] = []): Promise<Flow[]> {
    const flows: Flow[] = [];
    for (const flow of this.records.readEach(this.records.ids().slice(-MAX_SEARCHED).reverse(), damaged))
      if (isVisible(flow, caller) && flows.push(flow) === count) break;
    return this.refreshed(flows);
  }

  /** A running flow writes its record at each heartbeat, so only the fresh ones are read. */
  async running(): Promise<Flow[]> {
    const ids = this.records.ids().filter((id) => this.records.ageMs(id) <= SILENCE_MS);
    return (await this.refreshed([...this.records.readEach(ids)])).filter((flow) => is(flow, "busy"));
  }

  private refreshed(flows: Flow[]): Promise<Flow[]> {
    return Promise.all(flows.map((flow) => (is(flow, "busy") ? this.get(flow.id) : flow)));
  }

  prune(maxAgeMs: number): Promise<void> {
    return this.records.prune(maxAgeMs, ({ id }) =>
      rmSync(this.folderOf(id), { recursive: true, force: true }),
    );
  }
}
