import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { namedInside } from "../../../config/folders.ts";
import { ToolError } from "../../../lib/errors.ts";
import { namesIn, readTextIfThere, removeFile, writeWhole } from "../../../lib/storage/disk.ts";
import type { Evidence } from "../../capture.ts";

/**
 * A job's folder is all that workers and servers share. The workers' side is tries.py in the bridge.
 *
 *   scene.vpb, manifest.json, assets/, and the worker's scripts
 *   tries/IMAGE.TRY.claim    a worker has taken the image; then .done with its result, or .failed with a reason
 *   images/                  what VRED wrote
 *   rounds/N/                one submission: round.json, submitted, drained (all is claimed), stopped,
 *                            and for each task .log, .claims, .ended (empty, or a problem) and .exited
 */

export const MAX_TRIES = 3;

const CRASHED = "VRED crashed or was ended while it rendered the image.";
const HUNG = "VRED did not finish the image within VRED_IMAGE_TIMEOUT_MS.";

/** Paths are relative to the job's folder. */
export interface WorkerResult {
  files: Record<string, string>;
  evidence: Evidence;
  meshes?: string;
  seconds: number;
}

/** An image's latest try. */
export interface Try {
  image: number;
  number: number;
  state: "free" | "claimed" | "done" | "given_up";
}

export class Round {
  constructor(readonly folder: string) {}

  get job(): JobFolder {
    return new JobFolder(join(this.folder, "..", ".."));
  }

  /** Unique among all jobs, and free of any user's text. */
  get name(): string {
    return `vred-mcp-${basename(this.job.folder)}-${basename(this.folder)}`;
  }

  get tasks(): number {
    return JSON.parse(this.read("round.json") ?? "{}").tasks ?? 0;
  }

  /** A job that was submitted by hand shows by its first log. */
  get isSubmitted(): boolean {
    return this.has("submitted") || this.filesEnding(".log").length > 0;
  }

  get hasEnded(): boolean {
    return this.filesEnding(".exited").length >= this.tasks;
  }

  /** Some task that has taken an image has yet to exit. */
  get isRendering(): boolean {
    return this.filesEnding(".claims").some((name) => !this.has(name.replace("claims", "exited")));
  }

  /** Why tasks gave up. */
  get problems(): string[] {
    return this.filesEnding(".ended").flatMap((name) => this.read(name)?.trim() || []);
  }

  filesEnding(ending: string): string[] {
    return namesIn(this.folder).filter((name) => name.endsWith(ending));
  }

  file(name: string): string {
    return join(this.folder, name);
  }

  has(name: string): boolean {
    return existsSync(this.file(name));
  }

  read(name: string): string | undefined {
    return readTextIfThere(this.file(name));
  }

  write(name: string, text = ""): void {
    writeWhole(this.file(name), text);
  }
}

export class JobFolder {
  constructor(readonly folder: string) {}

  get scene(): string {
    return this.file("scene.vpb");
  }

  get lastRound(): Round | undefined {
    const number = this.roundCount();
    return number > 0 ? new Round(this.file("rounds", `${number}`)) : undefined;
  }

  file(...names: string[]): string {
    return join(this.folder, ...names);
  }

  create(): void {
    for (const name of ["tries", "images", "rounds"]) mkdirSync(this.file(name), { recursive: true });
  }

  newRound(tasks: number): Round {
    const round = new Round(this.file("rounds", `${this.roundCount() + 1}`));
    mkdirSync(round.folder);
    writeFileSync(round.file("round.json"), JSON.stringify({ tasks }));
    return round;
  }

  /** One listing answers for all images, which matters on a shared folder. */
  tries(images: Iterable<number>): Try[] {
    const names = new Set(namesIn(this.file("tries")));
    return [...images].map((image) => {
      let number = 1;
      while (names.has(`${image}.${number}.failed`)) number++;
      if (number > MAX_TRIES) return { image, number: MAX_TRIES, state: "given_up" };
      const has = (ending: string) => names.has(`${image}.${number}.${ending}`);
      return { image, number, state: has("done") ? "done" : has("claim") ? "claimed" : "free" };
    });
  }

  result(attempt: Try): WorkerResult {
    return JSON.parse(readTextIfThere(this.tryFile(attempt, "done")) ?? "");
  }

  /** A file that a result names. Others can write to a farm's folder, so it must lie inside the job's. */
  written(path: string): string {
    const file = namedInside(this.folder, path);
    if (!file) throw new ToolError("VRED_ERROR", "The worker named a file outside the job's folder.");
    return file;
  }

  /** Without a reason, its worker died. */
  fail(attempt: Try, reason = ""): void {
    writeWhole(this.tryFile(attempt, "failed"), reason);
    if (this.lastRound) removeFile(this.lastRound.file("drained"));
  }

  /** A worker's watchdog writes into the claim before it ends VRED. */
  whyFailed(attempt: Try): string {
    const [reason, claim] = ["failed", "claim"].map((ending) =>
      readTextIfThere(this.tryFile(attempt, ending)),
    );
    return reason || (claim ? HUNG : CRASHED);
  }

  forgetTries({ image, number }: Try): void {
    for (let each = 1; each <= number; each++) {
      for (const ending of ["failed", "done", "claim"])
        removeFile(this.tryFile({ image, number: each }, ending));
    }
  }

  private tryFile({ image, number }: Omit<Try, "state">, ending: string): string {
    return this.file("tries", `${image}.${number}.${ending}`);
  }

  private roundCount(): number {
    return namesIn(this.file("rounds")).filter((name) => /^\d+$/.test(name)).length;
  }
}
