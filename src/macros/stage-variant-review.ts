import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { authorize } from "../changes/policy.ts";
import { digest } from "../changes/tokens.ts";
import { distinctStems, hostPath, newOutputFolder } from "../config/folders.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { extensionOf, forAgent, type Inspection, inspect } from "../lib/images/images.ts";
import { count, groupBy, someOf, unique } from "../lib/lists.ts";
import { fold, notFound, referencesFor } from "../lib/names.ts";
import { writeWhole } from "../lib/storage/disk.ts";
import { contactSheet, MAX_TILES } from "../rendering/reports/contact-sheet.ts";
import { type ReviewImage, writeReviewPage } from "../rendering/reports/review-page.ts";
import {
  BLANK_WARNING,
  planShots,
  type Shot,
  type ShotRequest,
  shotOptions,
  takeShot,
} from "../rendering/shots.ts";
import { sceneName } from "../scene/scene-name.ts";
import { asStandardView, CURRENT_VIEW } from "../scene/views.ts";
import { name, variantGroupName, variantSetName, viewName } from "../tool/inputs.ts";
import type { Args } from "../tool/tool.ts";
import type { Vred } from "../vred/client.ts";
import { ask, type MacroContext, macro } from "./macro.ts";
import { optionsFor } from "./support/options.ts";
import {
  imageListOf,
  type NamedRequest,
  partLabels,
  RESERVED_STEMS,
  readShotList,
  shotListInputs,
} from "./tables/shot-list.ts";
import { hasTable } from "./tables/table.ts";

const MAX_WITHOUT_ASKING = 100;
const MAX_IMAGES = 5000;

const listOf = (item: typeof name) => z.array(item).max(MAX_IMAGES);
const input = {
  variant_sets: listOf(variantSetName)
    .optional()
    .describe("One row of pictures each; [] shows the scene as it is"),
  variant_groups: listOf(variantGroupName)
    .optional()
    .describe("Every combination of one set from each of these groups"),
  base_sets: listOf(name).optional().describe("Applied first in every picture"),
  viewpoints: listOf(viewName)
    .min(1)
    .optional()
    .describe("Saved viewpoints, cameras, or front, rear, left, right, top, three_quarter, current"),
  ...shotListInputs,
  ...shotOptions,
  title: name.default("Variant review"),
};

async function groupMembers(vred: Vred, groups: string[]): Promise<string[][]> {
  if (groups.length === 0) return [];
  const sets = await vred.rows({ from: "variant_sets", fields: ["group"] });
  const byGroup = groupBy(sets, ({ group }) => fold(group ?? ""));
  return unique(groups).map((group) => {
    const members = byGroup.get(fold(group));
    if (!members) throw notFound("variant group", group, unique(sets.flatMap((set) => set.group ?? [])));
    return members.map(referencesFor(sets));
  });
}

async function everyCombination(vred: Vred, args: Args<typeof input>): Promise<ShotRequest[]> {
  if (!args.viewpoints || (!args.variant_sets && !args.variant_groups))
    throw invalid("Give viewpoints with variant_sets or variant_groups, or a shot list.");
  const { variant_sets = [], variant_groups = [], base_sets = [] } = args;
  const axes = [unique(variant_sets), ...(await groupMembers(vred, variant_groups))].filter(
    (axis) => axis.length > 0,
  );
  const viewpoints = unique(args.viewpoints);
  const total = axes.reduce((product, axis) => product * axis.length, viewpoints.length);
  if (total > MAX_IMAGES) {
    throw new ToolError("LIMIT_EXCEEDED", `That is ${total} images, and a review has at most ${MAX_IMAGES}.`);
  }
  const combinations = axes.reduce(
    (rows, axis) => rows.flatMap((row) => axis.map((set) => [...row, set])),
    [base_sets],
  );
  return combinations.flatMap((sets) => viewpoints.map((viewpoint) => ({ variant_sets: sets, viewpoint })));
}

async function requestsFor(
  args: Args<typeof input>,
  context: MacroContext,
): Promise<{ requests: NamedRequest[]; notes: string[] }> {
  if (!hasTable({ ...args, rows: args.shots }))
    return { requests: await everyCombination(context.vred, args), notes: [] };
  if (args.variant_sets ?? args.variant_groups ?? args.viewpoints)
    throw invalid("A shot list has its own variants and views. Give sets for all its rows as base_sets.");
  const { requests, notes } = await readShotList(args, context);
  const base = args.base_sets ?? [];
  return {
    requests: requests.map((each) => ({ ...each, variant_sets: [...base, ...each.variant_sets] })),
    notes,
  };
}

function variantLabel({ variant_sets }: Shot): string {
  return variant_sets.join(" + ") || "As it is";
}

function viewLabel(shot: Shot): string {
  const { viewpoint } = shot;
  const isBuiltIn = asStandardView(viewpoint) === viewpoint || viewpoint === CURRENT_VIEW;
  const view = isBuiltIn
    ? viewpoint.replace("_", "-").replace(/^./, (letter) => letter.toUpperCase())
    : viewpoint;
  return shot.isolate ? `${view}, only ${someOf(partLabels(shot))}` : view;
}

/** The folder of this run. A resumed run keeps it, unless the scene or the shot list is another by now. */
function reviewFolder({ job, vred, settings }: MacroContext, requests: NamedRequest[]): string {
  const { folder, subject: earlier } = job.work;
  const subject = digest([vred.scene.epoch, requests]);
  if (typeof folder === "string" && earlier === subject && existsSync(folder)) return folder;
  const fresh = newOutputFolder(settings, "review");
  job.work = { folder: fresh, subject };
  return fresh;
}

type Taken = Shot & Inspection & { file: string };

/** A file that is there is whole, since each is written atomically. A blank one is taken again. */
async function finishedPicture(stem: string): Promise<Buffer | undefined> {
  const file = [`${stem}.png`, `${stem}.jpg`].find(existsSync);
  const bytes = file === undefined ? undefined : readFileSync(file);
  return bytes && !(await inspect(bytes)).blank ? bytes : undefined;
}

async function takeAll(
  context: MacroContext,
  shots: Shot[],
  requests: NamedRequest[],
  folder: string,
): Promise<Taken[]> {
  const stemFor = distinctStems();
  for (const reserved of [...RESERVED_STEMS, ...requests.flatMap(({ stem }) => stem ?? [])])
    stemFor(reserved);
  const taken: Promise<Taken>[] = [];
  for (const [index, shot] of shots.entries()) {
    await context.job.advance(index, shots.length, `${variantLabel(shot)}, ${viewLabel(shot)}`);
    const label = [shot.variant_sets.join("+") || "scene", shot.viewpoint, ...partLabels(shot)].join("__");
    const stem = join(folder, requests[index]?.stem ?? stemFor(label));
    const finished = await finishedPicture(stem);
    const bytes = finished ?? (await takeShot(context, shot)).bytes;
    const file = stem + extensionOf(bytes);
    if (!finished) writeWhole(file, bytes);
    // One picture is inspected while VRED draws the next.
    await taken.at(-1);
    taken.push(inspect(bytes).then((inspection) => ({ ...shot, ...inspection, file })));
    taken.at(-1)?.catch(() => {});
  }
  await context.job.advance(shots.length, shots.length, "Writing the report");
  return Promise.all(taken);
}

function withFlags(taken: Taken[]): Taken[] {
  const firstWith = new Map(taken.toReversed().map((image) => [image.digest, image]));
  return taken.map((image) => {
    const twin = firstWith.get(image.digest) ?? image;
    const repeated = twin === image ? [] : [`Identical to ${variantLabel(twin)}, ${viewLabel(twin)}.`];
    return { ...image, warnings: [...(image.blank ? [BLANK_WARNING] : repeated), ...image.warnings] };
  });
}

function forPage(image: Taken): ReviewImage {
  const skipped = image.skipped.length > 0 ? [`Skipped: ${image.skipped.join(", ")}.`] : [];
  return {
    file: image.file,
    variant: variantLabel(image),
    view: viewLabel(image),
    notes: [...image.warnings, ...skipped],
  };
}

export const stageVariantReview = macro({
  name: "stage_variant_review",
  description:
    "Renders variant sets from views, or a shot list (rows, pasted text, CSV or xlsx), to named images, a contact sheet and an HTML page, and leaves the scene as it was. Use it for any batch of pictures.",
  phrases: [
    "review these variants from the front and rear",
    "render every colourway from all views",
    "beauty shots of each paint",
    "contact sheet of all combinations",
    "batch render the configurations",
    "render the shot list in this spreadsheet",
    "pictures of every trim from every viewpoint",
    "paints times wheels matrix for the design review",
    "images of both variants side and front",
    "lookbook of the whole range",
  ],
  wording: [
    "review",
    "variant review",
    "render",
    "renders",
    "pictures",
    "images",
    "shots",
    "beauty shots",
    "contact sheet",
    "batch render",
  ],
  effect: "write_file",
  resumable: true,
  input,
  async complete(given, { vred }) {
    if (hasTable({ ...given, rows: given.shots })) return {};
    const questions = [];
    const sets =
      (given.variant_sets ?? given.variant_groups)
        ? undefined
        : await optionsFor(vred, { names: "variant_set" });
    if (sets?.length) {
      const groups = await optionsFor(vred, { names: "variant_group" });
      const orGroups =
        groups.length > 0
          ? ` Or give variant_groups (${someOf(groups, 10)}) for all their combinations.`
          : "";
      questions.push(ask("variant_sets", `Which variant sets?${orGroups}`, sets));
    }
    if (!given.viewpoints)
      questions.push(ask("viewpoints", "From which views?", await optionsFor(vred, { names: "view" })));
    return { inputs: sets?.length === 0 ? { variant_sets: [] } : {}, questions };
  },
  async run(args, context) {
    const { vred, settings } = context;
    const { requests, notes } = await requestsFor(args, context);
    const { shots, confirm, forward } = await planShots(vred, requests, args);
    const { width, height, title } = args;
    if (shots.length > MAX_WITHOUT_ASKING)
      confirm.push(`${shots.length} images keep VRED busy for a long time.`);
    const intent = { summary: `Render ${count(shots.length, "image")} at ${width} × ${height}`, confirm };
    if (context.dryRun) {
      const skipped = unique(shots.flatMap((shot) => shot.skipped));
      return {
        ...forecast(context, intent),
        summary: intent.summary,
        total: shots.length,
        forward,
        skipped: skipped.length > 0 ? skipped : undefined,
        notes: notes.length > 0 ? notes : undefined,
      };
    }
    await authorize(context, intent);

    const folder = reviewFolder(context, requests);
    const images = withFlags(await takeAll(context, shots, requests, folder));
    const labelled = images.map(forPage);
    const [sheetFile, pageFile] = [join(folder, "contact_sheet.jpg"), join(folder, "review.html")];
    const tiles = labelled.map(({ file, variant, view, notes }) => ({
      image: file,
      title: variant,
      caption: view,
      warning: notes[0],
    }));
    const [sheet] = await Promise.all([
      contactSheet(tiles, unique(shots.map((shot) => shot.viewpoint)).length, width / height),
      writeReviewPage(pageFile, {
        title,
        scene: vred.scene.file && sceneName(vred.scene.file),
        width,
        height,
        images: labelled,
      }),
    ]);
    writeWhole(sheetFile, sheet);
    const listFile = join(folder, "images.csv");
    const listed = images.map((image) => ({ ...image, notes: forPage(image).notes }));
    writeWhole(listFile, await imageListOf(listed));
    context.attach({ ...(await forAgent(sheet)), file: sheetFile });

    const flagged = images.filter(({ warnings }) => warnings.length > 0).length;
    return {
      total: images.length,
      images: images.map(({ variant_sets, viewpoint, file, skipped, warnings, blank }) => ({
        variant_sets,
        viewpoint,
        path: hostPath(settings, file),
        blank: blank || undefined,
        skipped: skipped.length > 0 ? skipped : undefined,
        warnings: warnings.length > 0 ? warnings : undefined,
      })),
      contact_sheet: hostPath(settings, sheetFile),
      contact_sheet_shows: images.length > MAX_TILES ? `the first ${MAX_TILES}` : undefined,
      report: hostPath(settings, pageFile),
      csv: hostPath(settings, listFile),
      notes: notes.length > 0 ? notes : undefined,
      forward,
      flagged: flagged || undefined,
      // Each picture job reads the scene back after restoring it, and fails if anything differs.
      verified: images.every((image) => !image.blank && image.width === width && image.height === height),
    };
  },
});
