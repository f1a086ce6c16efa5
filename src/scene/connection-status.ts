import { asToolError } from "../lib/errors.ts";
import type { Context } from "../tool/tool.ts";
import { BUSY, RENDERING } from "../vred/connection.ts";

export const STALLED_MS = 2000;

/** The link to VRED and what it permits. It never throws, and never waits for VRED's main thread. */
export async function connectionStatus({
  vred,
  settings,
  caller,
}: Pick<Context, "vred" | "settings" | "caller">) {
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
        address: vred.address,
        instance: health.siblings.length > 0 ? vred.bridge.instance : undefined,
        other_instances: health.siblings.length || undefined,
        vred_version: health.vred_version,
        advice,
      },
      permissions: {
        mutations: settings.VRED_ALLOW_MUTATIONS && vred.bridge.mutations && caller.role !== "read",
        save: settings.VRED_ALLOW_SAVE && vred.bridge.save,
        ...(caller.device && { device: caller.device, role: caller.role }),
        confirm: settings.VRED_CONFIRM,
        paused: vred.bridge.paused || undefined,
      },
    };
  } catch (thrown) {
    const { code, message, details } = asToolError(thrown);
    if (details?.instances) {
      const state = code === "INSTANCE_REQUIRED" ? "several" : "unreachable";
      return { connection: { state, code, advice: message, instances: details.instances } };
    }
    const state = { REQUEST_TIMEOUT: "busy", BRIDGE_UNREACHABLE: "unreachable" }[code as string] ?? "refused";
    return { connection: { state, address: vred.address, code, advice: message } };
  }
}
