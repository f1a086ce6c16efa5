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
  const parts = (references: string[] = []) => asNameList(references, () => false);
  const isSetUp = images.some((image) => image.frame ?? image.environment ?? image.setup);
  const data = images.map(
    ({ file, viewpoint, variant_sets, isolate, frame, environment = "", setup, notes }) => [
      file,
      viewpoint,
      asNameList(variant_sets, (name) => known.has(fold(name))),
      parts(isolate),
      ...(isSetUp ? [parts(frame), environment, setup ? JSON.stringify(setup) : ""] : []),
      notes.join(" "),
    ],
  );
  const more = isSetUp ? ["Frame on", "Environment", "Setup steps"] : [];
  const fields = ["File", "View", "Variant sets", "Isolate", ...more, "Notes"];
  return `\ufeff${papa.unparse({ fields, data }, { quotes: true, escapeFormulae: FORMULA })}\r\n`;
}
