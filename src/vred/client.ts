import { randomUUID } from "node:crypto";
import { VERSION } from "../config/package.ts";
import { ToolError } from "../lib/errors.ts";
import { makeRoom } from "../lib/heap.ts";
import { type Answer, BUSY, CHECK_STATUS, type Link, RENDERING, type Rendering } from "./connection.ts";
import { withNearNames } from "./near-names.ts";
import type { ArgsOf, OperationName, ResultOf } from "./operations.ts";
import { Pinning, type Pins } from "./pins.ts";
import {
  type Health,
  type Identity,
  PROTOCOL,
  type Query,
  type SceneStamp,
  type TableOf,
  type ValuesQuery,
} from "./protocol.ts";
import type { Origin } from "./topics/questions.ts";

// The bridge answers for itself when a time limit passes; this leaves it the time to.
const GRACE_MS = 1000;
const TOO_MUCH = "On a large scene, work on a subtree or raise VRED_TIMEOUT_MS.";
const HEALTH_MS = 1500;
const MANY_ROWS = 1000;
// Whether Python's threads run while VRED renders is not confirmed, so a picture's job may be silent for long.
const SILENT_RENDER_MS = 86_400_000;
// Saving a large scene takes minutes too.
const UNTIMED: OperationName[] = ["picture", "picture_status", "picture_piece", "copy_scene"];

type Reader = (queries: ArgsOf<"read">) => Promise<ResultOf<"read">>;

/** One call's view of VRED. All of its requests go to the scene that answered the first. */
export class Vred {
  /** As of the last answer. */
  rendering?: Rendering;
  origin?: Origin;
  /** Told each time that a read has outlasted its time limit and is still making progress. */
  onLongRead?: () => void;
  private stamp?: SceneStamp;
  private identity?: Identity;
  private pinning = new Pinning();
  private reader?: Reader;

  constructor(
    private readonly connection: Link,
    public deadline = Number.POSITIVE_INFINITY,
  ) {}

  get scene(): SceneStamp {
    if (!this.stamp) throw new Error("the scene has not been read yet");
    return this.stamp;
  }

  get bridge(): Identity {
    if (!this.identity) throw new Error("the bridge has not answered yet");
    return this.identity;
  }

  get address(): string {
    return this.connection.address;
  }

  withoutDeadline(): Vred {
    const { stamp, identity, pinning, origin } = this;
    return Object.assign(new Vred(this.connection), { stamp, identity, pinning, origin });
  }

  /** The same scene, for a call that starts afresh. */
  renewed(deadline: number): Vred {
    return Object.assign(new Vred(this.connection, deadline), { stamp: this.stamp });
  }

  /** The same VRED, but `reader` answers all reads. */
  readingThrough(reader: Reader): Vred {
    return Object.assign(this.withoutDeadline(), { deadline: this.deadline, reader });
  }

  /** Runs a preview, and gives the objects that it resolved as plain JSON. `args` are the call's arguments. */
  async recordPins<T>(args: unknown, preview: () => Promise<T>): Promise<{ result: T; pins?: Pins }> {
    const recorder = this.pinning.startRecording();
    const result = await preview().finally(() => this.pinning.stopRecording());
    return { result, pins: this.stamp && recorder.pins(this.stamp.epoch, [args, result]) };
  }

  /** From here on, references lead to the pinned nodes. The next read is refused unless all pins hold. */
  usePins(pins: Pins | undefined): void {
    this.pinning.use(pins);
  }

  /** For names that the call itself has given to other nodes since the preview, and nodes that it has replaced. */
  releasePins(names: string[], ids?: Set<number>): void {
    this.pinning.release(names, ids);
  }

  /** Answered even while VRED's main thread is blocked. */
  async health(waitMs = HEALTH_MS): Promise<Health> {
    return this.accept(await this.connection.send<Health>("/health", undefined, waitMs));
  }

  /** Any number of queries in one round trip. */
  async read<const Q extends ArgsOf<"read">>(queries: Q): Promise<{ [K in keyof Q]: TableOf<Q[K]> }> {
    const tables = await this.pinning.read(queries, this.stamp?.epoch, async (sent) => ({
      tables: await this.call("read", sent),
      epoch: this.scene.epoch,
    }));
    if (Object.values(tables).some(({ rows }) => rows.length > MANY_ROWS)) makeRoom();
    return tables as { [K in keyof Q]: TableOf<Q[K]> };
  }

  /** The rows of one query. */
  async rows<const Q extends Query | ValuesQuery>(query: Q): Promise<TableOf<Q>["rows"]> {
    return (await this.read({ query })).query.rows;
  }

  /**
   * Runs one of the bridge's operations. A request that is sent again with its `id` runs only once.
   * `summary` tells the artist what it changed.
   */
  async call<N extends OperationName>(
    op: N,
    args: ArgsOf<N>,
    id: string = randomUUID(),
    summary?: string,
  ): Promise<ResultOf<N>> {
    if (op === "read" && this.reader) return (await this.reader(args as ArgsOf<"read">)) as ResultOf<N>;
    if (op !== "read" && this.pinning.needsCheck) await this.read({});
    const { VRED_TIMEOUT_MS, VRED_MAX_REQUEST_BYTES } = this.connection.settings;
    const limit = UNTIMED.includes(op) ? SILENT_RENDER_MS : VRED_TIMEOUT_MS;
    const timeout_ms = Math.max(1, Math.min(limit, this.deadline - GRACE_MS - Date.now()));
    const body = Buffer.from(
      JSON.stringify({ id, op, args, timeout_ms, origin: this.origin, summary, epoch: this.stamp?.epoch }),
    );
    if (body.length > VRED_MAX_REQUEST_BYTES) {
      const message = `The request to VRED has ${body.length} bytes, past VRED_MAX_REQUEST_BYTES. Work on fewer nodes at once.`;
      throw new ToolError("LIMIT_EXCEEDED", message);
    }
    const answer = await this.connection.send<ResultOf<N>>("/rpc", body, timeout_ms + GRACE_MS);
    if (op === "apply") this.pinning.noteEdits((args as ArgsOf<"apply">).changes);
    if (answer.resent && answer.error && this.identity && answer.bridge?.run !== this.identity.run) {
      // The new bridge refuses, but the old one may have done the work.
      const message = "The bridge was restarted during the request, so its outcome is unknown.";
      throw new ToolError("BRIDGE_UNREACHABLE", message, { outcome: "unknown" }, CHECK_STATUS);
    }
    if (answer.error?.details.outcome === "in_progress") {
      // The same id joins the read under way. What follows it must not be left without time either.
      const allowTime = () => {
        this.deadline = Math.max(this.deadline, Date.now() + VRED_TIMEOUT_MS + GRACE_MS);
      };
      this.onLongRead?.();
      allowTime();
      return this.call(op, args, id).finally(allowTime);
    }
    // A run that has no deadline waits for a render, which may be its own from before it was resumed.
    const isBehindRender = answer.rendering && answer.error?.code === "REQUEST_TIMEOUT";
    if (isBehindRender && (op === "read" || op === "picture_check") && !Number.isFinite(this.deadline))
      return this.call(op, args);
    if (answer.error?.code === "NODE_NOT_FOUND") throw await withNearNames(this, answer.error);
    return this.accept(answer);
  }

  private accept<T>({ bridge, scene, rendering, result, error }: Answer<T>): T {
    // What an older release of VRED lacks is named as a feature; anything else is an older bridge's gap.
    const isOutdated = error?.code === "UNSUPPORTED_OPERATION" && !error.details?.feature;
    if (bridge && (bridge.protocol !== PROTOCOL || isOutdated)) {
      const message =
        `${error?.message ?? "The bridge does not fit this server."} The bridge is version ${bridge.version} ` +
        `and the server ${VERSION}. Run \`vred-mcp install\` on VRED's machine, then restart VRED.`;
      const versions = { bridge_version: bridge.version, server_version: VERSION };
      throw new ToolError("UNSUPPORTED_OPERATION", message, versions);
    }
    this.identity = bridge ?? this.identity;
    this.stamp = scene ?? this.stamp;
    this.rendering = rendering ?? undefined;
    if (!error) return result;
    const details = Object.keys(error.details).length > 0 ? error.details : undefined;
    if (error.code === "REQUEST_TIMEOUT") {
      const advice = rendering ? RENDERING : details?.outcome === "abandoned" ? TOO_MUCH : BUSY;
      throw new ToolError(error.code, `${error.message} ${advice}`, details, CHECK_STATUS);
    }
    const remedy =
      error.code === "AUTHENTICATION_FAILED"
        ? ` VRED_BRIDGE_TOKEN must be the same for the server and the bridge at ${this.connection.address}. \`vred-mcp doctor\` finds out which is off.`
        : "";
    throw new ToolError(error.code, error.message + remedy, details);
  }
}
