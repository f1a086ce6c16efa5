import { join } from "node:path";
import { hostPath } from "../config/folders.ts";
import type { Settings } from "../config/settings.ts";
import { count, groupBy, someOf } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { type Checked, checkFiles, pictureChecker, remarksOn } from "./checks.ts";
import type { Rendered } from "./engines/engine.ts";
import type { NamedShot } from "./file-names.ts";
import { shotLabel } from "./labels.ts";
import { passFile, passName } from "./passes.ts";
import { EDITED_MEANWHILE } from "./scene-state.ts";

/** Judges a review's images, each alone and against each other, whichever engine made them. */

const REMARKS_SHOWN = 8;
const FILES_SHOWN = 12;

export type ReviewImage = NamedShot &
  Checked &
  Pick<Rendered, "evidence"> & {
    path: string;
    /** What to read pixels from: the image itself or, if that is large or an EXR, a copy of up to 2,048 a side. */
    preview: string;
    /** Those that were written, by VRED's names. */
    passes: string[];
  };

/** For a reply: the file of each pass. */
export function passPaths(
  settings: Settings,
  { path, passes }: ReviewImage,
): Record<string, string> | undefined {
  const entries = passes.map((pass) => [passName(pass), hostPath(settings, passFile(path, pass))]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export async function checkReview(vred: Vred, folder: string, rendered: Rendered[]): Promise<ReviewImage[]> {
  const check = pictureChecker(vred);
  const firstWith = new Map(rendered.toReversed().map(({ inspection, shot }) => [inspection.digest, shot]));
  const images: ReviewImage[] = [];
  for (const each of rendered) {
    const { shot, inspection, evidence, passes, isStale } = each;
    const [checked, files] = [await check(inspection, evidence, shot), checkFiles(each)];
    checked.faults.push(...files.faults);
    checked.warnings.push(...files.warnings);
    const twin = firstWith.get(inspection.digest) ?? shot;
    if (twin !== shot && !inspection.blank) checked.warnings.unshift(`Identical to ${shotLabel(twin)}.`);
    if (isStale) checked.faults.push(EDITED_MEANWHILE);
    const path = join(folder, shot.file);
    images.push({
      ...shot,
      ...checked,
      evidence,
      path,
      preview: inspection.preview ?? path,
      passes: Object.keys(passes),
    });
  }
  return images;
}

/** Each remark once, with the images that it is about: the first lines of a reply. */
export function summarize(images: NamedShot[]): string[] {
  const pairs = images.flatMap((image) => remarksOn(image).map((remark) => ({ remark, file: image.file })));
  const byRemark = groupBy(pairs, ({ remark }) => remark);
  const remarks = remarksOn(...images);
  const lines = remarks.slice(0, REMARKS_SHOWN).map((remark) => {
    const files = byRemark.get(remark)?.map(({ file }) => file) ?? [];
    const isAll = files.length === images.length && files.length > 1;
    return `${isAll ? "Every image" : someOf(files, FILES_SHOWN)}: ${remark}`;
  });
  const rest = remarks.length - lines.length;
  return rest > 0 ? [...lines, `The review's images.csv has ${count(rest, "more remark")}.`] : lines;
}
