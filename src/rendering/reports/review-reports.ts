import { basename, join } from "node:path";
import * as z from "zod";
import { hostPath } from "../../config/folders.ts";
import type { Json } from "../../lib/errors.ts";
import { forAgent } from "../../lib/images/images.ts";
import { count, first, unique } from "../../lib/lists.ts";
import { writeWhole } from "../../lib/storage/disk.ts";
import { sceneName } from "../../scene/scene-name.ts";
import type { Context } from "../../tool/tool.ts";
import { remarksOn } from "../checks.ts";
import { REVIEW_FILES } from "../file-names.ts";
import { reportLabels, viewLabel } from "../labels.ts";
import type { ShotRequest } from "../requests.ts";
import type { ReviewImage } from "../review.ts";
import { type Brand, loadBrand } from "./brand.ts";
import { contactSheet, MAX_TILES } from "./contact-sheet.ts";
import { withCopies } from "./copies.ts";
import { checkWording, DECK_FORMATS, type DeckFormat, writeDeck } from "./deck/formats.ts";
import { longDate } from "./deck/layout.ts";
import { imageList } from "./image-list.ts";
import { pickersOf } from "./pickers.ts";
import { writeReviewPage } from "./review-page.ts";
import { writeReviewRecord } from "./review-record.ts";
import { meaningsOf, readSetsOf, type SetInUse } from "./sets-in-use.ts";

export const deliver = z.array(z.enum(DECK_FORMATS)).optional().describe("Also a PowerPoint deck or a PDF");

/** All that the reports need beside the images. */
export interface ReportPlan {
  title: string;
  scene: string;
  brand: Brand;
  formats: DeckFormat[];
  sets: SetInUse[];
}

export interface Review extends ReportPlan {
  /** All of the scene's, since a list of names must not be mistaken for one of them. */
  setNames: string[];
  folder: string;
  images: ReviewImage[];
  /** How many more were asked for, and could not be rendered. */
  missing: number;
}

/** Refuses, before the first image, what would spoil the reports: a bad logo, or letters that have no font. */
export async function planReports(
  { vred, settings }: Context,
  { title, deliver = [] }: { title: string; deliver?: DeckFormat[] },
  shots: ShotRequest[],
): Promise<ReportPlan> {
  const scene = vred.scene.file && sceneName(vred.scene.file);
  const sets = await readSetsOf(vred, shots);
  const meanings = meaningsOf(sets);
  const labels = shots.flatMap((shot) => Object.values(reportLabels(shot, meanings)));
  await checkWording(deliver, [title, scene, ...labels]);
  return { title, scene, sets, brand: await loadBrand(settings), formats: unique(deliver) };
}

/** Writes all that is made from a review's images, shows the agent the sheet, and gives the files' paths. */
export function writeReports(context: Context, review: Review): Promise<Json> {
  const { title, scene, brand, folder } = review;
  const fileOf = (report: keyof typeof REVIEW_FILES) => join(folder, REVIEW_FILES[report]);
  const pathOf = (report: keyof typeof REVIEW_FILES) => hostPath(context.settings, fileOf(report));
  const { width, height } = first(review.images).job;
  const meanings = meaningsOf(review.sets);

  // The page holds every picture, and must stay quick to open.
  return withCopies(review.images.length > 200 ? 1440 : 1920, async (copy) => {
    const images = [];
    for (const image of review.images) {
      images.push({
        ...image,
        copies: await copy(image.preview),
        aspect: image.job.width / image.job.height,
        ...reportLabels(image, meanings),
        notes: [...remarksOn(image), ...image.skipped.map((what) => `Skipped: ${what}.`)],
      });
    }
    const views = unique(images.map(viewLabel)).length;
    const variants = unique(images.map((image) => image.title)).length;
    const lacking = review.missing > 0 ? `${count(review.missing, "image")} missing` : "";
    const facts = [
      scene,
      `${count(variants, "variant")}, ${count(views, "view")}`,
      lacking,
      longDate(),
    ].filter(Boolean);

    const tiles = images.map((image) => ({ ...image, image: image.copies.large, warning: image.notes[0] }));
    const sheet = await contactSheet(tiles, views, width / height);
    writeWhole(fileOf("sheet"), sheet);
    writeWhole(fileOf("list"), await imageList(images, review.setNames));
    const id = writeReviewRecord(review);
    const { pickers, choicesOf } = pickersOf(images, review.sets);
    writeReviewPage(fileOf("page"), {
      id,
      folder: basename(folder),
      title,
      facts,
      brand,
      pickers,
      aspect: width / height,
      images: images.map((image) => {
        const { file, title, caption, notes, copies } = image;
        return { file, title, caption, notes, copies, choices: choicesOf(image) };
      }),
    });
    const figures = images.map((image) => ({
      ...image,
      warning: image.faults.length > 0 ? `Not verified. ${image.faults.join(" ")}` : undefined,
      speakerNotes: [image.file, ...image.notes].join(" · "),
    }));
    for (const format of review.formats)
      await writeDeck(format, fileOf(format), { title, facts, brand, figures });

    context.attach({ ...(await forAgent(sheet)), file: fileOf("sheet") });
    return {
      contact_sheet: pathOf("sheet"),
      contact_sheet_shows: images.length > MAX_TILES ? `the first ${MAX_TILES}` : undefined,
      report: pathOf("page"),
      csv: pathOf("list"),
      ...Object.fromEntries(review.formats.map((format) => [format, pathOf(format)])),
    };
  });
}
