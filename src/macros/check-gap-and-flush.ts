import { join } from "node:path";
import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { authorize, editBlocker } from "../changes/policy.ts";
import { hostPath, newOutputFolder } from "../config/folders.ts";
import { invalid, type Json } from "../lib/errors.ts";
import { centerOf, mm, mm3, union } from "../lib/geometry/boxes.ts";
import { forAgent } from "../lib/images/images.ts";
import { count, first, mapValues, unlessEmpty } from "../lib/lists.ts";
import { distinctStems } from "../lib/portable-names.ts";
import { writeWhole } from "../lib/storage/disk.ts";
import { refuseRows, tryRow } from "../lib/tables/problems.ts";
import { remarksOn } from "../rendering/checks.ts";
import { MARKED_ASPECT, MARKED_SIZE, takeMarkedPicture } from "../rendering/marks.ts";
import { contactSheet } from "../rendering/reports/contact-sheet.ts";
import { seamCamera, seamMarks, seamTable } from "../rendering/reports/seam-report.ts";
import { planShots } from "../rendering/shots.ts";
import { facingOf, isWithin, measureSeam, type Seam, type SeamSpec } from "../scene/seams.ts";
import { CURRENT_VIEW } from "../scene/views.ts";
import { name, uniquePath, uniquePaths } from "../tool/inputs.ts";
import { hasTable, readTable, tableInputs } from "../tool/tables.ts";
import type { Args } from "../tool/tool.ts";
import { ask, type MacroContext, macro } from "./macro.ts";
import { SEAM_COLUMNS, seamSpecOf } from "./tables/seams.ts";

const MAX_SEAMS = 200;

const millimetres = (min: number) => z.number().min(min).max(100).optional();
const limits = {
  gap: millimetres(0).describe("Nominal, mm"),
  gap_tolerance: millimetres(0).describe("Plus or minus"),
  flush: millimetres(-100).describe("Nominal; positive where the second part stands proud"),
  flush_tolerance: millimetres(0),
};
const input = {
  unique_paths: uniquePaths.length(2).optional().describe("The two panels"),
  ...limits,
  rows: z
    .array(z.strictObject({ name: name.optional(), first: uniquePath, second: uniquePath, ...limits }))
    .min(1)
    .max(MAX_SEAMS)
    .optional()
    .describe("Several seams. The values above fill in what a row lacks"),
  ...tableInputs,
  columns: z
    .partialRecord(z.enum(Object.keys(SEAM_COLUMNS) as (keyof typeof SEAM_COLUMNS)[]), name)
    .optional()
    .describe("The table's own headers"),
  spacing: z.number().min(5).max(1000).default(100).describe("Between listed stations, mm"),
};

async function readSpecs(
  args: Args<typeof input>,
  context: MacroContext,
): Promise<{ specs: SeamSpec[]; notes: string[] }> {
  const [a = "", b = ""] = args.unique_paths ?? [];
  if (!hasTable(args)) {
    const cells = { ...mapValues(SEAM_COLUMNS, () => []), first: [a], second: [b] };
    return { specs: [seamSpecOf(cells, args)], notes: [] };
  }
  if (args.unique_paths) throw invalid("Give two unique_paths or a table of pairs, not both.");
  const given = args.rows?.map((row) =>
    Object.fromEntries(Object.entries(row).map(([key, value]) => [key, String(value)])),
  );
  const { rows, problems, notes } = await readTable<keyof typeof SEAM_COLUMNS>(
    context.settings,
    SEAM_COLUMNS,
    { ...args, rows: given },
  );
  if (rows.length > MAX_SEAMS)
    throw invalid(`The table has ${rows.length} seams. Give up to ${MAX_SEAMS} a call.`);
  const pairs = rows.map(
    ({ row, cells }) =>
      [row, { from: "nodes", refs: [...cells.first, ...cells.second], optional: true }] as const,
  );
  const found = await context.vred.read(Object.fromEntries(pairs));
  const specs = rows.flatMap(({ row, cells }) => {
    const problem = found[row]?.refusal;
    if (problem) problems.push({ row, problem });
    return tryRow(row, problems, () => seamSpecOf(cells, args)) ?? [];
  });
  if (problems.length > 0) throw refuseRows(problems, "Correct them, and call again.");
  return { specs, notes };
}

function describeSeam(seam: Seam) {
  const { name, parts, stations, fault } = seam;
  if (fault) return { name, unique_paths: parts, not_measured: fault };
  const range = (key: "gap" | "flush") => {
    const values = stations.map((station) => mm(station[key]));
    return { min: Math.min(...values), max: Math.max(...values), ...seam[key] };
  };
  const verdicts = stations.map((station) => isWithin(seam, station));
  return {
    name,
    unique_paths: parts,
    within_tolerance: verdicts.reduce((all, each) => all && each),
    gap: range("gap"),
    flush: range("flush"),
    length: Math.round(seam.length),
    seen_from: mm3(facingOf(seam)),
    stations: stations.map((station, index) => ({
      at: station.point.clone().round().toArray(),
      gap: mm(station.gap),
      flush: mm(station.flush),
      out: verdicts[index] === false || undefined,
    })),
  };
}

async function takePictures(
  context: MacroContext,
  seams: Seam[],
  folder: string,
): Promise<Json & { faults: string[] }> {
  const { shots, current } = await planShots(
    context,
    [{ variant_sets: [], viewpoint: CURRENT_VIEW }],
    MARKED_SIZE,
  );
  const stemFor = distinctStems();
  const sheetFile = join(folder, `${stemFor("contact_sheet")}.jpg`);
  const tiles = [];
  for (const seam of seams) {
    await context.job.advance(seams.length + tiles.length, 2 * seams.length);
    const pose = seamCamera(seam, current.pose, MARKED_ASPECT);
    const { bytes, faults, warnings } = await takeMarkedPicture(context, first(shots), pose, seamMarks(seam));
    const image = join(folder, `${stemFor(seam.name)}.png`);
    writeWhole(image, bytes);
    const { gap, flush } = describeSeam(seam);
    const caption = `Gap ${gap?.min} to ${gap?.max} / flush ${flush?.min} to ${flush?.max} mm`;
    tiles.push({ image, title: seam.name, caption, warning: faults[0], warnings });
  }
  const sheet = await contactSheet(tiles, 1, MARKED_ASPECT);
  writeWhole(sheetFile, sheet);
  context.attach({ ...(await forAgent(sheet)), file: sheetFile });
  return {
    warnings: unlessEmpty(remarksOn(...tiles)),
    faults: tiles.flatMap(({ title, warning }) => (warning ? `The picture of ${title}: ${warning}` : [])),
    contact_sheet: hostPath(context.settings, sheetFile),
  };
}

export const checkGapAndFlush = macro({
  name: "check_gap_and_flush",
  description:
    "Measures gap and flush at stations along the seam of two panels, or a table of pairs, against nominal values, with a CSV and marked pictures. Use it for shut lines; measure_nodes gives only the smallest distance.",
  phrases: [
    "check gap and flush between the door and the fender",
    "is the shut line even and within tolerance",
    "measure the panel gaps along the seam",
    "does the hood stand proud of the wing",
    "perceived quality report from the gap plan table",
  ],
  wording: ["gap and flush", "gap and flush between"],
  effect: "write_file",
  repeatable: true,
  input,
  async complete(given) {
    const prompt = "Which two panels? Or give a table as rows, table_text or table_path.";
    return { questions: given.unique_paths || hasTable(given) ? [] : [ask("unique_paths", prompt)] };
  },
  async run(args, context) {
    const { vred, settings, job } = context;
    const { specs, notes } = await readSpecs(args, context);
    const { model } = await vred.read({
      parts: { from: "nodes", refs: specs.flatMap(({ parts }) => parts) },
      model: { from: "nodes", fields: ["shown_box"] },
    });
    // Only the pictures touch the scene, since they move the camera and put it back.
    const blocker = editBlocker(context);
    if (blocker) notes.push(`There are no pictures. ${blocker}`);
    const intent = {
      summary: `Measure gap and flush along ${count(specs.length, "seam")}`,
      mutates: !blocker,
    };
    if (context.dryRun)
      return { ...forecast(context, intent), summary: intent.summary, notes: unlessEmpty(notes) };
    await authorize(context, intent);

    const centre = centerOf(union([first(model.rows).shown_box]));
    const seams: Seam[] = [];
    for (const spec of specs) {
      await job.advance(seams.length, 2 * specs.length);
      seams.push(await measureSeam(vred, spec, args.spacing, centre));
    }
    const folder = newOutputFolder(settings, "gap-and-flush");
    const table = join(folder, "stations.csv");
    writeWhole(table, await seamTable(seams));
    const measured = seams.filter(({ fault }) => !fault);
    const { faults, ...pictures } =
      blocker || measured.length === 0 ? { faults: [] } : await takePictures(context, measured, folder);
    const missed = [
      ...seams.flatMap(({ name, fault }) => (fault ? `${name} was not measured. ${fault}` : [])),
      ...faults,
    ];
    await job.advance(2 * specs.length, 2 * specs.length);
    const described = seams.map(describeSeam);
    return {
      out_of_tolerance: unlessEmpty(
        described.filter((seam) => seam.within_tolerance === false).map(({ name }) => name),
      ),
      not_verified: unlessEmpty(missed),
      notes: unlessEmpty(notes),
      verified: missed.length === 0,
      seams: described,
      csv: hostPath(settings, table),
      ...pictures,
    };
  },
});
