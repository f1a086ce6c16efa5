import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const cleanups: (() => unknown)[] = [];

export function onCleanup(cleanup: () => unknown) {
  cleanups.push(cleanup);
}

/** Gives a function that ends what is started from now on, newest first. */
export function cleanupScope() {
  const kept = cleanups.length;
  return async () => {
    for (const cleanup of cleanups.splice(kept).reverse()) await cleanup();
  };
}

/** Ends all that was started. */
export const cleanUp = cleanupScope();

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "vred-mcp-test-"));
  onCleanup(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
