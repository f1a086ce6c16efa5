import { hash } from "node:crypto";
import { constants, copyFileSync, existsSync, readFileSync, statSync } from "node:fs";
import { createFresh } from "../config/folders.ts";
import { unique } from "../lib/lists.ts";
import { removeFile, writeWhole } from "../lib/storage/disk.ts";
import { IMAGE_PASS, passFile } from "./passes.ts";
import { renamedTo } from "./pictures.ts";
import type { ReviewImage } from "./review.ts";

/** The stills that a flow has written, by path: for each, the digests of its file and of its passes' files. */
export type Takes = Record<string, Record<string, string>>;

function digestOf(file: string): string {
  return statSync(file).isFile() ? hash("sha256", readFileSync(file)) : "";
}

/** Never over an earlier file, and with one number for the image and its passes. */
function saveFresh(source: string, passes: string[], wanted: string): string {
  return createFresh(wanted, (fresh) => {
    // The copy that must fail goes first, so that a taken name leaves nothing behind.
    const taken = passes.filter((pass) => existsSync(passFile(fresh, pass)));
    for (const pass of [...taken, ...passes])
      copyFileSync(passFile(source, pass), passFile(fresh, pass), constants.COPYFILE_EXCL);
  });
}

/** Saves a still and adds it to `takes`. A retake replaces only files that are as the flow wrote them. */
export function saveTake(
  image: ReviewImage,
  wanted: string,
  takes: Takes,
  isRetake = false,
): { saved: string; warnings: string[] } {
  const passes = [IMAGE_PASS, ...image.passes];
  const filesOf = (path: string) => passes.map((pass) => passFile(path, pass));
  const earlier = takes[wanted] ?? {};
  const inTheWay = unique([...filesOf(wanted), ...Object.keys(earlier)]).filter(existsSync);
  const isOwn = inTheWay.length > 0 && inTheWay.every((file) => earlier[file] === digestOf(file));
  const replaces = isRetake && isOwn;
  if (replaces) {
    for (const pass of passes) writeWhole(passFile(wanted, pass), readFileSync(passFile(image.path, pass)));
    for (const file of inTheWay) if (!filesOf(wanted).includes(file)) removeFile(file);
  }
  const saved = replaces ? wanted : saveFresh(image.path, passes, wanted);
  takes[saved] = Object.fromEntries(filesOf(saved).map((file) => [file, digestOf(file)]));
  const advice = isOwn
    ? " This flow wrote the first: to replace it, repeat the call with retake: true and this flow_id."
    : isRetake
      ? " retake replaces only a file that this flow wrote, and that is unchanged since."
      : "";
  return { saved, warnings: renamedTo(saved, wanted).map((warning) => warning + advice) };
}
