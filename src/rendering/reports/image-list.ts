import { fold } from "../../lib/names.ts";
import { csvText } from "../../lib/tables/csv.ts";
import { asNameList } from "../../lib/tables/name-list.ts";
import type { ReviewImage } from "../review.ts";

/** A review's images as CSV, which is a shot list too. */
export function imageList(
  images: (ReviewImage & { notes: string[] })[],
  setNames: string[],
): Promise<string> {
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
  return csvText(fields, data, { quotes: true });
}
