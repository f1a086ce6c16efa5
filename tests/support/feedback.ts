import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Writes a reviewer's file for a review page, by default with one pin in the middle of its first image. */
export function saveFeedback(page: string, reviewer: string, content: object = {}, folder = dirname(page)) {
  const { id, images } = JSON.parse(readFileSync(join(dirname(page), "review.json"), "utf8"));
  const feedback = {
    format: "vred-mcp-feedback",
    version: 1,
    review: id,
    folder: basename(dirname(page)),
    reviewer,
    author: reviewer,
    saved: "2027-01-02T10:00:00.000Z",
    favourites: [],
    remarks: [{ image: images[0].file, x: 0.5, y: 0.5, text: "Check this" }],
    ...content,
  };
  const file = join(folder, `${reviewer}.json`);
  writeFileSync(file, JSON.stringify(feedback));
  return file;
}
