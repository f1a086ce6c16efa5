import { timingSafeEqual } from "node:crypto";
import type { ServerResponse } from "node:http";
import { OWNER, type Principal } from "../changes/session.ts";
import type { Settings } from "../config/settings.ts";
import { type Devices, sha256 } from "./devices.ts";

// Polled, since a change to a folder that is mounted into a container raises no event there.
const RECHECK_MS = 100;

/** Tells who is behind an HTTP request, and cuts a response off once its caller has been revoked. */
export class Access {
  private readonly watched = new Map<ServerResponse, () => boolean>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly settings: Settings,
    private readonly devices: Devices,
    /** Only a simulator on loopback is served without a token, and only until a device is paired. */
    private readonly mayBeOpen: boolean,
  ) {}

  admit(authorization: string | undefined, response: ServerResponse): Principal | undefined {
    const { devices, settings } = this;
    // Digests have one length, which a comparison in constant time needs.
    const digest = sha256(/^Bearer +(.*)$/i.exec(authorization ?? "")?.[1] ?? "");
    const owners = settings.VRED_MCP_TOKEN && sha256(settings.VRED_MCP_TOKEN);
    if (owners && timingSafeEqual(Buffer.from(digest), Buffer.from(owners))) return OWNER;
    const device = devices.withDigest(digest);
    const holds = () =>
      device ? devices.isPaired(device) : !owners && this.mayBeOpen && !devices.wasEverPaired;
    if (!holds()) return undefined;
    this.watch(response, holds);
    return device ? { id: device.caller, device: device.name, role: device.role } : OWNER;
  }

  private watch(response: ServerResponse, holds: () => boolean): void {
    this.watched.set(response, holds);
    response.on("close", () => this.watched.delete(response));
    this.timer ??= setInterval(() => this.recheck(), RECHECK_MS).unref();
  }

  private recheck(): void {
    for (const [response, holds] of this.watched) if (!holds()) response.destroy();
    if (this.watched.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
