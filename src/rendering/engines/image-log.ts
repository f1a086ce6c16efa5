import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { readTextIfThere, writeWhole } from "../../lib/storage/disk.ts";
import type { Evidence } from "../capture.ts";
import type { RenderJob } from "./engine.ts";

export interface TakenImage {
  bytes: Buffer;
  evidence: Evidence;
  /** The state of the scene that it shows. */
  state: string;
}

type Entry = Omit<TakenImage, "bytes"> & { file: string; hash: string };

const hashOf = (bytes: Buffer) => createHash("sha256").update(bytes).digest("hex");

function entriesIn(line: string): Entry[] {
  try {
    return [JSON.parse(line)];
  } catch {
    // A crash may cut a line short. Its image is taken again.
    return [];
  }
}

/** A job's finished images, each with what it shows, so that a resumed job knows which it can keep. */
export class ImageLog {
  private readonly log: string;
  private readonly earlier: Map<string, Entry>;

  constructor(private readonly job: RenderJob) {
    mkdirSync(job.workFolder, { recursive: true });
    this.log = join(job.workFolder, `${basename(job.folder)}.jsonl`);
    const entries = readTextIfThere(this.log)?.split("\n").flatMap(entriesIn) ?? [];
    this.earlier = new Map(entries.map((entry) => [entry.file, entry]));
  }

  /** An earlier run's image, if it shows this state and its file is as it was written. */
  find(file: string, state: string): TakenImage | undefined {
    const [entry, path] = [this.earlier.get(file), join(this.job.folder, file)];
    if (entry?.state !== state || !existsSync(path)) return undefined;
    const bytes = readFileSync(path);
    return hashOf(bytes) === entry.hash ? { bytes, evidence: entry.evidence, state } : undefined;
  }

  add(file: string, { bytes, evidence, state }: TakenImage): void {
    const entry: Entry = { file, hash: hashOf(bytes), evidence, state };
    appendFileSync(this.log, `\n${JSON.stringify(entry)}`);
    writeWhole(join(this.job.folder, file), bytes);
  }
}
