import { constants, copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { createFresh, datedStem, hostPath } from "../config/folders.ts";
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
import { IMAGE_PASS, passFile } from "./passes.ts";
import { renamedTo } from "./pictures.ts";
import type { ImageOptions } from "./quality.ts";
import { checkReview, passPaths, type ReviewImage } from "./review.ts";

/** A single image. It is rendered as a job in the flow's folder, and gets its place once it is whole. */

/** The name under which it is rendered. A `path` decides the format. */
export function stillName(path: string | undefined, format: ImageOptions["format"]): string {
  const name = path ? basename(path) : `image.${format ?? "png"}`;
  checkEnding(name, format);
  return name;
}

/** Never over an earlier file, and with one number for the image and its passes. */
function saveAs(image: ReviewImage, wanted: string): string {
  const passes = [IMAGE_PASS, ...image.passes];
  return createFresh(wanted, (fresh) => {
    // The copy that must fail goes first, so that a taken name leaves nothing behind.
    const taken = passes.filter((pass) => existsSync(passFile(fresh, pass)));
    for (const pass of [...taken, ...passes])
      copyFileSync(passFile(image.path, pass), passFile(fresh, pass), constants.COPYFILE_EXCL);
  });
}

interface Still extends Pick<RenderJob, "advance" | "secondsEach"> {
  shot: NamedShot;
  /** The user's own, or else it is named for `label`. */
  path?: string;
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
  const saved = saveAs(image, path ?? datedStem(settings, still.label) + extname(shot.file));
  // A call that outlasts its wait shows the picture when its result is fetched.
  const file = join(still.flowFolder, `still${extensionOf(shown.bytes)}`);
  writeWhole(file, shown.bytes);
  context.attach({ ...shown, file });
  rmSync(folder, { recursive: true, force: true });
  return {
    verified: areVerified(image),
    warnings: unlessEmpty([...remarksOn(image), ...renamedTo(saved, path), ...still.warnings]),
    skipped: unlessEmpty(shot.skipped),
    ...describeImages([image]),
    ...describePutBack([shot]),
    path: hostPath(settings, saved),
    passes: passPaths(settings, { ...image, path: saved }),
    blank: image.blank || undefined,
  };
}
