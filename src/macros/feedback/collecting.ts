import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { hostInputFolder, readInput, serverPath } from "../../config/folders.ts";
import type { Settings } from "../../config/settings.ts";
import { invalid, ToolError } from "../../lib/errors.ts";
import { groupBy, unique } from "../../lib/lists.ts";
import { fold } from "../../lib/names.ts";
import { namesIn } from "../../lib/storage/disk.ts";
import {
  FEEDBACK_FORMAT,
  type Feedback,
  MAX_NAME_LENGTH,
  MAX_REMARK_LENGTH,
} from "../../rendering/reports/page-data.ts";
import { type ReviewRecord, readReviewRecord } from "../../rendering/reports/review-record.ts";

/** Reads the files that reviewers saved from a review's page. */

export const MAX_FILES = 500;
const MAX_ENTRIES = 5000;

const share = z.number().min(0).max(1);
const short = z.string().max(1000);
const feedbackSchema: z.ZodType<Feedback> = z.object({
  format: z.literal(FEEDBACK_FORMAT),
  version: z.literal(1),
  review: short,
  folder: z.string().regex(/^[\w-]{1,100}$/),
  reviewer: z.string().trim().max(MAX_NAME_LENGTH),
  author: short,
  saved: z.iso.datetime(),
  favourites: z.array(short).max(MAX_ENTRIES),
  remarks: z
    .array(
      z.object({ image: short, x: share, y: share, text: z.string().trim().min(1).max(MAX_REMARK_LENGTH) }),
    )
    .max(MAX_ENTRIES),
});

type Loaded = Feedback & { path: string };

export interface Collected {
  review: ReviewRecord;
  feedback: Loaded[];
  /** Files that could not be used, each with its reason. */
  refused: string[];
  /** Files that add nothing to the one that counts. */
  repeated: string[];
}

/** A folder stands for the JSON files in it. Whether each may be read is judged when it is. */
function filesAt(settings: Settings, path: string): string[] {
  if (/\.\w{1,5}$/.test(path)) return [path];
  const roots = [settings.VRED_ALLOWED_INPUT_DIR, settings.VRED_ALLOWED_OUTPUT_DIR];
  const folder = roots
    .map((root) => ({ root, folder: resolve(root, serverPath(settings, path)) }))
    .find(
      ({ root, folder }) =>
        join(folder, "/").startsWith(join(root, "/")) &&
        statSync(folder, { throwIfNoEntry: false })?.isDirectory(),
    )?.folder;
  const names = folder ? namesIn(folder).filter((name) => /(?<!^review)\.json$/i.test(name)) : [];
  if (names.length === 0)
    throw new ToolError(
      "NOT_FOUND",
      `'${path}' is no folder with feedback files. Put the files that reviewers saved into ${hostInputFolder(settings)}.`,
    );
  return names.sort().map((name) => join(path, name));
}

/** The feedback, or why the file is none. The reason never quotes the file. */
function load(settings: Settings, path: string): Loaded | string {
  try {
    const parsed = feedbackSchema.safeParse(
      JSON.parse(new TextDecoder().decode(readInput(settings, path, [".json"]))),
    );
    if (parsed.success) return { ...parsed.data, path, reviewer: parsed.data.reviewer || "Unnamed" };
    const key = parsed.error.issues[0]?.path.join(".") || "format";
    return `${path} is not feedback as a review page saves it: its '${key}' is missing or wrong.`;
  } catch (error) {
    if (error instanceof SyntaxError) return `${path} is damaged: it is not whole JSON.`;
    if (error instanceof ToolError) return error.message;
    throw error;
  }
}

function commonReview(settings: Settings, all: Loaded[]): ReviewRecord {
  const byReview = [...groupBy(all, ({ folder }) => folder)].sort(([, a], [, b]) => b.length - a.length);
  const [most, next] = byReview;
  if (most && most[1].length !== next?.[1].length) return readReviewRecord(settings, most[0]);
  const reviews = byReview.map(([folder, files]) => ({
    review: folder,
    files: files.map(({ path }) => path),
  }));
  throw new ToolError("AMBIGUOUS_NAME", "The files belong to different reviews. Give one as review.", {
    reviews,
  });
}

/** Without `reviewPath`, the review is the one that most of the files belong to. */
export function collect(settings: Settings, paths: string[], reviewPath?: string): Collected {
  const files = paths.flatMap((path) => filesAt(settings, path));
  if (files.length > MAX_FILES)
    throw new ToolError(
      "LIMIT_EXCEEDED",
      `That is ${files.length} files, and at most ${MAX_FILES} are read.`,
    );
  const loaded = files.map((path) => load(settings, path));
  const refused = loaded.filter((each) => typeof each === "string");
  const readable = loaded.filter((each) => typeof each !== "string");
  const nothing = () => invalid(`None of the files can be used. ${refused.slice(0, 10).join(" ")}`);
  if (readable.length === 0) throw nothing();

  const review = reviewPath ? readReviewRecord(settings, reviewPath) : commonReview(settings, readable);
  const known = new Set(review.images.map(({ file }) => file));
  const latest = new Map<string, Loaded>();
  const repeated: string[] = [];
  for (const each of readable.sort((a, b) => b.saved.localeCompare(a.saved))) {
    const images = [...each.favourites, ...each.remarks.map(({ image }) => image)];
    // Several people may take turns at one browser.
    const person = `${each.author} ${fold(each.reviewer)}`;
    const newer = latest.get(person);
    if (each.review !== review.id) refused.push(`${each.path} belongs to another review, ${each.folder}.`);
    else if (!images.every((image) => known.has(image)))
      refused.push(`${each.path} names an image that the review does not have.`);
    else if (newer)
      repeated.push(`${each.path} is not counted, since ${newer.path} is the same reviewer's latest.`);
    else latest.set(person, { ...each, favourites: unique(each.favourites) });
  }
  if (latest.size === 0) throw nothing();
  return { review, feedback: [...latest.values()].reverse(), refused, repeated };
}
