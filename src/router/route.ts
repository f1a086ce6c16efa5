import * as z from "zod";
import { isSameScene } from "../changes/same-scene.ts";
import type { Settings } from "../config/settings.ts";
import { asToolError, type Json, ToolError } from "../lib/errors.ts";
import { STALLED_MS } from "../scene/connection-status.ts";
import { Vred } from "../vred/client.ts";
import type { Answer, Link } from "../vred/connection.ts";
import { isSameInstance, sceneStampSchema } from "../vred/instance.ts";
import type { Instance, Instances } from "../vred/instances.ts";

/** Makes a bridge refuse the request if it has siblings, so that a lone VRED costs no extra round trip. */
const ONLY = "only";
const LIST = { tool: "list_instances", arguments: {} };
const STAMP = "This VRED is the simulator, which marks its pictures SIMULATED. That is no fault.";

/** The VRED that a flow belongs to. `port` is where the server reached it. */
export const originSchema = z.object({
  instance: z.string(),
  port: z.int(),
  scene: sceneStampSchema.optional(),
});
export type Origin = z.output<typeof originSchema>;

/** Where a request goes, and which instance must be the one that takes it. */
interface Destination {
  port: number;
  expected?: string;
}

function isDefault({ port }: Pick<Instance, "port">, settings: Settings): boolean {
  return settings.hasDefaultInstance && port === settings.VRED_PORT;
}

export function describeInstances(instances: Instance[], settings: Settings): Json[] {
  return instances.map(({ id, port, health }) => ({
    id,
    scene: health?.scene.file ?? null,
    version: health?.vred_version ?? null,
    port,
    default: isDefault({ port }, settings) || undefined,
    busy: !health || health.frame_age_ms > STALLED_MS || undefined,
  }));
}

/** The same process, or one that was started in its place and has the same file open. */
function continues(candidate: Instance, { instance, scene }: Origin, settings: Settings): boolean {
  if (candidate.id === instance) return true;
  const open = candidate.health?.scene;
  if (!open || !scene) return false;
  if (isSameInstance(scene, open) && isSameScene(scene, open)) return true;
  // Where only one VRED runs at a time, no other can be meant, even if the scene was never saved.
  const isAlone = !scene.beside && !open.beside && candidate.health?.siblings.length === 0;
  return isAlone && scene.file === open.file && (scene.port === open.port || isDefault(candidate, settings));
}

/** Whether the request certainly did nothing, because the VRED that it was for was not there. */
function missed(outcome: Answer | ToolError): boolean {
  if (outcome instanceof ToolError)
    return outcome.code === "BRIDGE_UNREACHABLE" && outcome.details?.outcome === "never_started";
  return !outcome.resent && Boolean(outcome.error?.code.startsWith("INSTANCE_"));
}

/**
 * Leads one call to its VRED: its flow's, the one that it names, the default one, or the only one.
 * It chooses at the first request, so a call that needs no VRED is never asked which.
 */
export class Route implements Link {
  /** The call's `instance` argument: an id or a port. */
  named?: string;
  /** Of the call's flow. */
  required?: Origin;
  /** For a reply with a picture, once a simulator has answered. */
  stamp?: string;
  private reached?: Origin;
  private port?: number;

  constructor(readonly instances: Instances) {}

  get settings(): Settings {
    return this.instances.settings;
  }

  get address(): string {
    return `${this.settings.VRED_HOST}:${this.port ?? this.settings.VRED_PORT}`;
  }

  /** As far as it is known without asking VRED. */
  get origin(): Origin | undefined {
    if (this.reached || this.required || this.named === undefined) return this.reached;
    const port = this.instances.portOf(this.named);
    return port === undefined ? undefined : { instance: this.named, port };
  }

  /** The flows that belong to this call's VRED. One that has reached none yet may be for any. */
  async ofThisInstance<T extends { origin?: Origin }>(flows: T[]): Promise<T[]> {
    if (flows.every(({ origin }) => !origin)) return flows;
    const vred = new Vred(this);
    const health = await vred.health(this.settings.VRED_TIMEOUT_MS);
    const here = { id: vred.bridge.instance, port: this.port ?? vred.bridge.port, health };
    return flows.filter(({ origin }) => !origin || continues(here, origin, this.settings));
  }

  async send<T>(path: string, body: Buffer | undefined, waitMs: number): Promise<Answer<T>> {
    const sendTo = (destination: Destination) => this.sendTo<T>(destination, path, body, waitMs);
    const { reached } = this;
    if (reached) return this.unlessEnded(await sendTo({ port: reached.port, expected: reached.instance }));
    const likely = this.likelyDestination();
    const outcome = likely && (await sendTo(likely).catch(asToolError));
    // The default VRED has no stand-in.
    const isFinal = outcome && (!missed(outcome) || !likely.expected);
    const found = isFinal ? undefined : await this.search();
    if (found) return this.unlessEnded(await sendTo(found));
    if (outcome instanceof ToolError) throw outcome;
    return this.unlessEnded(outcome ?? (await sendTo({ port: this.settings.VRED_PORT, expected: ONLY })));
  }

  private async sendTo<T>(
    { port, expected }: Destination,
    path: string,
    body: Buffer | undefined,
    waitMs: number,
  ) {
    this.port = port;
    const answer = await this.instances.connection(port).send<T>(path, body, waitMs, expected);
    const instance = answer.bridge?.instance;
    if (instance) {
      this.stamp = answer.bridge?.vred_build === "simulated" ? STAMP : undefined;
      this.instances.noteAnswer(instance, port);
      const scene = answer.scene ?? (this.reached ?? this.required)?.scene;
      this.reached = { instance, port, scene };
    }
    return answer;
  }

  /** To a call under way, a VRED that has given its port to another is one that no longer answers. */
  private unlessEnded<T>(answer: Answer<T>): Answer<T> {
    if (answer.error?.code !== "INSTANCE_NOT_FOUND") return answer;
    const message = `The VRED at ${this.address} ended during this call, and another has its port now.`;
    throw new ToolError(
      "BRIDGE_UNREACHABLE",
      message,
      { outcome: answer.resent ? "unknown" : "never_started" },
      LIST,
    );
  }

  private likelyDestination(): Destination | undefined {
    const { instances, settings, named, required } = this;
    const id = named ?? required?.instance;
    if (id !== undefined) {
      if (required && id !== required.instance) return undefined;
      const port = instances.portOf(id) ?? required?.port;
      return port === undefined ? undefined : { port, expected: id };
    }
    if (settings.hasDefaultInstance) return { port: settings.VRED_PORT };
    const [port = settings.VRED_PORT, ...others] = instances.known().values();
    return others.length > 0 ? undefined : { port, expected: ONLY };
  }

  /** Undefined if no VRED runs at all, which the failed connection explains best. */
  private async search(): Promise<Destination | undefined> {
    const { named, required } = this;
    const running = await this.instances.discover(named ?? required?.instance);
    const details = { instances: describeInstances(running, this.settings) };
    const isNamed = ({ id, port }: Instance) => named === undefined || [id, `${port}`].includes(named);
    const candidates = running.filter(isNamed);
    if (candidates.length === 0 && named !== undefined) {
      const message = `No running VRED is instance '${named}'. A VRED gets a new id each time that it starts.`;
      throw new ToolError("INSTANCE_NOT_FOUND", message, details, LIST);
    }
    if (running.length === 0) return undefined;
    const [chosen, ...others] = candidates.filter(
      (each) => !required || continues(each, required, this.settings),
    );
    if (!chosen && named !== undefined) {
      const message = `This flow belongs to the VRED ${required?.instance}. Leave out instance, or set a new goal for ${named}.`;
      throw new ToolError("CONFLICT", message);
    }
    if (!chosen) {
      const message = `This flow's VRED (${required?.instance}) has ended, and a flow never moves to another. Start it again with the same file, or set a new goal.`;
      throw new ToolError("INSTANCE_NOT_FOUND", message, details, LIST);
    }
    if (others.length === 0) return { port: chosen.port, expected: chosen.id };
    const message = `${running.length} VREDs are running. Repeat the call with instance set to the id of one. If the user has not said which, ask.`;
    throw new ToolError("INSTANCE_REQUIRED", message, details);
  }
}
