import { basename } from "node:path";
import type { Session } from "../changes/session.ts";
import { invalid, type Json } from "../lib/errors.ts";
import { formatOf, MAX_WEBP_SIDE } from "../lib/images/images.ts";
import { count } from "../lib/lists.ts";
import { fileKey, MAX_NAME_BYTES } from "../lib/portable-names.ts";
import type { RenderOrder } from "../vred/topics/pictures.ts";
import type { RunOn } from "./engines/run-on.ts";
import type { NamedShot } from "./file-names.ts";
import { passFile, passName, resolvePasses } from "./passes.ts";
import { type ImageOptions, resolveQuality } from "./quality.ts";

/** Settles how each shot is rendered and written, and refuses what cannot be done, before the first image. */

/** Beyond it, a snapshot may pass what the graphics card holds, and VRED's file renderer draws in tiles. */
const MAX_SNAPSHOT_SIDE = 8192;

export interface OutputPlan {
  /** Adds the settings to the shots that were planned, once their setup is finished. */
  apply(shots: NamedShot[]): NamedShot[];
  /** For each image, where that is known. */
  seconds?: number;
  /** For any reply: how it is rendered. */
  about: Json;
  /** For a preview: how long VRED will be blocked. */
  forecast: Json;
}

function checkFormat(file: string, { alpha, dpi, width, height }: Partial<ImageOptions>): void {
  const format = formatOf(file);
  if (alpha && format === "jpeg")
    throw invalid(`'${file}' cannot have alpha: JPEG has none. Use png, tif or exr.`);
  if (dpi && (format === "exr" || format === "webp"))
    throw invalid(`'${file}' cannot hold a dpi value. Use png, jpg or tif, or leave dpi out.`);
  if (format === "webp" && Math.max(width ?? 0, height ?? 0) > MAX_WEBP_SIDE)
    throw invalid(`'${file}' is too large: WebP holds up to ${MAX_WEBP_SIDE} pixels a side.`);
}

function checkPassFiles(shots: NamedShot[], passes: string[]): void {
  const taken = new Set(shots.map(({ file }) => fileKey(file)));
  for (const shot of shots) {
    for (const pass of passes) {
      const file = passFile(shot.file, pass);
      const what = `The ${passName(pass)} pass of '${shot.file}' would be '${file}'`;
      if (taken.has(fileKey(file))) throw invalid(`${what}, which another file is called.`);
      if (Buffer.byteLength(basename(file)) > MAX_NAME_BYTES) throw invalid(`${what}, which is too long.`);
      taken.add(fileKey(file));
    }
  }
}

function inWords(seconds: number): string {
  if (seconds < 90) return count(Math.max(1, Math.round(seconds)), "second");
  return seconds < 5400 ? count(Math.round(seconds / 60), "minute") : `${(seconds / 3600).toFixed(1)} hours`;
}

function forecastOf(images: number, seconds: number | undefined, isRendered: boolean): Json {
  if (seconds === undefined) {
    const unknown =
      "VRED is blocked while it renders. For how long is not known until it has rendered one image of this scene at this quality.";
    return { blocks_vred: isRendered ? unknown : undefined };
  }
  return {
    estimated_seconds: Math.ceil(images * seconds),
    blocks_vred: `VRED will be blocked for about ${inWords(images * seconds)}.`,
  };
}

export async function planOutput(
  { vred, settings, dryRun }: Session,
  shots: NamedShot[],
  options: Partial<ImageOptions> & Pick<ImageOptions, "width" | "height"> & { run_on?: RunOn },
): Promise<OutputPlan> {
  const { width, height, dpi } = options;
  const { name, values } = resolveQuality(settings, options);
  const passes = resolvePasses(options.passes ?? []);
  for (const { file } of shots) checkFormat(file, options);
  checkPassFiles(shots, passes);

  const common: RenderOrder = {
    ...values,
    ...(options.alpha && { alpha: true }),
    ...(passes.length > 0 && { passes }),
  };
  const needsRenderer = Object.keys(common).length > 0 || Math.max(width, height) > MAX_SNAPSHOT_SIDE;
  const orderFor = ({ file }: NamedShot) =>
    formatOf(file) === "exr" ? { ...common, exr: true } : needsRenderer ? common : undefined;
  const render = shots.map(orderFor).find(Boolean);
  // What a farm's machines can do, and how fast, only they can tell.
  const isOnFarm = options.run_on === "slurm" || options.run_on === "deadline";
  const check =
    (render || dryRun) && !isOnFarm ? await vred.call("picture_check", { width, height, render }) : undefined;
  const seconds = check?.seconds ?? undefined;
  return {
    apply: (finished) =>
      finished.map((shot) => ({ ...shot, job: { ...shot.job, dpi, render: orderFor(shot) } })),
    seconds,
    about: render
      ? { quality: name, render: { ...values, renderer: check?.renderer ?? values.renderer } }
      : {},
    forecast: forecastOf(shots.length, seconds, render !== undefined),
  };
}
