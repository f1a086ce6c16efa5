import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { authorize } from "../changes/policy.ts";
import { hostPath } from "../config/folders.ts";
import { invalid, type Json } from "../lib/errors.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import { count, someOf, unique, unlessEmpty } from "../lib/lists.ts";
import { describeImages, describePutBack } from "../rendering/checked-facts.ts";
import { areVerified, remarksOn } from "../rendering/checks.ts";
import { planRunOn, runOn } from "../rendering/engines/run-on.ts";
import { checkEnding, type NamedShot, withFileNames } from "../rendering/file-names.ts";
import { describeSetup, describeSubject } from "../rendering/labels.ts";
import { nameByTemplate } from "../rendering/name-template.ts";
import { planOutput } from "../rendering/output.ts";
import { loadBrand } from "../rendering/reports/brand.ts";
import { deliver, planReports, type Review, writeReports } from "../rendering/reports/review-reports.ts";
import { everyCombination, MAX_IMAGES, type ShotRequest } from "../rendering/requests.ts";
import { passPaths, summarize } from "../rendering/review.ts";
import { planShots, type Shot, shotOptions } from "../rendering/shots.ts";
import { FLAT_GROUPS } from "../scene/variant-groups.ts";
import { hasVariantService } from "../scene/variants.ts";
import { name, variantGroupName, variantSetName, viewName } from "../tool/inputs.ts";
import { hasTable } from "../tool/tables.ts";
import type { Args } from "../tool/tool.ts";
import { ask, type MacroContext, macro } from "./macro.ts";
import { optionsFor } from "./support/options.ts";
import {
  type Conclude,
  forecastOf,
  openSeries,
  reasonsToAsk,
  resumeSeries,
  type Series,
} from "./support/series.ts";
import { readShotList, shotListInputs } from "./tables/shot-list.ts";

const listOf = (item: typeof name) => z.array(item).max(MAX_IMAGES);
const input = {
  variant_sets: listOf(variantSetName)
    .optional()
    .describe("One row of pictures each; [] shows the scene as it is"),
  variant_groups: listOf(variantGroupName)
    .optional()
    .describe("Every combination of one set from each of these groups"),
  base_sets: listOf(name).optional().describe("Applied first in every picture; later sets win"),
  viewpoints: listOf(viewName)
    .min(1)
    .optional()
    .describe(
      "Saved viewpoints, cameras, or front, rear, left, right, top, bottom, three_quarter, rear_three_quarter, current",
    ),
  ...shotListInputs,
  ...shotOptions,
  file_name: name
    .optional()
    .describe(
      "A template with {scene}, {variants}, {view}, {index}, {date} and variant groups, such as {Paint}/MY27_{view}",
    ),
  title: name.default("Variant review"),
  deliver,
  run_on: runOn,
};

async function requestsFor(
  args: Args<typeof input>,
  context: MacroContext,
  extension: string,
): Promise<{ requests: ShotRequest[]; notes: string[] }> {
  const { variant_sets, variant_groups, viewpoints } = args;
  if (hasTable({ ...args, rows: args.shots })) {
    if (variant_sets ?? variant_groups)
      throw invalid("A shot list has its own variants. Give sets for all its rows as base_sets.");
    return readShotList(args, context, extension);
  }
  if (!viewpoints || (!variant_sets && !variant_groups))
    throw invalid("Give viewpoints with variant_sets or variant_groups, or a shot list.");
  const requests = await everyCombination(context.vred, variant_sets ?? [], variant_groups ?? [], viewpoints);
  const isFlat = variant_groups?.length && !(await hasVariantService(context.vred));
  const advice = "If two share a name, give their sets as variant_sets, or rename one in VRED.";
  return { requests, notes: isFlat ? [`${FLAT_GROUPS} ${advice}`] : [] };
}

/** What planning found, for the reply and the reports. */
interface Kept {
  remarks: { warnings: string[]; notes: string[] };
  about: Json;
  report: Omit<Review, "brand" | "folder" | "images" | "missing">;
  forward?: Forward;
}

function caveats(shots: NamedShot[], { warnings, notes }: Kept["remarks"], first: string[] = []): Json {
  return {
    warnings: unlessEmpty([...first, ...summarize(shots), ...warnings]),
    skipped: unlessEmpty(unique(shots.flatMap((shot) => shot.skipped))),
    notes: unlessEmpty(notes),
  };
}

async function conclude(context: MacroContext, series: Series, kept: Kept): Promise<Json> {
  const { settings, job } = context;
  const { folder, images, missing } = series;
  const total = images.length + missing.length;
  await job.advance(images.length, total, "Writing the report");
  const review = {
    ...kept.report,
    brand: await loadBrand(settings),
    folder,
    images,
    missing: missing.length,
  };
  return {
    verified: areVerified(...images, { faults: missing.map(({ reason }) => reason) }),
    ...caveats(images, kept.remarks, series.warnings),
    flagged: images.filter((image) => remarksOn(image).length > 0).length || undefined,
    total,
    ...describeImages(images),
    ...describeSetup(images[0]),
    ...(missing.length === 0 && describePutBack(images)),
    ...series.about,
    ...kept.about,
    images: images.map((image) => ({
      variant_sets: image.variant_sets,
      viewpoint: image.viewpoint,
      ...describeSubject(image),
      environment: image.environment,
      path: hostPath(settings, image.path),
      passes: passPaths(settings, image),
      verified: areVerified(image) ? undefined : false,
      blank: image.blank || undefined,
      skipped: unlessEmpty(image.skipped),
      warnings: unlessEmpty(remarksOn(image)),
    })),
    ...(await writeReports(context, review)),
    forward: kept.forward,
  };
}

export const stageVariantReview = macro({
  name: "stage_variant_review",
  description:
    "Renders variant sets from views, or a shot list (rows, pasted text, CSV or xlsx), to named images, a contact sheet, a review page and on request a deck or PDF, and leaves the scene as it was. Use it for any batch of pictures.",
  phrases: [
    "overview page with each proposal from several angles",
    "stills of all derivatives from every viewpoint",
    "render the shots in this xlsx or csv file",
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
    "send the review to the render farm",
    "a PowerPoint deck or PDF of the variants for the board",
  ],
  wording: [
    "review",
    "variant review",
    "render",
    "render pictures",
    "render images",
    "take pictures",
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
    const finish: Conclude<Kept> = (series, kept) => conclude(context, series, kept);
    const resumed = await resumeSeries(context, finish);
    if (resumed) return resumed;

    const { vred } = context;
    const elsewhere = await planRunOn(context, args.run_on);
    const { width, height, base_sets = [] } = args;
    const extension = `.${args.format ?? "png"}`;
    const { requests: own, notes } = await requestsFor(args, context, extension);
    const requests = own.map((each) => ({
      ...each,
      variant_sets: [...base_sets, ...each.variant_sets],
      frame: each.frame?.length ? each.frame : args.frame,
      setup: [...(args.setup ?? []), ...(each.setup ?? [])],
    }));
    const series = await openSeries(context, "review", requests, elsewhere);
    const plan = await planShots(context, requests, { ...args, current: series.current });
    const { confirm, objects, forward, current, setNames } = plan;
    const { date } = series;
    const byTemplate =
      args.file_name && (await nameByTemplate(vred, { text: args.file_name, date, extension }));
    const named = (shots: Shot[]) => withFileNames(byTemplate ? byTemplate(shots) : shots, extension);
    const shots = named(plan.shots);
    for (const { file } of shots) checkEnding(file, args.format);
    const output = await planOutput(context, shots, args);
    const reports = await planReports(context, args, shots);
    const total = shots.length;
    confirm.push(...reasonsToAsk(total, elsewhere));
    const intent = { summary: `Render ${count(total, "image")} at ${width} × ${height}`, confirm, objects };
    const remarks = { warnings: [...(elsewhere?.confirm ?? []), ...plan.warnings], notes };
    if (context.dryRun)
      return {
        ...caveats(shots, remarks),
        ...forecast(context, intent),
        summary: intent.summary,
        total,
        ...output.about,
        ...forecastOf(output, total, elsewhere),
        forward,
      };
    await authorize(context, intent);

    const { brand: _, ...report } = reports;
    return series.render(
      {
        shots: output.apply(named(await plan.finish())),
        current,
        secondsEach: output.seconds,
        kept: { remarks, about: output.about, report: { ...report, setNames }, forward },
      },
      finish,
    );
  },
});
