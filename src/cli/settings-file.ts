import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { SETTINGS_VERSION, type Settings, settingsFile, storedSettings } from "../config/settings.ts";
import { writeWhole } from "../lib/storage/disk.ts";

export function newToken(): string {
  return randomBytes(24).toString("hex");
}

/** Adds to the settings file, which holds tokens and so is for its owner's eyes only. Undefined removes. */
export function updateSettings(home: string, values: Record<string, unknown>): void {
  const settings = { version: SETTINGS_VERSION, ...storedSettings(home), ...values };
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeWhole(settingsFile(home), `${JSON.stringify(settings, null, 2)}\n`, { mode: 0o600, flush: true });
}

export function ensureBridgeToken({ VRED_BRIDGE_TOKEN, VRED_MCP_HOME }: Settings): void {
  if (VRED_BRIDGE_TOKEN) return;
  updateSettings(VRED_MCP_HOME, { VRED_BRIDGE_TOKEN: newToken() });
  console.error(`vred-mcp: made a bridge token in ${settingsFile(VRED_MCP_HOME)}`);
}
