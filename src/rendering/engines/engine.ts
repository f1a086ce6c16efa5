import type { Session } from "../../changes/session.ts";
import type { Inspection } from "../../lib/images/images.ts";
import type { Evidence } from "../capture.ts";
import type { NamedShot } from "../file-names.ts";

export interface RenderJob {
  shots: NamedShot[];
  /** Where the images go. */
  folder: string;
  /** For the engine's own files, by which it resumes. It may not exist yet. */
  workFolder: string;
  /** Reports progress. Throws if the job has been cancelled. */
  advance(done: number, total: number, message?: string): Promise<void>;
}

export interface Rendered {
  shot: NamedShot;
  /** Of the file in the job's folder. */
  inspection: Inspection;
  evidence: Evidence;
  /** It may show another state of the scene than the job's other images. */
  isStale: boolean;
}

/** Writes an image for each shot. Run again, it keeps the images that are still right. */
export type Engine = (session: Session, job: RenderJob) => Promise<Rendered[]>;
