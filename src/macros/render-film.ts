import { constants, copyFileSync, rmSync } from "node:fs";
import { extname, join } from "node:path";
import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { authorize } from "../changes/policy.ts";
import { round } from "../changes/values.ts";
import { createFresh, hostPath, outputPath } from "../config/folders.ts";
import { invalid, type Json } from "../lib/errors.ts";
import { forAgent } from "../lib/images/images.ts";
import { first, unique, unlessEmpty } from "../lib/lists.ts";
import { describePutBack } from "../rendering/checked-facts.ts";
import { areVerified, remarksOn } from "../rendering/checks.ts";
import { planRunOn, runOn } from "../rendering/engines/run-on.ts";
import type { NamedShot } from "../rendering/file-names.ts";
import { type Film, frameName } from "../rendering/film/encoder.ts";
import { planMotion } from "../rendering/film/motion.ts";
import { mp4 } from "../rendering/film/mp4.ts";
import { webp } from "../rendering/film/webp.ts";
import { describeSetup, describeSubject } from "../rendering/labels.ts";
import { planOutput } from "../rendering/output.ts";
import { renamedTo } from "../rendering/pictures.ts";
import { contactSheet } from "../rendering/reports/contact-sheet.ts";
import { MAX_IMAGES } from "../rendering/requests.ts";
import { type ReviewImage, summarize } from "../rendering/review.ts";
import { partList, planShots, type Shot, shotOptions } from "../rendering/shots.ts";
import { name, variantSetName, viewName } from "../tool/inputs.ts";
import { type MacroContext, macro } from "./macro.ts";
import {
  type Conclude,
  forecastOf,
  incomplete,
  openSeries,
  reasonsToAsk,
  resumeSeries,
  type Series,
} from "./support/series.ts";

const ENCODERS = { mp4, webp };
const FRAMES = "frames";
const FRAMES_SHOWN = 6;

const { format: _format, passes: _passes, dpi: _dpi, ...pictureOptions } = shotOptions;

function formatOf(asked?: keyof typeof ENCODERS, path?: string): keyof typeof ENCODERS {
  const ending = path && (extname(path).toLowerCase() === ".mp4" ? "mp4" : "webp");
  if (asked && ending && asked !== ending) throw invalid(`format is ${asked}, but path ends in .${ending}.`);
  return asked || ending || "webp";
}

/** A copy that is never written over an earlier file. */
function deliver(file: string, path: string): string {
  const copy = createFresh(path, (fresh) => copyFileSync(file, fresh, constants.COPYFILE_EXCL));
  rmSync(file);
  return copy;
}

/** A few frames side by side, since a client shows the agent no films. */
function strip(images: ReviewImage[], aspect: number): Promise<Buffer> {
  const step = Math.ceil(images.length / FRAMES_SHOWN);
  const tiles = images.flatMap(({ preview }, index) =>
    index % step === 0 ? { image: preview, title: `Frame ${index + 1}`, caption: "" } : [],
  );
  return contactSheet(tiles, FRAMES_SHOWN / 2, aspect);
}

/** What planning found, for the film and the reply. */
interface Kept {
  path?: string;
  format: keyof typeof ENCODERS;
  warnings: string[];
  about: Json;
}

async function encode(context: MacroContext, film: Film, series: Series, kept: Kept): Promise<Json> {
  const { settings, job } = context;
  const { width, height } = film;
  const { folder, images, missing } = series;
  const { path, format } = kept;
  if (missing.length > 0) throw incomplete(missing);
  const [encoder, total] = [ENCODERS[format], images.length];
  await job.advance(total, total, "Encoding the film");
  const file = join(folder, `film.${format}`);
  await encoder.write(film, { folder: join(folder, FRAMES), total }, file);
  const found = await encoder.measure(file);
  const faults = [
    (found.frames !== total || found.width !== width || found.height !== height) &&
      `The film has ${found.frames} frames of ${found.width} × ${found.height}, not ${total} of ${width} × ${height}.`,
    unique(images.map(({ digest }) => digest)).length === 1 && "Nothing moves: all frames are the same.",
  ].filter((fault) => fault !== false);
  const verified = areVerified(...images, { faults });
  const saved = path ? deliver(file, path) : file;
  context.attach(await forAgent(await strip(images, width / height)));
  // Frames may well be equal, and parts out of sight in some, so a warning counts if it is about all.
  const ofAll = first(images).warnings.filter((each) =>
    images.every(({ warnings }) => warnings.includes(each)),
  );
  const ofFrames = summarize(images.map((image) => ({ ...image, warnings: ofAll })));
  return {
    verified,
    warnings: unlessEmpty([
      ...faults,
      ...series.warnings,
      ...ofFrames,
      ...kept.warnings,
      ...renamedTo(saved, path),
    ]),
    path: hostPath(settings, saved),
    ...found,
    ...describePutBack(images),
    ...series.about,
    ...kept.about,
    frames_folder: hostPath(settings, join(folder, FRAMES)),
  };
}

export const renderFilm = macro({
  name: "render_film",
  description:
    "Renders a turntable, or an animation clip, to a WebP or MP4 film, and leaves the scene as it was. Use it for any moving picture; MP4 needs FFmpeg.",
  phrases: [
    "turntable video of the car",
    "360 spin as a movie",
    "render the door animation to an mp4",
    "make a film of the model rotating",
    "export the clip as a video",
    "looping animated orbit around the model",
  ],
  wording: ["turntable film", "turntable video", "turntable movie"],
  effect: "write_file",
  resumable: true,
  input: {
    clip: name.optional().describe("One that get_animations lists. Default: a turntable"),
    viewpoint: viewName.default("three_quarter").describe("Where a turntable starts, or a clip is seen from"),
    variant_sets: z.array(variantSetName).max(100).default([]).describe("Applied in order; later ones win"),
    isolate: partList.optional().describe("Parts to show alone"),
    seconds: z
      .number()
      .positive()
      .max(3600)
      .optional()
      .describe("Default: 4 a turn, or the clip's own length"),
    frames: z.int().min(2).max(MAX_IMAGES).optional().describe("In place of seconds"),
    fps: z.number().min(1).max(60).default(24),
    scene_fps: z.number().min(1).max(1000).optional().describe("Of the scene's timeline. Default: 24"),
    format: z.enum(["mp4", "webp"]).optional().describe("Default: as path ends, else webp"),
    ...pictureOptions,
    path: name.optional().describe("A file in the output folder; a taken name gets a number"),
    run_on: runOn,
  },
  async run(args, context) {
    const finish: Conclude<Kept> = (series, kept) => encode(context, args, series, kept);
    const resumed = await resumeSeries(context, finish);
    if (resumed) return resumed;

    const { vred, settings } = context;
    const elsewhere = await planRunOn(context, args.run_on);
    const { width, height, fps, viewpoint, variant_sets, isolate, frame, setup } = args;
    const path = args.path && outputPath(settings, args.path, [".mp4", ".webp"]);
    const format = formatOf(args.format, path);
    await ENCODERS[format].check(args);
    const motion = await planMotion(vred, args);
    const { total } = motion;
    const request = { viewpoint, variant_sets, isolate, frame, setup };
    const series = await openSeries(context, "film", request, elsewhere);
    const plan = await planShots(context, [request], {
      ...args,
      current: series.current,
      orbits: !args.clip,
    });
    const framesOf = (shot: Shot) =>
      Array.from({ length: total }, (_, index): NamedShot => {
        const file = `${FRAMES}/${frameName(index)}`;
        return { ...shot, file, job: { ...shot.job, ...motion.at(shot, index) } };
      });

    const shot = first(plan.shots);
    const output = await planOutput(context, framesOf(shot), { ...args, format: "png" });
    const intent = {
      summary: `Render ${motion.title} of ${total} frames at ${width} × ${height}`,
      confirm: [...plan.confirm, ...motion.confirm, ...reasonsToAsk(total, elsewhere)],
      objects: plan.objects,
    };
    const warnings = [...(elsewhere?.confirm ?? []), ...motion.warnings, ...plan.warnings];
    const about = {
      skipped: unlessEmpty(shot.skipped),
      format,
      fps,
      seconds: round(total / fps),
      ...output.about,
      forward: plan.forward,
    };
    if (context.dryRun) {
      const remarks = unlessEmpty(remarksOn(shot, { warnings }));
      return {
        warnings: remarks,
        ...forecast(context, intent),
        summary: intent.summary,
        frames: total,
        ...forecastOf(output, total, elsewhere),
        ...about,
      };
    }
    await authorize(context, intent);

    const finished = first(await plan.finish());
    const frames = output.apply(framesOf(finished));
    const subject = {
      variant_sets: unlessEmpty(finished.variant_sets),
      ...describeSubject(finished),
      ...describeSetup(finished),
    };
    const kept = { path, format, warnings, about: { ...about, ...subject } };
    return series.render({ shots: frames, current: plan.current, secondsEach: output.seconds, kept }, finish);
  },
});
