import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "./disk.ts";
import { newId } from "./records.ts";

/**
 * Ids that sort in the order in which they were given out, by all servers that share the folder, even
 * if the clock goes back. The newest is kept as an empty folder's name. It is removed only once a newer
 * one is there, so no lock is needed.
 */
export class Sequence {
  private hasStarted = false;

  /** `newestStored` covers the ids from before the folder existed, or that a power cut took from it. */
  constructor(
    private readonly folder: string,
    private readonly newestStored: () => string | undefined,
  ) {}

  next(prefix: string): string {
    try {
      const older = namesIn(this.folder).filter((name) => /^[a-z]+_[a-z0-9]{20}$/.test(name));
      const id = newId(prefix, this.hasStarted ? older : [...older, this.newestStored() ?? ""]);
      mkdirSync(join(this.folder, id), { recursive: true, mode: 0o700 });
      for (const name of older) rmSync(join(this.folder, name), { recursive: true, force: true });
      this.hasStarted = true;
      return id;
    } catch {
      // Storing anything under this id will fail too, and is where the cause is reported.
      return newId(prefix);
    }
  }
}
