import { extname, parse } from "node:path";
import { distinctStems, plainFileName } from "../config/folders.ts";
import { invalid } from "../lib/errors.ts";
import { PICTURE_EXTENSIONS } from "../lib/images/images.ts";
import { fold } from "../lib/names.ts";
import { partLabels } from "./labels.ts";
import type { Shot } from "./shots.ts";

/** The names of a review's files. All are settled before the first picture is taken. */

export const REVIEW_FILES = {
  sheet: "contact_sheet.jpg",
  page: "review.html",
  list: "images.csv",
  pptx: "review.pptx",
  pdf: "review.pdf",
  record: "review.json",
};

const OTHER_FORMATS = /^\.(exr|hdr|bmp|gif|psd|tga|dds|avif|heic|jp2|jxl|svg|pdf)$/i;

export type NamedShot = Shot & { file: string };

/** A user's name for an image is kept, but for what a file system forbids. Without a format it is a PNG. */
function keptName(given: string): { file: string; warnings: string[] } {
  const ending = extname(given);
  if (OTHER_FORMATS.test(ending))
    throw invalid(`'${given}' asks for a format that is not offered. Use ${PICTURE_EXTENSIONS.join(", ")}.`);
  const hasFormat = PICTURE_EXTENSIONS.includes(ending.toLowerCase());
  const [stem, extension] = hasFormat ? [given.slice(0, -ending.length), ending] : [given, ".png"];
  const file = plainFileName(stem, extension);
  const changed = `Not every file system allows the name '${given}', so the image is '${file}'.`;
  return { file, warnings: file === stem + extension ? [] : [changed] };
}

/** Refuses a name that cannot be written, or that an earlier one has taken, even in another letter case. */
export function fileClaims(): (given: string, owner: string) => void {
  const owners = new Map(
    Object.values(REVIEW_FILES).map((file) => [file.toUpperCase(), "the review itself"]),
  );
  return (given, owner) => {
    const { file } = keptName(given);
    const key = fold(file).toUpperCase();
    if (owners.has(key)) throw invalid(`The file name '${file}' is taken by ${owners.get(key)}.`);
    owners.set(key, owner);
  };
}

/** A shot without a name of the user's is named for what it shows. */
export function withFileNames(shots: Shot[]): NamedShot[] {
  const kept = shots.map(({ file }) => (file === undefined ? undefined : keptName(file)));
  const stemFor = distinctStems(kept.flatMap((each) => (each ? parse(each.file).name : [])));
  return shots.map((shot, index) => {
    const label = [shot.variant_sets.join("+") || "scene", shot.viewpoint, ...partLabels(shot)].join("__");
    const { file, warnings } = kept[index] ?? { file: `${stemFor(label)}.png`, warnings: [] };
    return { ...shot, file, warnings: [...warnings, ...shot.warnings] };
  });
}
