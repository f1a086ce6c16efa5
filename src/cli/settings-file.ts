import { randomBytes } from "node:crypto";
import { SETTINGS_VERSION, type Settings, settingsFile, storedSettings } from "../config/settings.ts";
import { writePrivateJson } from "../lib/storage/disk.ts";

export function newToken(): string {
  return randomBytes(24).toString("hex");
}

/** Adds to the settings file. Undefined removes a setting. */
export function updateSettings(home: string, values: Record<string, unknown>): void {
  writePrivateJson(settingsFile(home), { version: SETTINGS_VERSION, ...storedSettings(home), ...values });
}

export function ensureBridgeToken({ VRED_BRIDGE_TOKEN, VRED_MCP_HOME }: Settings): void {
  if (VRED_BRIDGE_TOKEN) return;
  updateSettings(VRED_MCP_HOME, { VRED_BRIDGE_TOKEN: newToken() });
  console.error(`vred-mcp: made a bridge token in ${settingsFile(VRED_MCP_HOME)}`);
}
