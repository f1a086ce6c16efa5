import { readFileSync, rmSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { datedStem, hostPath } from "../config/folders.ts";
import type { Json } from "../lib/errors.ts";
import { extensionOf, forAgent } from "../lib/images/images.ts";
import { first, unlessEmpty } from "../lib/lists.ts";
import { writeWhole } from "../lib/storage/disk.ts";
import type { Context } from "../tool/tool.ts";
import { describeImages, describePutBack } from "./checked-facts.ts";
import { areVerified, remarksOn } from "./checks.ts";
import type { RenderJob } from "./engines/engine.ts";
import { renderHere } from "./engines/here.ts";
import { checkEnding, type NamedShot } from "./file-names.ts";
import type { ImageOptions } from "./quality.ts";
import { checkReview, passPaths } from "./review.ts";
import { saveTake, type Takes } from "./takes.ts";

/** A single image. It is rendered as a job in the flow's folder, and gets its place once it is whole. */

/** The name under which it is rendered. A `path` decides the format. */
export function stillName(path: string | undefined, format: ImageOptions["format"]): string {
  const name = path ? basename(path) : `image.${format ?? "png"}`;
  checkEnding(name, format);
  return name;
}

interface Still extends Pick<RenderJob, "advance" | "secondsEach"> {
  shot: NamedShot;
  /** The user's own, or else it is named for `label`. */
  path?: string;
  retake?: boolean;
  /** It gains this picture. */
  takes: Takes;
  label: string;
  flowFolder: string;
  warnings: string[];
}

export async function renderStill(context: Context, still: Still): Promise<Json> {
  const { settings } = context;
  const { shot, path, advance, secondsEach } = still;
  const folder = join(still.flowFolder, "still");
  const rendered = await renderHere(context, {
    shots: [shot],
    folder,
    workFolder: folder,
    advance,
    secondsEach,
  });
  const image = first(await checkReview(context.vred, folder, rendered));
  const shown = await forAgent(readFileSync(image.preview));
  const wanted = path ?? datedStem(settings, still.label) + extname(shot.file);
  const { saved, warnings } = saveTake(image, wanted, still.takes, still.retake);
  // A call that outlasts its wait shows the picture when its result is fetched.
  const file = join(still.flowFolder, `still${extensionOf(shown.bytes)}`);
  writeWhole(file, shown.bytes);
  context.attach({ ...shown, file });
  rmSync(folder, { recursive: true, force: true });
  return {
    verified: areVerified(image),
    warnings: unlessEmpty([...remarksOn(image), ...(path ? warnings : []), ...still.warnings]),
    skipped: unlessEmpty(shot.skipped),
    ...describeImages([image]),
    ...describePutBack([shot]),
    path: hostPath(settings, saved),
    passes: passPaths(settings, { ...image, path: saved }),
    blank: image.blank || undefined,
  };
}
