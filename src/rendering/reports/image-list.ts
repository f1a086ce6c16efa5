import { fold } from "../../lib/names.ts";
import { asNameList, FORMULA } from "../../lib/tables/name-list.ts";
import type { ReviewImage } from "../review.ts";

/**
 * A review's images as CSV, which is a shot list too. It starts with the mark that makes Excel read UTF-8.
 * A name that looks like a formula gets a leading apostrophe.
 */
export async function imageList(
  images: (ReviewImage & { notes: string[] })[],
  setNames: string[],
): Promise<string> {
  const { default: papa } = await import("papaparse");
  const known = new Set(setNames.map(fold));
  const data = images.map(({ file, viewpoint, variant_sets, isolate = [], notes }) => [
    file,
    viewpoint,
    asNameList(variant_sets, (name) => known.has(fold(name))),
    asNameList(isolate, () => false),
    notes.join(" "),
  ]);
  const fields = ["File", "View", "Variant sets", "Isolate", "Notes"];
  return `\ufeff${papa.unparse({ fields, data }, { quotes: true, escapeFormulae: FORMULA })}\r\n`;
}
