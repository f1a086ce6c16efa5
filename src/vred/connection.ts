import { Agent, request } from "node:http";
import type { Settings } from "../config/settings.ts";
import { type ErrorCode, type Json, systemCode, ToolError } from "../lib/errors.ts";
import type { Address, Identity, SceneStamp } from "./instance.ts";

/** The picture that holds VRED's main thread. */
export interface Rendering {
  seconds: number;
  expected_seconds: number | null;
}

export interface Answer<T = unknown> {
  bridge?: Identity;
  scene?: SceneStamp;
  rendering?: Rendering | null;
  result: T;
  /** Set here, not by the bridge: an earlier copy of the request may have arrived too. */
  resent?: boolean;
  error?: { code: ErrorCode; message: string; details: Json };
}

const BRING_UP =
  "Start VRED with `vred-mcp launch` (`vred-mcp install` sets it up, `vred-mcp doctor` checks it), " +
  "or try the product without VRED by starting the server with --simulate.";
export const BUSY = "VRED is busy or minimised, or shows a dialog that someone must answer.";
export const RENDERING = "VRED is rendering an image, and does nothing else until it is done.";
export const CHECK_STATUS = { tool: "get_status", arguments: {} };

const RESENDS = 2;
const DROPPED = new Set(["ECONNRESET", "ECONNABORTED", "EPIPE"]);

/** A way to one VRED. */
export interface Link {
  readonly settings: Settings;
  readonly address: string;
  send<T>(path: string, body: Buffer | undefined, waitMs: number): Promise<Answer<T>>;
}

/** HTTP to the bridge at one port, over kept-alive sockets. */
export class Connection implements Link {
  readonly address: string;
  /** How many requests went to VRED. */
  roundTrips = 0;
  // Idle sockets close before the bridge's own limit of a minute. There are more than its queue
  // holds, so that a full queue is refused at once and health is still answered.
  private readonly agent = new Agent({ keepAlive: true, maxSockets: 220, timeout: 30_000 });

  constructor(
    readonly settings: Settings,
    private readonly instance: Address = { host: settings.VRED_HOST, port: settings.VRED_PORT },
  ) {
    this.address = `${instance.host}:${instance.port}`;
  }

  /** Sends again after a dropped connection: the bridge runs each id only once. Any but the `expected` one refuses. */
  async send<T>(
    path: string,
    body: Buffer | undefined,
    waitMs: number,
    expected?: string,
  ): Promise<Answer<T>> {
    const deadline = Date.now() + waitMs;
    for (let attempt = 0; ; attempt++) {
      const resent = attempt > 0;
      try {
        return { ...(await this.exchange<T>(path, body, deadline - Date.now(), resent, expected)), resent };
      } catch (error) {
        if (error instanceof ToolError) throw error;
        const code = systemCode(error) ?? "no answer";
        if (DROPPED.has(code) && attempt < RESENDS) continue;
        const outcome = resent || !neverConnected(error) ? "unknown" : "never_started";
        const message = `No bridge answers at ${this.address} (${code}). ${BRING_UP}`;
        throw new ToolError("BRIDGE_UNREACHABLE", message, { outcome }, CHECK_STATUS);
      }
    }
  }

  close(): void {
    this.agent.destroy();
  }

  private exchange<T>(
    path: string,
    body: Buffer | undefined,
    waitMs: number,
    resent: boolean,
    expected = "",
  ): Promise<Answer<T>> {
    this.roundTrips++;
    // The bridge accepts loopback names only, however it is reached.
    const headers = {
      host: "127.0.0.1",
      authorization: `Bearer ${this.settings.VRED_BRIDGE_TOKEN ?? ""}`,
      "vred-instance": expected,
    };
    const options = { ...this.instance, path, headers, method: body ? "POST" : "GET", agent: this.agent };
    let timer: NodeJS.Timeout;
    return new Promise<Answer<T>>((resolve, reject) => {
      const outgoing = request(options, (incoming) => {
        const chunks: Buffer[] = [];
        incoming.on("data", (chunk) => {
          // A large answer that is still arriving is not silence.
          timer.refresh();
          chunks.push(chunk);
        });
        incoming.on("error", reject);
        incoming.on("end", () => {
          const answer = parseAnswer<T>(Buffer.concat(chunks));
          const message = `What listens at ${this.address} is not the vred-mcp bridge. Check VRED_PORT.`;
          if (answer) resolve(answer);
          else reject(new ToolError("BRIDGE_UNREACHABLE", message, { outcome: "unknown" }));
        });
      });
      timer = setTimeout(() => {
        reject(this.silence(resent || outgoing.socket?.connecting === false));
        outgoing.destroy();
      }, waitMs);
      outgoing.on("error", reject).end(body);
    }).finally(() => clearTimeout(timer));
  }

  private silence(connected: boolean): ToolError {
    if (!connected) {
      const message = `No bridge answers at ${this.address} (timed out). ${BRING_UP}`;
      return new ToolError("BRIDGE_UNREACHABLE", message, { outcome: "never_started" }, CHECK_STATUS);
    }
    const message = `The bridge at ${this.address} is connected but silent, so the outcome is unknown.`;
    return new ToolError("REQUEST_TIMEOUT", `${message} ${BUSY}`, { outcome: "unknown" }, CHECK_STATUS);
  }
}

function neverConnected(error: unknown): boolean {
  // A name with several addresses fails with one error for each.
  const { syscall } = error instanceof AggregateError ? error.errors[0] : error;
  return syscall === "connect" || syscall === "getaddrinfo";
}

function parseAnswer<T>(body: Buffer): Answer<T> | undefined {
  try {
    const answer = JSON.parse(body.toString());
    return answer.bridge || answer.error?.details ? answer : undefined;
  } catch {
    return undefined;
  }
}
