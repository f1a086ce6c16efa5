import { hash } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import type { Settings } from "../config/settings.ts";
import { ToolError } from "../lib/errors.ts";
import { unique } from "../lib/lists.ts";
import { hasDied } from "../lib/storage/owner.ts";
import { Records } from "../lib/storage/records.ts";
import { Connection } from "./connection.ts";
import type { Health } from "./instance.ts";

/** A bridge answers for its health off the main thread, so only a frozen process takes this long. */
const PROBE_MS = 1000;

/** What instances.py writes. */
const entrySchema = z.object({
  id: z.string(),
  port: z.int().min(1).max(65535),
  group: z.string(),
  owner: z.object({ host: z.string(), pid: z.int().positive(), run: z.string() }),
});

/** A running VRED. `port` is where this server reaches it, and a frozen one has no `health`. */
export interface Instance {
  id: string;
  port: number;
  health?: Health;
}

/**
 * The VREDs behind this server. It learns of them from the home folder and, since a container may not
 * share that, from each bridge's list of its siblings.
 */
export class Instances {
  private readonly entries: Records<z.output<typeof entrySchema>>;
  private readonly group: string;
  private readonly connections = new Map<number, Connection>();
  /** The port at which each instance last answered, or was last listed by a sibling. */
  private readonly heard = new Map<string, number>();
  private lastPort?: number;

  constructor(readonly settings: Settings) {
    this.entries = new Records(join(settings.VRED_MCP_HOME, "instances"), { schema: entrySchema });
    this.group = hash("sha256", settings.VRED_BRIDGE_TOKEN ?? "").slice(0, 8);
  }

  /** How many requests went to any VRED. */
  get roundTrips(): number {
    return [...this.connections.values()].reduce((sum, each) => sum + each.roundTrips, 0);
  }

  connection(port: number): Connection {
    const { settings, connections } = this;
    const connection = connections.get(port) ?? new Connection(settings, { host: settings.VRED_HOST, port });
    connections.set(port, connection);
    return connection;
  }

  /** For what all bridges of a home folder answer alike, such as their extensions. */
  any(preferred?: string): Connection {
    const { hasDefaultInstance, VRED_PORT } = this.settings;
    const named = preferred === undefined ? undefined : this.known().get(preferred);
    const [first = VRED_PORT] = hasDefaultInstance ? [] : this.known().values();
    return this.connection(named ?? this.lastPort ?? first);
  }

  /** Ports by instance id, without asking any VRED. Some may have ended since. */
  known(): Map<string, number> {
    return new Map([...this.registered(), ...this.heard]);
  }

  private registered(): Map<string, number> {
    const ports = new Map<string, number>();
    for (const { id, port, group, owner } of this.entries.readEach(this.entries.ids())) {
      if (hasDied(owner)) {
        this.heard.delete(id);
        this.entries.remove(id);
      } else if (group === this.group) ports.set(id, port);
    }
    return ports;
  }

  portOf(id: string): number | undefined {
    return this.heard.get(id) ?? this.known().get(id);
  }

  noteAnswer(id: string, port: number): void {
    if (this.heard.get(id) !== port) this.forget(port);
    this.heard.set(id, port);
    this.lastPort = port;
  }

  /** Asks every bridge at once. With `wanted`, an id or a port, it does not wait for the others once that one has answered. */
  async discover(wanted?: string): Promise<Instance[]> {
    const { hasDefaultInstance, VRED_PORT } = this.settings;
    const found = new Map<string, Instance>();
    const asked = new Set<number>();
    let onWanted = () => {};
    const visit = async (port: number): Promise<void> => {
      if (asked.has(port)) return;
      asked.add(port);
      const instance = await this.probe(port);
      if (!instance) return;
      // Behind a tunnel, the default VRED may answer at two ports.
      if (!found.has(instance.id) || port === VRED_PORT) {
        found.set(instance.id, instance);
        if (instance.health) this.noteAnswer(instance.id, port);
      }
      if (wanted === instance.id || wanted === `${port}`) onWanted();
      const siblings = instance.health?.siblings.filter(({ id }) => !found.has(id)) ?? [];
      for (const { id, port } of siblings) if (!this.heard.has(id)) this.heard.set(id, port);
      await Promise.all(siblings.map(({ port }) => visit(port)));
    };
    const ports = [...this.registered().values(), ...this.heard.values()];
    const all = Promise.all(unique([...(hasDefaultInstance ? [VRED_PORT] : []), ...ports]).map(visit));
    await Promise.race([all, new Promise<void>((resolve) => (onWanted = resolve))]);
    if (found.size === 0) await visit(VRED_PORT);
    return [...found.values()].sort((a, b) => a.port - b.port);
  }

  close(): void {
    for (const connection of this.connections.values()) connection.close();
  }

  private async probe(port: number): Promise<Instance | undefined> {
    try {
      const { bridge, result } = await this.connection(port).send<Health>("/health", undefined, PROBE_MS);
      // An older bridge has no id, and is refused with advice once a call reaches it.
      if (bridge?.instance) return { id: bridge.instance, port, health: result };
    } catch (error) {
      const [id] = [...this.known()].find(([, known]) => known === port) ?? [];
      if (id && error instanceof ToolError && error.code === "REQUEST_TIMEOUT") return { id, port };
    }
    this.forget(port);
    return undefined;
  }

  private forget(port: number): void {
    for (const [id, known] of this.heard) if (known === port) this.heard.delete(id);
    if (this.lastPort === port) this.lastPort = undefined;
  }
}
