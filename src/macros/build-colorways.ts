import * as z from "zod";
import { commit } from "../changes/commit.ts";
import { creation } from "../changes/plan.ts";
import { hexFromLinear } from "../lib/colors.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { byId, count, mapValues } from "../lib/lists.ts";
import { fold, matching, referencesFor } from "../lib/names.ts";
import { withSetNames } from "../lib/set-names.ts";
import { type Problem, refuseRows } from "../lib/tables/problems.ts";
import { shownBy } from "../scene/material-references.ts";
import { FINISH_NAMES, planMaterial, planMaterialCopy } from "../scene/paints.ts";
import {
  type MaterialRow,
  pickSwitchMaterial,
  planChoices,
  SWITCH_MATERIAL_FIELDS,
} from "../scene/switch-materials.ts";
import { destinationGroup } from "../scene/variant-groups.ts";
import { checkByExecuting } from "../scene/variant-trial.ts";
import { hasVariantService } from "../scene/variants.ts";
import { color, materialName, name } from "../tool/inputs.ts";
import { hasTable, readTable, tableInputs } from "../tool/tables.ts";
import type { Args, Context } from "../tool/tool.ts";
import type { Row, Target } from "../vred/protocol.ts";
import { ask, macro } from "./macro.ts";
import { COLOR_COLUMNS, type Colorway, colorwaysIn, RGB_SCALES } from "./tables/colors.ts";

const MAX_COLORWAYS = 500;
const COLORWAYS_SHOWN = 20;

const input = {
  rows: z
    .array(z.strictObject({ name, color, finish: z.enum(FINISH_NAMES).optional() }))
    .min(1)
    .max(MAX_COLORWAYS)
    .optional()
    .describe("color is #RRGGBB in sRGB, or three linear numbers"),
  switch_material: materialName.describe("The switch material that gets the paints"),
  create: z.boolean().optional().describe("The switch material is new"),
  group: name.optional().describe("Variant group. Default: that of the switch's sets"),
  set_name_pattern: name.optional().describe("As Trim_{nn} (next free number) or P_{name}"),
  ...tableInputs,
  columns: z
    .strictObject(mapValues(COLOR_COLUMNS, () => name.optional()))
    .optional()
    .describe("The table's own headers"),
  rgb_scale: z.enum(RGB_SCALES).optional().describe("Of R, G and B columns"),
};

async function readColorways({ rows, ...source }: Args<typeof input>, { settings }: Context) {
  if (rows && hasTable(source)) throw invalid("Give the colours as rows or as a table, not both.");
  if (rows) {
    const colorways = rows.map((each, at) => ({ ...each, row: at + 1, name: each.name.trim() }));
    return { colorways, problems: [], notes: [] };
  }
  if (!hasTable(source)) throw invalid("Give the colours as rows, table_text or table_path.");
  const table = await readTable(settings, COLOR_COLUMNS, source);
  if (table.rows.length > MAX_COLORWAYS)
    throw new ToolError(
      "LIMIT_EXCEEDED",
      `That is ${table.rows.length} colours, and one call makes at most ${MAX_COLORWAYS}.`,
    );
  return { ...table, colorways: colorwaysIn(table.rows, source.rgb_scale, table.problems) };
}

function nameProblems(
  rows: Pick<Colorway, "row" | "name">[],
  holders: { name: string }[],
  kind: string,
): Problem[] {
  const taken = new Map(holders.map(({ name }) => [fold(name), kind]));
  return rows.flatMap(({ row, name }) => {
    const holder = taken.get(fold(name));
    if (!holder) taken.set(fold(name), `row ${row}`);
    if (name.startsWith("!"))
      return { row, problem: "A name that begins with ! would be taken for one of VRED's own states." };
    return holder ? { row, problem: `'${name}' is already the name of ${holder}.` } : [];
  });
}

/** A new colour of a leather or a plastic is no car paint, but a copy of the choice that the switch shows. */
function nonPaintToCopy<R extends Row<"members" | "choice" | "look">>(subject: R, all: R[]): R | undefined {
  const rows = byId(all);
  const choices = subject.members.flatMap(({ id }) => rows.get(id) ?? []).map((each) => shownBy(each, all));
  if (choices.some(({ type }) => type.endsWith("Carpaint"))) return undefined;
  return [shownBy(subject, all), ...choices].find(({ look }) => look.color);
}

/** The one group whose sets do nothing but pick from this switch, if there is one. */
function groupOfItsSets(
  subject: MaterialRow | undefined,
  sets: Row<"states" | "group">[],
): string | undefined {
  const own = sets.filter(({ states }) => states.length === 1 && states[0]?.ids.includes(subject?.id ?? -1));
  const groups = new Set(own.map(({ group }) => group));
  return groups.size === 1 ? [...groups][0] : undefined;
}

export const buildColorways = macro({
  name: "build_colorways",
  description:
    "Makes a car paint (or a copy of the switch's leather or plastic), a choice of a switch material and a variant set for each colour of a list (rows, pasted text, CSV or xlsx). Use it to set up new colours for a review.",
  phrases: [
    "build the colourways from this colour list",
    "create paints from these hex codes",
    "here are the new exterior colours with their RGB values",
    "import the colour palette spreadsheet",
    "add six new paint colours as variants",
    "set up next year's paint range from the CMF sheet",
  ],
  input,
  async complete(given, { vred }) {
    const questions = [];
    if (!given.rows && !given.table_text && !given.table_path)
      questions.push(ask("rows", "Which colours? Or give a table as table_text or table_path."));
    if (!given.switch_material) {
      const all = await vred.rows({ from: "materials" });
      const switches = all.filter(({ type }) => type === "Switch").map(referencesFor(all));
      questions.push(
        ask("switch_material", "Which switch material gets the paints? For a new one, add create.", switches),
      );
    }
    return { questions };
  },
  async run(args, context) {
    const { vred } = context;
    const { colorways, problems, notes } = await readColorways(args, context);
    const [{ materials, sets }, canPin] = await Promise.all([
      vred.read({
        materials: { from: "materials", fields: [...SWITCH_MATERIAL_FIELDS, "choice", "look", "layers"] },
        sets: { from: "variant_sets", fields: ["states", "group"] },
      }),
      hasVariantService(vred),
    ]);
    const subject = args.create ? undefined : pickSwitchMaterial(materials.rows, args.switch_material);
    const switchName = subject?.name ?? args.switch_material;
    if (
      !canPin &&
      matching(
        materials.rows.filter(({ choices }) => choices),
        switchName,
      ).length > 1
    )
      throw invalid(
        `Several switch materials are called '${switchName}', and this VRED's variant sets find one by name. Rename it first.`,
      );
    const named = withSetNames(colorways, args.set_name_pattern, sets.rows);
    const ofPaints = nameProblems(colorways, [...materials.rows, { name: switchName }], "a material");
    const ofSets = nameProblems(
      named.map(({ row, set }) => ({ row, name: set })),
      sets.rows,
      "a variant set",
    );
    const faults = [
      ...problems,
      ...ofPaints,
      ...ofSets.filter(({ row }) => !ofPaints.some((each) => each.row === row)),
    ];
    if (faults.length > 0) throw refuseRows(faults, "Mend them, or leave them out.");

    const original = subject && nonPaintToCopy(subject, materials.rows);
    const paints = colorways.map(({ name, color, finish }) =>
      original && !finish
        ? { ...planMaterialCopy(name, original, { color }), basis: { like: original.name } }
        : {
            ...planMaterial(name, undefined, { color, finish: finish ?? "gloss" }),
            basis: { finish: finish ?? "gloss" },
          },
    );
    const choices = planChoices(
      materials.rows,
      subject ?? switchName,
      paints.map(({ target }) => target),
    );
    const wanted = args.group ?? groupOfItsSets(subject, sets.rows) ?? switchName.replaceAll("/", " ");
    const group = destinationGroup(sets.rows, wanted, canPin);
    const stateOf = (name: string, item: Target) => [{ type: "Material", item, value: name }];
    const isUnused =
      subject?.node_count === 0 &&
      !materials.rows.some(({ members }) => members.some(({ id }) => id === subject.id));
    const plan = {
      summary: `Build ${count(colorways.length, "colourway")} for ${switchName}`,
      changes: [
        ...paints.flatMap(({ changes }) => changes),
        ...choices.changes,
        ...named.map(({ name, set }) =>
          creation("variant_set", { name: set, group, states: stateOf(name, choices.target) }),
        ),
      ],
      warnings: isUnused
        ? [`No part carries ${switchName}, so a review would not show the colours.`]
        : choices.notes,
      notes,
      reply: {
        changes: undefined,
        group,
        variant_sets: named.map(({ set }) => set),
        paints: colorways
          .slice(0, COLORWAYS_SHOWN)
          .map(({ name, color }, at) => ({ name, color_srgb: hexFromLinear(color), ...paints[at]?.basis })),
      },
    };
    return commit(context, plan, async () => {
      const item =
        subject ??
        pickSwitchMaterial(
          await vred.rows({ from: "materials", fields: SWITCH_MATERIAL_FIELDS }),
          switchName,
        );
      return checkByExecuting(
        vred,
        named.map(({ name, set }) => ({ name: set, states: stateOf(name, item), isNew: true })),
      );
    });
  },
});
