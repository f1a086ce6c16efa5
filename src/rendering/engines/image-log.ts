import { createHash } from "node:crypto";
import { appendFileSync, createReadStream, existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { readTextIfThere } from "../../lib/storage/disk.ts";
import { IMAGE_PASS, passFile } from "../passes.ts";
import type { Rendered, RenderJob } from "./engine.ts";

export interface TakenImage extends Omit<Rendered, "shot" | "isStale"> {
  /** The state of the scene that it shows. */
  state: string;
}

interface Entry {
  file: string;
  hash: string;
  image: TakenImage;
}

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

  /** An earlier run's image, if it shows this state, is not blank, and its files are as they were written. */
  async find(file: string, state: string): Promise<TakenImage | undefined> {
    const { image, hash } = this.earlier.get(file) ?? {};
    if (image?.state !== state || image.inspection.blank) return undefined;
    const paths = this.pathsOf(file, image);
    const isThere = [...paths, image.inspection.preview ?? []].flat().every((path) => existsSync(path));
    return isThere && (await hashOf(paths)) === hash ? image : undefined;
  }

  async add(file: string, image: TakenImage): Promise<void> {
    const entry: Entry = { file, hash: await hashOf(this.pathsOf(file, image)), image };
    appendFileSync(this.log, `\n${JSON.stringify(entry)}`);
  }

  private pathsOf(file: string, { passes }: TakenImage): string[] {
    return [IMAGE_PASS, ...Object.keys(passes)].map((pass) => join(this.job.folder, passFile(file, pass)));
  }
}

async function hashOf(paths: string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const path of paths) for await (const piece of createReadStream(path)) hash.update(piece);
  return hash.digest("hex");
}
