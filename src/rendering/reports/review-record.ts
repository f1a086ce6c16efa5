import { join, win32 } from "node:path";
import * as z from "zod";
import { digest } from "../../changes/tokens.ts";
import { readInput } from "../../config/folders.ts";
import type { Settings } from "../../config/settings.ts";
import { invalid } from "../../lib/errors.ts";
import { writeWhole } from "../../lib/storage/disk.ts";
import { camera } from "../../vred/editable/cameras.ts";
import { REVIEW_FILES } from "../file-names.ts";
import type { ReviewImage } from "../review.ts";
import type { SetInUse } from "./sets-in-use.ts";

/** review.json: what each image of a review shows, by which a pin on it is traced back into the scene. */

const names = z.array(z.string());
const recordSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  scene: z.string(),
  /** A digest of what each variant set held, by its reference. */
  sets: z.array(z.object({ reference: z.string(), digest: z.string() })),
  images: z.array(
    z.object({
      file: z.string(),
      variant_sets: names,
      viewpoint: z.string(),
      isolate: names.optional(),
      environment: z.string().optional(),
      setup: z.array(z.object({ tool: z.string(), arguments: z.looseObject({}) })).optional(),
      aspect: z.number().positive(),
      camera,
      /** Of the scene before it was set up for the picture. */
      fingerprint: z.string().optional(),
    }),
  ),
});
export type ReviewRecord = z.output<typeof recordSchema>;
export type RecordedImage = ReviewRecord["images"][number];

/** Gives the review's id, which stays the same when a resumed run takes some images again. */
export function writeReviewRecord({
  folder,
  scene,
  sets,
  images,
}: {
  folder: string;
  scene: string;
  sets: SetInUse[];
  images: ReviewImage[];
}): string {
  const id = digest([folder, images.map(({ file }) => file)]);
  const record = recordSchema.parse({
    version: 1,
    id,
    scene,
    sets,
    images: images.map(({ evidence, ...image }) => ({
      ...evidence,
      ...image,
      aspect: image.width / image.height,
    })),
  });
  writeWhole(join(folder, REVIEW_FILES.record), JSON.stringify(record));
  return id;
}

/** `path` is a review's folder, or its page. */
export function readReviewRecord(settings: Settings, path: string): ReviewRecord {
  // In Docker the path may be a Windows host's, and win32 knows both separators.
  const folder = win32.basename(path) === REVIEW_FILES.page ? win32.dirname(path) : path;
  const file = `${folder}/${REVIEW_FILES.record}`;
  const text = readInput(settings, file, [".json"]).toString();
  try {
    return recordSchema.parse(JSON.parse(text));
  } catch {
    throw invalid(`${file} is damaged, or from a newer vred-mcp.`);
  }
}
