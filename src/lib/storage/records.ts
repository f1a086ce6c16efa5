import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type * as z from "zod";
import { type Json, ToolError } from "../errors.ts";
import { makeRoom } from "../heap.ts";
import { flushFolder, namesIn, readTextIfThere, removeFile, writeWhole } from "./disk.ts";

const ID = /^[a-z0-9_-]{1,80}$/;
const LARGE_BYTES = 2 ** 20;

let lastTick = 0;

const TICK_DIGITS = 10;

function tickOf(id: string): number {
  return Number.parseInt(id.slice(id.indexOf("_") + 1).slice(0, TICK_DIGITS), 36) || 0;
}

/** Ids of two kinds compare too. */
export function isNewerId(id: string, than: string): boolean {
  return id.slice(id.indexOf("_")) > than.slice(than.indexOf("_"));
}

/** Cannot be guessed. Sorts by the time it was made, but after the ids in `after` whatever the clock says. */
export function newId(prefix: string, after: string[] = []): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 36, ...after.map((id) => tickOf(id) + 1));
  return `${prefix}_${lastTick.toString(36).padStart(TICK_DIGITS, "0")}${randomBytes(5).toString("hex")}`;
}

export interface Format<T> {
  schema: z.ZodType<T>;
  /** The first turns version 1 into version 2, and so on. Records are migrated as they are read. */
  migrations?: ((older: Json) => Json)[];
  /** Waits for the disk, to outlast a power cut. */
  durable?: boolean;
}

/**
 * A folder with one JSON file a record. Several servers share it, so every write is atomic and
 * nothing is held in memory.
 */
export class Records<T extends { id: string }> {
  constructor(
    readonly folder: string,
    private readonly format: Format<T>,
  ) {}

  private get version(): number {
    return 1 + (this.format.migrations?.length ?? 0);
  }

  file(id: string): string {
    return join(this.folder, `${id}.json`);
  }

  has(id: string): boolean {
    return ID.test(id) && existsSync(this.file(id));
  }

  write(record: T): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const text = JSON.stringify({ version: this.version, ...record });
    writeWhole(this.file(record.id), text, { mode: 0o600, flush: this.format.durable });
    if (this.format.durable) flushFolder(this.folder);
  }

  /** Undefined if there is none; an error that names the file if it is damaged. */
  read(id: string): T | undefined {
    const text = ID.test(id) ? readTextIfThere(this.file(id)) : undefined;
    if (text === undefined) return undefined;
    if (text.length > LARGE_BYTES) makeRoom();
    let state = "is damaged";
    try {
      const { version, ...stored } = JSON.parse(text);
      if (version > this.version) state = "is from a newer vred-mcp";
      else if (Number.isInteger(version) && version >= 1 && stored.id === id) {
        const { schema, migrations = [] } = this.format;
        return schema.parse(migrations.slice(version - 1).reduce((older, migrate) => migrate(older), stored));
      }
    } catch {
      // The parser's message would quote the file's content.
    }
    throw new ToolError("STORAGE_ERROR", `${this.file(id)} ${state}. It has been left as it is.`);
  }

  /** Skips what cannot be read, and adds its file to `damaged`. */
  *readEach(ids: Iterable<string>, damaged: string[] = []): Generator<T> {
    for (const id of ids) {
      let record: T | undefined;
      try {
        record = this.read(id);
      } catch {
        damaged.push(this.file(id));
      }
      if (record) yield record;
    }
  }

  /** Oldest first, without the copies that people and sync tools leave. */
  ids(): string[] {
    const files = namesIn(this.folder).filter((name) => name.endsWith(".json"));
    return files
      .map((name) => name.slice(0, -".json".length))
      .filter((id) => ID.test(id))
      .sort();
  }

  ageMs(id: string): number {
    return Date.now() - (statSync(this.file(id), { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  }

  remove(id: string): void {
    removeFile(this.file(id));
  }

  /** Removes the sound records that nobody has written for that long. Calls go on in between. */
  async prune(maxAgeMs: number, onRemoved?: (record: T) => void): Promise<void> {
    for (const id of this.ids()) {
      await setImmediate();
      for (const record of this.readEach(this.ageMs(id) > maxAgeMs ? [id] : [])) {
        this.remove(id);
        onRemoved?.(record);
      }
    }
  }
}
