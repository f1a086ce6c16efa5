import { existsSync } from "node:fs";
import { basename } from "node:path";
import { digest } from "../../changes/tokens.ts";
import { newOutputFolder } from "../../config/folders.ts";
import { type Json, ToolError } from "../../lib/errors.ts";
import { count, groupBy, someOf, unlessEmpty } from "../../lib/lists.ts";
import { OUT_OF_VIEW } from "../../rendering/checks.ts";
import type { RenderJob } from "../../rendering/engines/engine.ts";
import { followJob, type Missing } from "../../rendering/engines/farm/follow.ts";
import { createJob, type FarmJob, openJob, removeLargeFiles } from "../../rendering/engines/farm/jobs.ts";
import { renderHere } from "../../rendering/engines/here.ts";
import { forecastQueued, type QueuePlan } from "../../rendering/engines/run-on.ts";
import type { NamedShot } from "../../rendering/file-names.ts";
import { today } from "../../rendering/name-template.ts";
import type { OutputPlan } from "../../rendering/output.ts";
import { checkReview, type ReviewImage } from "../../rendering/review.ts";
import { notReadAgainNote } from "../../rendering/scene-state.ts";
import type { CurrentView } from "../../rendering/shots.ts";
import { CURRENT_VIEW } from "../../scene/views.ts";
import type { MacroContext } from "../macro.ts";

/** A series of images in one folder that can be resumed: a review's, or the frames of a film. */

const MAX_WITHOUT_ASKING = 100;
const MISSING_SHOWN = 12;

/** What a run keeps, to be resumed. */
interface Work {
  /** The scene and the requests that the rest is for. */
  subject?: string;
  folder?: string;
  current?: CurrentView;
  /** For file names, which must not change at midnight. */
  date: string;
  /** The id of the job that renders it outside the open VRED. */
  job?: string;
}

export interface Series {
  folder: string;
  images: ReviewImage[];
  /** Those that workers did not deliver. */
  missing: Missing[];
  warnings: string[];
  /** For the reply. */
  about: Json;
}

/** Makes the reply. It may run in another server, with VRED closed, so all that it needs is in `kept`, as JSON. */
export type Conclude<Kept> = (series: Series, kept: Kept) => Promise<Json>;

export function reasonsToAsk(total: number, elsewhere?: QueuePlan): string[] {
  const who = elsewhere ? "the workers" : "VRED";
  const many = total > MAX_WITHOUT_ASKING ? [`${total} images keep ${who} busy for a long time.`] : [];
  return [...(elsewhere?.confirm ?? []), ...many];
}

export function forecastOf(output: OutputPlan, total: number, elsewhere?: QueuePlan): Json {
  return elsewhere ? forecastQueued(elsewhere, total, output.seconds) : output.forecast;
}

function aboutMissing(missing: Missing[]): string[] {
  return [...groupBy(missing, ({ reason }) => reason)].slice(0, MISSING_SHOWN).map(([reason, alike]) => {
    const files = alike.map(({ file }) => file);
    return `Not rendered: ${someOf(files, MISSING_SHOWN)}. ${reason}`;
  });
}

/** For a series that is of no use as it is. */
export function incomplete(missing: Missing[]): ToolError {
  const message = `${count(missing.length, "image")} could not be made. ${aboutMissing(missing).join(" ")}`;
  return new ToolError("VRED_ERROR", message, { missing });
}

function renderJob(
  { job }: MacroContext,
  shots: NamedShot[],
  folder: string,
  secondsEach?: number,
): RenderJob {
  return { shots, folder, workFolder: job.folder, advance: job.advance, secondsEach };
}

/** The artist mends such a view by moving the camera, so a repeated call must take the new one. */
function forgetBadView({ job }: MacroContext, images: ReviewImage[]): void {
  if (images.some(({ viewpoint, faults }) => viewpoint === CURRENT_VIEW && faults.includes(OUT_OF_VIEW)))
    job.work.current = undefined;
}

async function finishJob<Kept>(
  context: MacroContext,
  farmJob: FarmJob<Kept>,
  render: RenderJob,
  conclude: Conclude<Kept>,
): Promise<Json> {
  const { job, vred, settings } = context;
  const { folder, shots } = render;
  /** A repeated call then copies the scene as it is by then, and keeps the images that are still right. */
  async function forgetJob(done: number): Promise<void> {
    job.work.job = undefined;
    job.detached = undefined;
    await job.advance(done, shots.length);
  }

  job.work.job = basename(farmJob.folder);
  job.work.notice = farmJob.warnings.join(" ") || undefined;
  job.detached = true;
  const { rendered, missing, warnings } = await followJob(settings, farmJob, render);
  if (rendered.length === 0) {
    await forgetJob(0);
    await removeLargeFiles(farmJob);
    const { code, message, details } = incomplete(missing);
    throw new ToolError(code, [message, ...farmJob.warnings].join(" "), details);
  }
  const images = await checkReview(vred, folder, rendered);
  forgetBadView(context, images);
  const retry = missing.length > 0 ? ["Repeat the call with its flow_id to try only those again."] : [];
  const about = {
    run_on: farmJob.queue,
    scene_as_of: farmJob.copiedAt,
    job_folder: farmJob.folder,
    missing: unlessEmpty(missing),
  };
  const series = {
    folder,
    images,
    missing,
    about,
    warnings: [...aboutMissing(missing), ...retry, ...warnings],
  };
  const reply = await conclude(series, farmJob.kept);
  if (missing.length > 0) return reply;
  if (!reply.verified) await forgetJob(shots.length);
  await removeLargeFiles(farmJob);
  return reply;
}

/** Finishes the job that this run has sent away, if there is one. The open scene has no part in that. */
export async function resumeSeries<Kept>(
  context: MacroContext,
  conclude: Conclude<Kept>,
): Promise<Json | undefined> {
  const { job: id, folder }: Partial<Work> = context.job.work;
  const farmJob = id && !context.dryRun ? openJob<Kept>(context.job.folder, id) : undefined;
  if (!farmJob || !folder) return undefined;
  return finishJob(context, farmJob, renderJob(context, farmJob.shots, folder), conclude);
}

/** A resumed run goes on in its folder, unless the scene or the requests are others by now. */
export async function openSeries(
  context: MacroContext,
  label: string,
  requests: unknown,
  elsewhere?: QueuePlan,
) {
  const { job, vred, settings } = context;
  const subject = () => digest([vred.scene.epoch, requests]);
  const stored: Partial<Work> = job.work;
  const hasFolder = stored.folder !== undefined && existsSync(stored.folder);
  // Which scene is open comes with any answer.
  if (hasFolder) await vred.rows({ from: "scene" });
  const earlier: Work = { date: today(), ...(hasFolder && stored.subject === subject() && stored) };

  async function render<Kept>(
    plan: { shots: NamedShot[]; current: CurrentView; secondsEach?: number; kept: Kept },
    conclude: Conclude<Kept>,
  ): Promise<Json> {
    const { shots, current, secondsEach, kept } = plan;
    const folder = earlier.folder ?? newOutputFolder(settings, label);
    job.work = { subject: subject(), folder, current, date: earlier.date };
    const work = renderJob(context, shots, folder, secondsEach);
    if (elsewhere) {
      const { queue, maxTasks } = elsewhere;
      return finishJob(context, await createJob(context, work, { queue, maxTasks, kept }), work, conclude);
    }
    const images = await checkReview(vred, folder, await renderHere(context, work));
    forgetBadView(context, images);
    const unread = images.filter(({ evidence }) => evidence.is_fingerprint_reused).length;
    const about = { not_checked: unread > 0 && images.length > 1 ? notReadAgainNote(unread) : undefined };
    return conclude({ folder, images, missing: [], warnings: [], about }, kept);
  }
  return { current: job.isNewCall ? undefined : earlier.current, date: earlier.date, render };
}
