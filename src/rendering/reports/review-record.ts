import { join, win32 } from "node:path";
import * as z from "zod";
import { digest } from "../../changes/tokens.ts";
import { readInput } from "../../config/folders.ts";
import type { Settings } from "../../config/settings.ts";
import { invalid } from "../../lib/errors.ts";
import { unique } from "../../lib/lists.ts";
import { referencesFor } from "../../lib/names.ts";
import { writeWhole } from "../../lib/storage/disk.ts";
import { switchesOfCodedSets } from "../../scene/variant-search.ts";
import { hasVariantService } from "../../scene/variants.ts";
import type { Vred } from "../../vred/client.ts";
import { camera } from "../../vred/editable/cameras.ts";
import { REVIEW_FILES } from "../file-names.ts";
import type { Meanings } from "../labels.ts";
import type { ShotRequest } from "../requests.ts";
import type { ReviewImage } from "../review.ts";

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

export interface SetInUse {
  reference: string;
  group: string;
  digest: string;
  /** What it switches to, if its name is a code. */
  switches?: string;
}

export function meaningsOf(sets: SetInUse[]): Meanings {
  return new Map(sets.map(({ reference, switches }) => [reference, switches]));
}

export async function readSetsOf(
  vred: Vred,
  shots: Pick<ShotRequest, "variant_sets">[],
): Promise<SetInUse[]> {
  const named = unique(shots.flatMap(({ variant_sets }) => variant_sets));
  if (named.length === 0) return [];
  const sets = await vred.rows({ from: "variant_sets", named, fields: ["group", "states"] });
  const referenceOf = referencesFor(sets);
  // Without the variant service, only the switch is known and not its choice.
  const switches = (await hasVariantService(vred)) ? await switchesOfCodedSets(vred) : undefined;
  return sets.map((set) => ({
    reference: referenceOf(set),
    group: set.group ?? "",
    digest: digest(set.states),
    switches: switches?.get(set.id),
  }));
}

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
