import { writeFileSync } from "node:fs";
import { extname } from "node:path";
import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { change } from "../changes/plan.ts";
import { authorize } from "../changes/policy.ts";
import { createFresh, datedStem, hostPath, outputPath } from "../config/folders.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { mm3, union, vector } from "../lib/geometry/boxes.ts";
import { forAgent } from "../lib/images/images.ts";
import { byId, count, first, unique, unlessEmpty } from "../lib/lists.ts";
import { remarksOn } from "../rendering/checks.ts";
import { MARKED_ASPECT, MARKED_SIZE, takeMarkedPicture } from "../rendering/marks.ts";
import { loadBrand } from "../rendering/reports/brand.ts";
import { contactSheet } from "../rendering/reports/contact-sheet.ts";
import { withCopies } from "../rendering/reports/copies.ts";
import { checkWording, DECK_FORMATS, writeDeck } from "../rendering/reports/deck/formats.ts";
import { type Figure, longDate } from "../rendering/reports/deck/layout.ts";
import type { Column } from "../rendering/reports/figure-workbook.ts";
import { planShots } from "../rendering/shots.ts";
import { pickNote, QUOTED_TEXT } from "../scene/annotations.ts";
import { closeUps } from "../scene/close-up.ts";
import { sceneName } from "../scene/scene-name.ts";
import { CURRENT_VIEW } from "../scene/views.ts";
import { name } from "../tool/inputs.ts";
import type { Context } from "../tool/tool.ts";
import type { Row } from "../vred/protocol.ts";
import { macro } from "./macro.ts";

const FORMATS = ["xlsx", ...DECK_FORMATS] as const;
type Format = (typeof FORMATS)[number];

const MAX_ANNOTATIONS = 500;

type Entry = Figure & Row<"note" | "visible"> & { number: number; remarks: string[] };

const COLUMNS: Column<Entry>[] = [
  { header: "No.", width: 6, value: ({ number }) => number },
  { header: "Name", width: 24, value: ({ note }) => note.name },
  { header: "Text", width: 50, value: ({ note }) => note.text },
  { header: "Part", width: 28, value: ({ note }) => note.node?.path },
  ...["X", "Y", "Z"].map((axis, at) => ({
    header: `${axis} (mm)`,
    width: 10,
    value: ({ note }: Entry) => mm3(vector(note.position))[at],
  })),
  { header: "Notes", width: 26, value: ({ remarks }) => remarks.join(" ") },
];

function destination({ settings }: Context, path?: string, given?: Format): { stem: string; format: Format } {
  if (path === undefined) return { stem: datedStem(settings, "annotations"), format: given ?? "xlsx" };
  const file = outputPath(
    settings,
    path,
    FORMATS.map((format) => `.${format}`),
  );
  const format = extname(file).slice(1).toLowerCase() as Format;
  if (given && given !== format) throw invalid(`'${path}' does not end in .${given}, as format asks.`);
  return { stem: file.slice(0, -extname(file).length), format };
}

export const exportAnnotations = macro({
  name: "export_annotations",
  description:
    "Writes the scene's annotations, each with a marked picture of its place, as a spreadsheet, a deck or a PDF. Use it to hand notes to people without VRED.",
  phrases: [
    "export the annotations to Excel",
    "issue list of all notes with a picture each",
    "send the sticky notes to engineering as a PDF",
    "PowerPoint with a slide for each callout",
    "report of the comments in the scene with screenshots",
  ],
  wording: ["export annotations"],
  effect: "write_file",
  input: {
    format: z.enum(FORMATS).optional().describe("Default: as path ends, else xlsx"),
    path: name.optional().describe("In the output folder; a taken name gets a number"),
    names: z.array(name).min(1).max(MAX_ANNOTATIONS).optional().describe("Default: all"),
    except: z.array(name).min(1).max(MAX_ANNOTATIONS).optional().describe("Names, or words of their text"),
    title: name.default("Annotations"),
  },
  async run({ title, names, except = [], ...args }, context) {
    const { vred, settings, job } = context;
    const { stem, format } = destination(context, args.path, args.format);
    const tables = await vred.read({
      all: { from: "annotations", fields: ["note", "visible"] },
      model: { from: "nodes", fields: ["shown_box"] },
    });
    const named = (references: string[]) => unique(references.map((each) => pickNote(tables.all.rows, each)));
    const leftOut = named(except);
    const rows = (names ? named(names) : tables.all.rows).filter((row) => !leftOut.includes(row));
    if (rows.length === 0 && leftOut.length > 0) throw invalid("except leaves no annotation to export.");
    const left_out = unlessEmpty(leftOut.map(({ name }) => name));
    const total = rows.length;
    if (total === 0)
      throw new ToolError("NOT_FOUND", "The scene has no annotations. add_annotation makes one.");
    if (total > MAX_ANNOTATIONS)
      throw new ToolError(
        "LIMIT_EXCEEDED",
        `The scene has ${total} annotations. Give up to ${MAX_ANNOTATIONS} as names.`,
      );
    const scene = vred.scene.file && sceneName(vred.scene.file);
    const wording = rows.flatMap(({ note }) => [note.name, note.text, note.node?.name ?? ""]);
    await checkWording([format], [title, scene, ...wording]);
    const brand = await loadBrand(settings);
    const { shots, current } = await planShots(
      context,
      [{ variant_sets: [], viewpoint: CURRENT_VIEW }],
      MARKED_SIZE,
    );
    const intent = { summary: `Export ${count(total, "annotation")} as ${format}, with a picture each` };
    if (context.dryRun) return { ...forecast(context, intent), ...intent, total, left_out };
    await authorize(context, intent);

    // VRED's own labels would cover the places, so they are hidden for each picture.
    const changes = tables.all.rows.filter((row) => row.visible).map((row) => change(row, "visible", false));
    const shot = { ...first(shots), job: { ...first(shots).job, changes } };
    const targets = rows.flatMap(({ note }) => note.node ?? []);
    const parts = byId(await vred.rows({ from: "nodes", targets, fields: ["shown"] }));
    const closeUp = closeUps(vred, current.pose, union([first(tables.model.rows).shown_box]));
    return withCopies(MARKED_SIZE.width, async (copy) => {
      const entries: (Entry & { warnings: string[] })[] = [];
      for (const [index, row] of rows.entries()) {
        await job.advance(index, total);
        const { note, visible } = row;
        const [number, position] = [index + 1, vector(note.position)];
        const { camera, blocker } = await closeUp(position);
        const { bytes, faults, warnings } = await takeMarkedPicture(context, shot, camera, [
          { position, label: String(number) },
        ]);
        const remarks = [
          ...(visible ? [] : ["The annotation is hidden."]),
          ...(note.node && !parts.get(note.node.id)?.shown
            ? ["Its part is hidden or discarded, and so not in the picture."]
            : []),
          ...(blocker ? ["Its point lies inside or behind a part."] : []),
        ];
        entries.push({
          ...row,
          number,
          remarks: [...faults, ...warnings, ...remarks],
          warnings: [...warnings, ...remarks.map((remark) => `Picture ${number}: ${remark}`)],
          copies: await copy(bytes),
          aspect: MARKED_ASPECT,
          title: `${number}. ${note.name}`,
          caption: [note.node?.name, `${mm3(position).join(", ")} mm`, ...remarks]
            .filter(Boolean)
            .join(" · "),
          body: note.text,
          warning: faults.join(" ") || undefined,
        });
      }
      await job.advance(total, total);

      const file = createFresh(`${stem}.${format}`, (fresh) => writeFileSync(fresh, "", { flag: "wx" }));
      if (format === "xlsx") {
        const { writeWorkbook } = await import("../rendering/reports/figure-workbook.ts");
        await writeWorkbook(file, "Annotations", COLUMNS, entries);
      } else {
        const facts = [scene, count(total, "annotation"), longDate()].filter(Boolean);
        await writeDeck(format, file, { title, facts, brand, figures: entries });
      }
      const tiles = entries.map((entry) => ({ ...entry, image: entry.copies.large }));
      context.attach(await forAgent(await contactSheet(tiles, 1, MARKED_ASPECT)));
      const faults = entries.flatMap(({ number, warning }) =>
        warning ? `Picture ${number}: ${warning}` : [],
      );
      return {
        verified: faults.length === 0,
        not_verified: unlessEmpty(faults),
        warnings: unlessEmpty(remarksOn(...entries)),
        path: hostPath(settings, file),
        total,
        left_out,
        quoted_text: QUOTED_TEXT,
      };
    });
  },
});
