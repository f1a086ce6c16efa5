import type { Session } from "../../changes/session.ts";
import { type Json, ToolError } from "../../lib/errors.ts";
import type { Facts, Inspection } from "../../lib/images/inspection.ts";
import type { Evidence } from "../capture.ts";
import type { NamedShot } from "../file-names.ts";

export interface RenderJob {
  shots: NamedShot[];
  /** Where the images go. */
  folder: string;
  /** For the engine's own files, by which it resumes. It may not exist yet. */
  workFolder: string;
  /** How long an image is expected to take, where that is known. */
  secondsEach?: number;
  /** Reports progress. Throws if the job has been cancelled. */
  advance(done: number, total: number, message?: string, secondsLeft?: number): Promise<void>;
}

export interface Rendered {
  shot: NamedShot;
  /** Of the file in the job's folder. */
  inspection: Inspection;
  /** Of the files beside it, by VRED's name for the pass. */
  passes: Record<string, Facts>;
  evidence: Evidence;
  /** It may show another state of the scene than the job's other images. */
  isStale: boolean;
}

/** Writes an image for each shot. Run again, it keeps the images that are still right. */
export type Engine = (session: Session, job: RenderJob) => Promise<Rendered[]>;

/** Not a failure: the run rests until its user has done something, and `details` are its reply. */
export class AwaitingUser extends ToolError {
  constructor(message: string, details: Json) {
    super("CANCELLED", message, details);
  }
}
