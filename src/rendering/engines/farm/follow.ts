import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { requireLaunch } from "../../../changes/policy.ts";
import { digest } from "../../../changes/tokens.ts";
import type { Settings } from "../../../config/settings.ts";
import { asToolError, systemCode } from "../../../lib/errors.ts";
import { count, itemAt } from "../../../lib/lists.ts";
import { removeFile } from "../../../lib/storage/disk.ts";
import { passFile } from "../../passes.ts";
import type { Rendered, RenderJob } from "../engine.ts";
import { deliverImage, draftPath, removeDrafts } from "../image-files.ts";
import { ImageLog, type TakenImage } from "../image-log.ts";
import { JobFolder, MAX_TRIES, type Round, type Try } from "./job-folder.ts";
import type { FarmJob } from "./jobs.ts";
import { QUEUES, stopRound } from "./queues.ts";

/** Follows a job to its end: submits it, gathers its images, and submits again what was lost. */

const REPORT_MS = 1000;
const MIN_POLL_MS = 100;
const MAX_POLL_MS = 1000;
const QUIT_MS = 5000;
const FIRST_ASK_MS = 1000;

export interface Missing {
  file: string;
  reason: string;
}

export interface Gathered {
  rendered: Rendered[];
  missing: Missing[];
  warnings: string[];
}

class Follower {
  private readonly folder: JobFolder;
  private readonly log: ImageLog;
  private readonly taken = new Map<number, TakenImage>();
  /** By their index in the manifest. */
  private readonly awaited = new Set<number>();
  private readonly startedAt = Date.now();
  private reportedAt = 0;
  private askedAt = 0;
  private secondsEach?: number;

  constructor(
    private readonly settings: Settings,
    private readonly job: FarmJob,
    private readonly render: RenderJob,
  ) {
    this.folder = new JobFolder(job.folder);
    this.log = new ImageLog(render);
    this.secondsEach = render.secondsEach;
  }

  async follow(): Promise<Gathered> {
    const { folder, job } = this;
    await this.findTaken();
    let round = folder.lastRound;
    if (round?.has("stopped")) {
      // The job was cancelled or given up, and its user asks for it again.
      for (const attempt of folder.tries(this.awaited))
        if (attempt.state !== "done") folder.forgetTries(attempt);
      round = undefined;
    }
    for (;;) {
      // Asked first: once no task is left, the tries that are read next are final.
      const isActive = round?.isSubmitted && (await this.isActive(round));
      await this.gather();
      if (!isActive) for (const attempt of this.open()) if (attempt.state === "claimed") folder.fail(attempt);
      const left = this.open().length;
      // A round that took no image would fare no better a second time. All others use up tries.
      const isFruitless = !isActive && round?.isSubmitted && round.filesEnding(".claims").length === 0;
      if (left === 0 || isFruitless) break;
      if (isActive) await this.wait();
      else round = await this.submit(round, left);
    }
    // VREDs that quit by themselves hand their licences back at once.
    for (const until = Date.now() + QUIT_MS; round?.isRendering && Date.now() < until; )
      await sleep(MIN_POLL_MS / 4);
    await stopRound(job.queue, round);
    removeDrafts(this.render);
    return this.outcome(round);
  }

  private async findTaken(): Promise<void> {
    const { shots, states, places } = this.job;
    for (const [place, { file }] of shots.entries()) {
      const image = await this.log.find(file, states[place] ?? "");
      if (image) this.taken.set(place, image);
    }
    for (const [index, place] of places.entries()) if (!this.taken.has(place)) this.awaited.add(index);
  }

  private open(): Try[] {
    return this.folder.tries(this.awaited).filter(({ state }) => state !== "given_up");
  }

  private async submit(last: Round | undefined, images: number): Promise<Round> {
    const { queue, maxTasks } = this.job;
    // This server may allow less than the one that made the job.
    requireLaunch(this.settings);
    const isNeeded = !last || last.isSubmitted;
    // A flow that has been cancelled must not open a round, nor one that is cancelled just now submit it.
    await this.report();
    if (isNeeded) await stopRound(queue, last);
    const round = isNeeded ? this.folder.newRound(Math.min(maxTasks, images)) : last;
    await this.report();
    round.write("submitted", await QUEUES[queue].submit(round, this.settings));
    return round;
  }

  /** A farm's controller is asked less often as the job grows old. */
  private async isActive(round: Round): Promise<boolean> {
    if (round.hasEnded) return false;
    const queue = QUEUES[this.job.queue];
    const pause = Math.min(queue.askEveryMs, Math.max(FIRST_ASK_MS, (Date.now() - this.startedAt) / 20));
    if (Date.now() - this.askedAt < pause) return true;
    this.askedAt = Date.now();
    return queue.isActive(round);
  }

  private async wait(): Promise<void> {
    await this.report(REPORT_MS);
    await sleep(Math.min(MAX_POLL_MS, Math.max(MIN_POLL_MS, this.job.places.length)));
  }

  private async report(atMostEveryMs = 0): Promise<void> {
    if (Date.now() - this.reportedAt < atMostEveryMs) return;
    this.reportedAt = Date.now();
    const { shots, maxTasks, queue } = this.job;
    const left = this.secondsEach && Math.ceil(this.secondsEach * Math.ceil(this.awaited.size / maxTasks));
    await this.render.advance(this.taken.size, shots.length, `Rendering on ${queue}`, left);
  }

  private async gather(): Promise<void> {
    for (const attempt of this.folder.tries(this.awaited).filter(({ state }) => state === "done")) {
      const failure = await this.deliver(attempt);
      if (failure) this.folder.fail(attempt, failure);
      else this.awaited.delete(attempt.image);
      await this.report(REPORT_MS);
    }
  }

  /** Gives the reason if the worker's files will not do. */
  private async deliver(attempt: Try): Promise<string | undefined> {
    const { folder, render, job } = this;
    const place = job.places[attempt.image] ?? 0;
    const shot = itemAt(job.shots, place);
    const { files, evidence, meshes, seconds } = folder.result(attempt);
    const refuse = (reason: string) => {
      for (const pass of Object.keys(files)) removeFile(join(render.folder, passFile(shot.file, pass)));
      return reason;
    };
    const drafts: Record<string, string> = {};
    try {
      for (const [pass, file] of Object.entries(files)) {
        drafts[pass] = draftPath(render);
        await copyFile(folder.written(file), drafts[pass]);
      }
      const delivered = await deliverImage(render, shot, drafts);
      const { in_view, borderline } = evidence.subject;
      // The last try is kept, and judged like any other picture.
      if (delivered.inspection.blank && (in_view || borderline.length > 0) && attempt.number < MAX_TRIES)
        return refuse("VRED's image was one flat colour.");
      if (meshes) {
        evidence.meshes = join(render.workFolder, `meshes-${digest([job.folder, meshes])}.json`);
        await copyFile(folder.written(meshes), evidence.meshes);
      }
      evidence.fingerprint = job.fingerprint;
      const image = { ...delivered, evidence, state: job.states[place] ?? "" };
      await this.log.add(shot.file, image);
      this.taken.set(place, image);
      this.secondsEach = seconds;
      return undefined;
    } catch (thrown) {
      if (systemCode(thrown) === "ENOENT") return refuse("The worker's file is gone.");
      const { code, message } = asToolError(thrown);
      if (code !== "VRED_ERROR") throw thrown;
      return refuse(message);
    }
  }

  private outcome(round: Round | undefined): Gathered {
    const { folder, taken } = this;
    const { shots, places, warnings } = this.job;
    const problems = round?.problems ?? [];
    const noWorker = problems[0] ?? `No worker took it. The logs are in ${folder.file("rounds")}.`;
    const reasons = new Map(
      folder.tries(this.awaited).map((attempt) => {
        const reason =
          attempt.state === "given_up" && `${folder.whyFailed(attempt)} It was tried ${MAX_TRIES} times.`;
        return [places[attempt.image], reason || noWorker];
      }),
    );
    const gone = "Its file was changed or removed while the job ran.";
    return {
      rendered: shots.flatMap((shot, place) => {
        const image = taken.get(place);
        return image ? { ...image, shot, isStale: false } : [];
      }),
      missing: shots.flatMap(({ file }, place) =>
        taken.has(place) ? [] : { file, reason: reasons.get(place) ?? gone },
      ),
      warnings: [
        ...warnings,
        ...(problems.length > 0 ? [`${count(problems.length, "worker")} gave up. ${problems[0]}`] : []),
      ],
    };
  }
}

export function followJob(settings: Settings, job: FarmJob, render: RenderJob): Promise<Gathered> {
  return new Follower(settings, job, render).follow();
}
