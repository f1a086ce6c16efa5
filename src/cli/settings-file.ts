import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { SETTINGS_VERSION, settingsFile, storedSettings } from "../config/settings.ts";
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
