import { digest } from "../../changes/tokens.ts";
import type { NamedShot } from "../file-names.ts";
import { shotLabel } from "../labels.ts";
import { PictureJob } from "../picture-job.ts";
import { readState } from "../scene-state.ts";
import type { Engine } from "./engine.ts";
import { deliverImage, draftPath, removeDrafts } from "./image-files.ts";
import { ImageLog, type TakenImage } from "./image-log.ts";

/** Renders in the open VRED, where the artist may edit between any two pictures. */
export const renderHere: Engine = async (session, job) => {
  const { vred } = session;
  const { shots } = job;
  const log = new ImageLog(job);
  const stateAtStart = await readState(vred, shots);
  const images: (TakenImage & { shot: NamedShot })[] = [];
  let secondsEach = job.secondsEach;
  // One image is converted and inspected while VRED draws the next.
  let delivering = Promise.resolve();

  async function take(shot: NamedShot, index: number): Promise<void> {
    const started = Date.now();
    const elapsed = () => (Date.now() - started) / 1000;
    const advance = () => {
      const each = vred.rendering?.expected_seconds ?? secondsEach;
      const spent = vred.rendering?.seconds ?? elapsed();
      const left = each && Math.ceil(Math.max(0, each - spent) + each * (shots.length - index - 1));
      return job.advance(index, shots.length, shotLabel(shot), left);
    };
    await advance();
    const finished = await log.find(shot.file, stateAtStart(shot));
    if (finished) {
      images[index] = { ...finished, shot };
      return;
    }

    // A resumed run comes to the same id, and so to the picture that VRED rendered meanwhile.
    const picture = new PictureJob(
      session,
      digest([vred.scene.epoch, job.folder, shot.file, stateAtStart(shot)]),
    );
    const { files, folder: _, ...evidence } = await picture.run(shot, { fingerprint: true }, advance);
    const drafts: Record<string, string> = {};
    for (const file of files) {
      const draft = draftPath(job);
      await picture.download(file, draft);
      drafts[file.name] = draft;
    }
    await delivering;
    secondsEach = elapsed();
    delivering = (async () => {
      try {
        const state = stateAtStart(shot, evidence);
        const image = { ...(await deliverImage(job, shot, drafts)), evidence, state };
        await log.add(shot.file, image);
        images[index] = { ...image, shot };
      } finally {
        await picture.end();
      }
    })();
    delivering.catch(() => {});
  }

  try {
    for (const [index, shot] of shots.entries()) await take(shot, index);
    await delivering;
  } finally {
    await delivering.catch(() => {});
  }
  removeDrafts(job);
  // A single picture has no others to differ from.
  const stateAtEnd = shots.length > 1 ? await readState(vred, shots) : undefined;
  return images.map(({ state, ...image }) => ({
    ...image,
    isStale: stateAtEnd !== undefined && state !== stateAtEnd(image.shot),
  }));
};
