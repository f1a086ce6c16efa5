import { existsSync } from "node:fs";
import { digest } from "../../changes/tokens.ts";
import { newOutputFolder } from "../../config/folders.ts";
import { OUT_OF_VIEW } from "../../rendering/checks.ts";
import { renderHere } from "../../rendering/engines/here.ts";
import type { NamedShot } from "../../rendering/file-names.ts";
import { today } from "../../rendering/name-template.ts";
import { checkReview, type ReviewImage } from "../../rendering/review.ts";
import type { CurrentView } from "../../rendering/shots.ts";
import { CURRENT_VIEW } from "../../scene/views.ts";
import type { MacroContext } from "../macro.ts";

/** A series of images in one folder that can be resumed: a review's, or the frames of a film. */

const MAX_WITHOUT_ASKING = 100;

/** What a run keeps, to be resumed. */
interface Work {
  /** The scene and the requests that the rest is for. */
  subject?: string;
  folder?: string;
  current?: CurrentView;
  /** For file names, which must not change at midnight. */
  date: string;
}

export function reasonsToAsk(total: number): string[] {
  return total > MAX_WITHOUT_ASKING ? [`${total} images keep VRED busy for a long time.`] : [];
}

/** A resumed run goes on in its folder, unless the scene or the requests are others by now. */
export async function openSeries(context: MacroContext, label: string, requests: unknown) {
  const { job, vred, settings } = context;
  const subject = () => digest([vred.scene.epoch, requests]);
  const stored: Partial<Work> = job.work;
  const hasFolder = stored.folder !== undefined && existsSync(stored.folder);
  // Which scene is open comes with any answer.
  if (hasFolder) await vred.rows({ from: "scene" });
  const earlier: Work = { date: today(), ...(hasFolder && stored.subject === subject() && stored) };

  async function render(
    shots: NamedShot[],
    current: CurrentView,
    secondsEach?: number,
  ): Promise<{ folder: string; images: ReviewImage[] }> {
    const folder = earlier.folder ?? newOutputFolder(settings, label);
    job.work = { subject: subject(), folder, current, date: earlier.date };
    const rendered = await renderHere(context, {
      shots,
      folder,
      workFolder: job.folder,
      advance: job.advance,
      secondsEach,
    });
    const images = await checkReview(vred, folder, rendered);
    // The artist mends such a view by moving the camera, so a repeated call must take the new one.
    if (images.some(({ viewpoint, faults }) => viewpoint === CURRENT_VIEW && faults.includes(OUT_OF_VIEW)))
      job.work.current = undefined;
    return { folder, images };
  }
  return { current: job.isNewCall ? undefined : earlier.current, date: earlier.date, render };
}
