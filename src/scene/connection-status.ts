import { asToolError } from "../lib/errors.ts";
import type { Context } from "../tool/tool.ts";
import { BUSY, RENDERING } from "../vred/connection.ts";

const STALLED_MS = 2000;

/** The link to VRED and what it permits. It never throws, and never waits for VRED's main thread. */
export async function connectionStatus({ vred, settings }: Pick<Context, "vred" | "settings">) {
  const address = `${settings.VRED_HOST}:${settings.VRED_PORT}`;
  try {
    const health = await vred.health();
    const isBusy = health.frame_age_ms > STALLED_MS;
    const advice = isBusy
      ? `No frame for ${Math.round(health.frame_age_ms / 1000)} s. ${vred.rendering ? RENDERING : BUSY}`
      : undefined;
    return {
      health,
      connection: {
        state: isBusy ? "busy" : "connected",
        address,
        vred_version: health.vred_version,
        advice,
      },
      permissions: {
        mutations: settings.VRED_ALLOW_MUTATIONS && vred.bridge.mutations,
        save: settings.VRED_ALLOW_SAVE && vred.bridge.save,
        confirm: settings.VRED_CONFIRM,
        paused: vred.bridge.paused || undefined,
      },
    };
  } catch (thrown) {
    const { code, message } = asToolError(thrown);
    const state = { REQUEST_TIMEOUT: "busy", BRIDGE_UNREACHABLE: "unreachable" }[code as string] ?? "refused";
    return { connection: { state, address, code, advice: message } };
  }
}
