import { randomUUID } from "node:crypto";
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type WriteFileOptions,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { systemCode } from "../errors.ts";

const LOCKED = new Set(["EPERM", "EBUSY", "EACCES"]);
const PAUSES_MS = [5, 20, 75, 200, 400];

/** On Windows a virus scanner or an indexer holds each new file for a moment. */
function retryWhileLocked<T>(use: () => T): T {
  for (const pause of PAUSES_MS) {
    try {
      return use();
    } catch (error) {
      if (!LOCKED.has(systemCode(error) ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  return use();
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** With `fatal`, text that is not UTF-8 is an error. */
export function readTextIfThere(file: string, fatal = false): string | undefined {
  return unlessMissing(() =>
    new TextDecoder("utf-8", { fatal }).decode(retryWhileLocked(() => readFileSync(file))),
  );
}

/**
 * Writes all of the content or nothing. write-file-atomic does not notice a
 * short write, and so leaves a truncated file when the disk fills up.
 */
export function writeWhole(file: string, content: string | Buffer, options: WriteFileOptions = {}): void {
  // The file's own name may already be as long as a name can be.
  const draft = join(dirname(file), `${basename(file).slice(0, 60)}.${randomUUID()}.tmp`);
  try {
    writeFileSync(draft, content, options);
    renameFile(draft, file);
  } catch (error) {
    removeFile(draft);
    throw error;
  }
}

/** Makes a rename outlast a power cut. Windows cannot flush a folder, and logs renames by itself. */
export function flushFolder(folder: string): void {
  if (process.platform === "win32") return;
  const handle = openSync(folder, "r");
  try {
    fsyncSync(handle);
  } catch (error) {
    // Some network and container file systems do not offer it.
    if (systemCode(error) !== "EINVAL") throw error;
  } finally {
    closeSync(handle);
  }
}

export function renameFile(from: string, to: string): void {
  retryWhileLocked(() => renameSync(from, to));
}

export function removeFile(file: string): void {
  retryWhileLocked(() => rmSync(file, { force: true }));
}

export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

/** For a file that holds secrets, in a folder that may not exist yet. */
export function writePrivateJson(file: string, value: object): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeWhole(file, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, flush: true });
}
