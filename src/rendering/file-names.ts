import { extname, parse } from "node:path";
import { invalid } from "../lib/errors.ts";
import { formatOf, PICTURE_EXTENSIONS } from "../lib/images/images.ts";
import { distinctStems, fileKey, plainFileName } from "../lib/portable-names.ts";
import { shotLabel } from "./labels.ts";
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

const OTHER_FORMATS = /^\.(hdr|bmp|gif|psd|tga|dds|avif|heic|jp2|jxl|svg|pdf)$/i;

const MAX_FOLDERS = 8;

/** `file` lies below the review's folder, with `/` between its own folders. */
export type NamedShot = Shot & { file: string };

/** Whether a name's ending is that of an image format, supported or not. */
export function hasFormat(ending: string): boolean {
  return PICTURE_EXTENSIONS.includes(ending.toLowerCase()) || OTHER_FORMATS.test(ending);
}

/** A name, and its ending if that is an image format's. */
export function splitFormat(name: string): [stem: string, ending: string] {
  const ending = /\.[^./]*$/.exec(name)?.[0] ?? "";
  return hasFormat(ending) ? [name.slice(0, -ending.length), ending] : [name, ""];
}

/** Refuses a name whose ending would overrule the `format` that was asked for. */
export function checkEnding(file: string, format: string | undefined): void {
  if (format && formatOf(file) !== formatOf(`image.${format}`))
    throw invalid(`The format is ${format}, but '${file}' ends in ${extname(file)}. Make the two agree.`);
}

/** Windows drops dots and spaces from the end of a folder's name, and `..` would lead out. */
function plainFolderName(given: string): string {
  return plainFileName(given, "").replace(/[. ]+$/, (end) => "_".repeat(end.length));
}

/** A user's name for an image is kept, but for what a file system forbids. */
function keptName(given: string, usualExtension: string): { file: string; warnings: string[] } {
  const folders = given.split("/");
  const [stem, ending] = splitFormat(folders.pop() ?? "");
  if (OTHER_FORMATS.test(ending))
    throw invalid(`'${given}' asks for a format that is not offered. Use ${PICTURE_EXTENSIONS.join(", ")}.`);
  const extension = ending || usualExtension;
  if (stem === "") throw invalid(`'${given}' gives the image no name.`);
  if (folders.length > MAX_FOLDERS) throw invalid(`'${given}' has more than ${MAX_FOLDERS} folders.`);
  const file = [...folders.filter(Boolean).map(plainFolderName), plainFileName(stem, extension)].join("/");
  const changed = `Not every file system allows the name '${given}', so the image is '${file}'.`;
  return { file, warnings: file === [...folders, stem + extension].join("/") ? [] : [changed] };
}

/** Refuses a name that cannot be written, or that an earlier file or folder has taken, even in another letter case. */
export function fileClaims(extension: string): (given: string, owner: string) => void {
  const claims = new Map(
    Object.values(REVIEW_FILES).map((file) => [
      fileKey(file),
      { owner: "the review itself", isFolder: false },
    ]),
  );
  return (given, owner) => {
    const parts = keptName(given, extension).file.split("/");
    for (const index of parts.keys()) {
      const [path, isFolder] = [parts.slice(0, index + 1).join("/"), index < parts.length - 1];
      const earlier = claims.get(fileKey(path));
      if (earlier && !(earlier.isFolder && isFolder))
        throw invalid(
          `The file name '${path}' is taken by ${earlier.owner}. Each image needs a name of its own, whatever the letter case.`,
        );
      claims.set(fileKey(path), { owner, isFolder });
    }
  };
}

/** A shot without a name of the user's is named for what it shows. A name without a format gets `extension`. */
export function withFileNames(shots: Shot[], extension: string): NamedShot[] {
  const claim = fileClaims(extension);
  const kept = shots.map((shot, index) => {
    if (shot.file === undefined) return undefined;
    claim(shot.file, `image ${index + 1} (${shotLabel(shot)})`);
    return keptName(shot.file, extension);
  });
  const taken = [...Object.values(REVIEW_FILES), ...kept.flatMap((each) => each?.file.split("/", 1) ?? [])];
  const stemFor = distinctStems(taken.map((file) => parse(file).name));
  return shots.map((shot, index) => {
    const subjects = [shot.partNames, shot.frameNames, shot.environment].flatMap((each) => each ?? []);
    const label = [shot.variant_sets.join("+") || "scene", shot.viewpoint, ...subjects].join("__");
    const { file, warnings } = kept[index] ?? { file: stemFor(label) + extension, warnings: [] };
    return { ...shot, file, warnings: [...warnings, ...shot.warnings] };
  });
}
