import { inFormatOf, inspect } from "../../lib/images/images.ts";
import { takeShot } from "../capture.ts";
import type { NamedShot } from "../file-names.ts";
import { shotLabel } from "../labels.ts";
import { readState } from "../scene-state.ts";
import type { Engine, Rendered } from "./engine.ts";
import { ImageLog, type TakenImage } from "./image-log.ts";

/** Renders in the open VRED, where the artist may edit between any two pictures. */
export const renderHere: Engine = async (session, job) => {
  const { shots } = job;
  const log = new ImageLog(job);
  const stateAtStart = await readState(session.vred, shots);

  async function imageOf(shot: NamedShot): Promise<TakenImage> {
    const finished = log.find(shot.file, stateAtStart(shot));
    if (finished && !(await inspect(finished.bytes)).blank) return finished;
    const { bytes, ...evidence } = await takeShot(session, shot, { fingerprint: true });
    const state = stateAtStart(shot, evidence.fingerprint);
    const image = { bytes: await inFormatOf(shot.file, bytes), evidence, state };
    log.add(shot.file, image);
    return image;
  }

  const taken: Promise<Omit<Rendered, "isStale"> & { state: string }>[] = [];
  for (const [index, shot] of shots.entries()) {
    await job.advance(index, shots.length, shotLabel(shot));
    const { bytes, evidence, state } = await imageOf(shot);
    // One picture is inspected while VRED draws the next.
    await taken.at(-1);
    taken.push(inspect(bytes).then((inspection) => ({ shot, inspection, evidence, state })));
    taken.at(-1)?.catch(() => {});
  }
  const stateAtEnd = await readState(session.vred, shots);
  const images = await Promise.all(taken);
  return images.map(({ state, ...image }) => ({ ...image, isStale: state !== stateAtEnd(image.shot) }));
};
