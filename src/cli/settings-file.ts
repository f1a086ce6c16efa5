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

/** Makes and stores a token if there is none. */
export function withBridgeToken(settings: Settings): Settings {
  if (settings.VRED_BRIDGE_TOKEN) return settings;
  const made = { VRED_BRIDGE_TOKEN: newToken() };
  updateSettings(settings.VRED_MCP_HOME, made);
  console.error(`vred-mcp: made a bridge token in ${settingsFile(settings.VRED_MCP_HOME)}`);
  return { ...settings, ...made };
}
