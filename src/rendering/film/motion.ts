import { invalid, ToolError } from "../../lib/errors.ts";
import { centerOf } from "../../lib/geometry/boxes.ts";
import { first } from "../../lib/lists.ts";
import { pick } from "../../lib/names.ts";
import { orbited } from "../../scene/framing.ts";
import type { Vred } from "../../vred/client.ts";
import { MAX_IMAGES } from "../requests.ts";
import type { Shot } from "../shots.ts";

/** What changes from one frame of a film to the next. */

const TURNTABLE_SECONDS = 4;
const USUAL_SCENE_FPS = 24;

export interface Timing {
  clip?: string;
  frames?: number;
  seconds?: number;
  fps: number;
  scene_fps?: number;
}

export interface Motion {
  /** Such as "a turntable". */
  title: string;
  total: number;
  confirm: string[];
  warnings: string[];
  /** What a frame adds to the job of the film's one shot. */
  at(shot: Shot, index: number): Partial<Shot["job"]>;
}

function frameCount({ frames, seconds, fps }: Timing, usual: number): number {
  if (frames && seconds) throw invalid("Give frames or seconds, not both.");
  const total = frames ?? (seconds ? Math.round(seconds * fps) : usual);
  if (total < 2) throw invalid("That is less than two frames. Give more seconds, or a higher fps.");
  if (total > MAX_IMAGES)
    throw new ToolError("LIMIT_EXCEEDED", `That is ${total} frames, and a film has at most ${MAX_IMAGES}.`);
  return total;
}

/** The last frame is one step short of the first, so that the film loops. */
function turntable(timing: Timing): Motion {
  if (timing.scene_fps) throw invalid("scene_fps is for a clip, and this film is a turntable.");
  const total = frameCount(timing, Math.round(TURNTABLE_SECONDS * timing.fps));
  return {
    title: "a turntable",
    total,
    confirm: [],
    warnings: [],
    at: ({ job, camera, box }, index) => ({
      view: { ...job.view, pose: orbited(camera, centerOf(box), (360 * index) / total) },
    }),
  };
}

/** The whole clip is spread over the film's frames, so a longer film is slow motion. */
async function wholeClip(vred: Vred, reference: string, timing: Timing): Promise<Motion> {
  const { clips } = first(await vred.rows({ from: "scene", fields: ["clips"] }));
  const { name, seconds } = pick(
    clips.map((clip, id) => ({ ...clip, id })),
    reference,
    "animation clip",
  );
  if (clips.filter((clip) => clip.name === name).length > 1)
    throw invalid(`Several clips are called '${name}', and VRED plays clips by name. Rename one in VRED.`);
  const [start, end] = seconds ?? [0, timing.seconds ?? 0];
  if (end <= start)
    throw invalid(`VRED gives no length for the clip '${name}'. Is it empty? If not, give seconds.`);
  const total = frameCount(timing, Math.round((end - start) * timing.fps) + 1);
  const { scene_fps = USUAL_SCENE_FPS } = timing;
  const guess = `VRED does not tell a scene's frame rate, so ${USUAL_SCENE_FPS} is assumed. If its timeline has another, give scene_fps.`;
  return {
    title: `the clip ${name}`,
    total,
    confirm: [
      `It plays the clip '${name}'. Poses, visibility, switches, lights, cameras and colours are put back; other animated values are left to VRED's own reset.`,
    ],
    warnings: timing.scene_fps ? [] : [guess],
    at: (_, index) => ({
      animation: { clip: name, frame: scene_fps * (start + ((end - start) * index) / (total - 1)) },
    }),
  };
}

export async function planMotion(vred: Vred, timing: Timing): Promise<Motion> {
  return timing.clip === undefined ? turntable(timing) : wholeClip(vred, timing.clip, timing);
}
