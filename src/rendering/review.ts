import { join } from "node:path";
import { count, groupBy, someOf } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { type Checked, pictureChecker, remarksOn } from "./checks.ts";
import type { Rendered } from "./engines/engine.ts";
import type { NamedShot } from "./file-names.ts";
import { shotLabel } from "./labels.ts";
import { EDITED_MEANWHILE } from "./scene-state.ts";

/** Judges a review's images, each alone and against each other, whichever engine made them. */

const REMARKS_SHOWN = 8;
const FILES_SHOWN = 12;

export type ReviewImage = NamedShot & Checked & Pick<Rendered, "evidence"> & { path: string };

export async function checkReview(vred: Vred, folder: string, rendered: Rendered[]): Promise<ReviewImage[]> {
  const check = pictureChecker(vred);
  const firstWith = new Map(rendered.toReversed().map(({ inspection, shot }) => [inspection.digest, shot]));
  const images: ReviewImage[] = [];
  for (const { shot, inspection, evidence, isStale } of rendered) {
    const checked = await check(inspection, evidence, shot);
    const twin = firstWith.get(inspection.digest) ?? shot;
    if (twin !== shot && !inspection.blank) checked.warnings.unshift(`Identical to ${shotLabel(twin)}.`);
    if (isStale) checked.faults.push(EDITED_MEANWHILE);
    images.push({ ...shot, ...checked, evidence, path: join(folder, shot.file) });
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
