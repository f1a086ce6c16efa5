import { join } from "node:path";
import { hostPath } from "../../config/folders.ts";
import type { Json } from "../../lib/errors.ts";
import { forAgent } from "../../lib/images/images.ts";
import { first, unique } from "../../lib/lists.ts";
import { writeWhole } from "../../lib/storage/disk.ts";
import { sceneName } from "../../scene/scene-name.ts";
import type { Context } from "../../tool/tool.ts";
import { remarksOn } from "../checks.ts";
import { REVIEW_FILES } from "../file-names.ts";
import { variantLabel, viewLabel } from "../labels.ts";
import type { ReviewImage } from "../review.ts";
import { contactSheet, MAX_TILES } from "./contact-sheet.ts";
import { imageList } from "./image-list.ts";
import { writeReviewPage } from "./review-page.ts";

export interface Review {
  title: string;
  folder: string;
  images: ReviewImage[];
  /** All of the scene's, since a list of names must not be mistaken for one of them. */
  setNames: string[];
}

/** Writes all that is made from a review's images, shows the agent the sheet, and gives the files' paths. */
export async function writeReports(context: Context, review: Review): Promise<Json> {
  const { vred, settings } = context;
  const { title, folder } = review;
  const images = review.images.map((image) => ({
    ...image,
    variant: variantLabel(image),
    view: viewLabel(image),
    notes: [...remarksOn(image), ...image.skipped.map((what) => `Skipped: ${what}.`)],
  }));
  const { width, height } = first(images).job;
  const sheetFile = join(folder, REVIEW_FILES.sheet);
  const pageFile = join(folder, REVIEW_FILES.page);
  const listFile = join(folder, REVIEW_FILES.list);
  const tiles = images.map(({ path, variant, view, notes }) => ({
    image: path,
    title: variant,
    caption: view,
    warning: notes[0],
  }));
  const scene = vred.scene.file && sceneName(vred.scene.file);
  const [sheet] = await Promise.all([
    contactSheet(tiles, unique(images.map(({ viewpoint }) => viewpoint)).length, width / height),
    writeReviewPage(pageFile, { title, scene, width, height, images }),
  ]);
  writeWhole(sheetFile, sheet);
  writeWhole(listFile, await imageList(images, review.setNames));
  context.attach({ ...(await forAgent(sheet)), file: sheetFile });
  return {
    contact_sheet: hostPath(settings, sheetFile),
    contact_sheet_shows: images.length > MAX_TILES ? `the first ${MAX_TILES}` : undefined,
    report: hostPath(settings, pageFile),
    csv: hostPath(settings, listFile),
  };
}
