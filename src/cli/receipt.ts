import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { StartError } from "../lib/errors.ts";
import { readTextIfThere, writePrivateJson } from "../lib/storage/disk.ts";

const schema = z.object({
  version: z.literal(1),
  folders: z.array(z.string()),
  /** The names of the clients that have the server from `install`. */
  clients: z.array(z.string()).default([]),
  /** A digest of each value, by which `uninstall` knows a setting that the user has changed since. */
  settings: z.record(z.string(), z.string()),
});

/** What `install` has written. */
export type Receipt = z.output<typeof schema>;

const receiptFile = (home: string) => join(home, "installed.json");

/** Where the plug-in's entry file notes why it could not start. */
export const pluginErrorFile = (home: string) => join(home, "plugin-error.txt");

export function digest(value: unknown): string {
  return hash("sha256", String(value));
}

export function readReceipt(home: string): Receipt {
  const text = readTextIfThere(receiptFile(home));
  try {
    return text === undefined
      ? { version: 1, folders: [], clients: [], settings: {} }
      : schema.parse(JSON.parse(text));
  } catch {
    throw new StartError(
      `${receiptFile(home)} is damaged or from a newer vred-mcp. Delete it and install again.`,
    );
  }
}

export function writeReceipt(home: string, receipt: Receipt): void {
  writePrivateJson(receiptFile(home), receipt);
}

export function removeReceipt(home: string): void {
  for (const file of [receiptFile(home), pluginErrorFile(home)]) rmSync(file, { force: true });
}
