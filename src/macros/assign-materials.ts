import * as z from "zod";
import { commit } from "../changes/commit.ts";
import type { Plan } from "../changes/plan.ts";
import { asToolError, invalid, ToolError } from "../lib/errors.ts";
import { byId, count, groupBy, someOf, unique } from "../lib/lists.ts";
import { pick, referencesFor } from "../lib/names.ts";
import { describeProblems, listNote, refuseRows } from "../lib/tables/problems.ts";
import { MAX_ROWS } from "../lib/tables/table.ts";
import { BINS, withoutDiscarded } from "../scene/discarding.ts";
import { resolveMaterial } from "../scene/material-references.ts";
import {
  carriesMaterial,
  coverWarnings,
  isEnvironment,
  PAINTABLE,
  type Paintable,
  pickForParts,
  planAssignments,
  replaced,
} from "../scene/materials.ts";
import { labelsOf } from "../scene/nodes.ts";
import { materialName, name, text, uniquePaths } from "../tool/inputs.ts";
import { hasTable, readTable, tableInputs } from "../tool/tables.ts";
import type { Args, Context } from "../tool/tool.ts";
import type { Row, Target } from "../vred/protocol.ts";
import { targetsIn, type Worn } from "../vred/target.ts";
import { ask, macro } from "./macro.ts";
import { assignmentsFor, MATERIAL_COLUMNS, withMaterialNames } from "./tables/materials.ts";
import { partFinder } from "./tables/parts.ts";

const input = {
  replace: materialName.optional().describe("The material to replace; name#id where several share the name"),
  material: materialName.optional().describe("The material that replaces it, or of:NODE"),
  unique_paths: uniquePaths.optional().describe("Work only within these parts. Default: the whole scene"),
  rows: z
    .array(z.strictObject({ pattern: z.string().max(100_000), material: text }))
    .min(1)
    .max(MAX_ROWS)
    .optional()
    .describe(
      "A table. A pattern is a whole name with * and ?, a part number or a unique path; a group stands for its geometry",
    ),
  ...tableInputs,
  columns: z
    .strictObject({ pattern: name.optional(), material: name.optional() })
    .optional()
    .describe("The table's own headers"),
  later_rows_win: z.boolean().optional().describe("Where two rows claim one node"),
  skip_bad_rows: z.boolean().optional().describe("Apply the other rows. Ask the user first"),
};

type Pair = { node: Paintable; material: Target };
type Chore = Pick<Plan, "summary" | "warnings" | "notes" | "lastingNotes" | "skipped" | "reply"> & {
  pairs: Pair[];
};

function nodesWithin(refs: string[] | undefined) {
  return { from: "nodes", refs, expand: "subtree", fields: [...PAINTABLE, "in_environment"] } as const;
}

type Wearer = Paintable & Row<"wears">;

/** Sorts the parts that carry or show a material by whether a new material on them takes its place. */
function wearersOf(old: Target, nodes: Wearer[]): { carriers: Wearer[]; groupsOutside: string[] } {
  const shows = (node: Wearer) => node.wears?.some(({ id }) => id === old.id);
  const carriers = nodes.filter(
    (node) =>
      carriesMaterial(node) &&
      (targetsIn(node.material).some(({ id }) => id === old.id) || (!node.material_group && shows(node))),
  );
  const reached = byId(carriers);
  const groups = nodes.filter(shows).flatMap(({ material_group: group }) => group ?? []);
  return {
    carriers,
    groupsOutside: unique(groups.filter(({ id }) => !reached.has(id)).map(({ path }) => path)),
  };
}

/** The material goes, and so does a switch material that shows it. */
function replacedOn({ material: worn, wears, material_group }: Wearer, old: Target, material: Target): Worn {
  const showsOld = worn && !material_group && wears?.some(({ id }) => id === old.id);
  return replaced(worn, new Set([old.id, ...(showsOld ? [worn.id] : [])]), material);
}

async function planReplacement(
  { unique_paths: refs, ...args }: Args<typeof input>,
  { vred }: Context,
): Promise<Chore> {
  if (!args.replace || !args.material) throw invalid("Give replace and material, or a table.");
  const replace = await resolveMaterial(vred, args.replace);
  const wanted = await resolveMaterial(vred, args.material);
  const { nodes, materials, bins } = await vred
    .read({
      nodes: {
        // Over the whole scene, VRED's own search is far quicker than a walk.
        ...(refs ? nodesWithin(refs) : { from: "nodes", where: { material: replace } }),
        fields: [...PAINTABLE, "wears"],
      },
      materials: { from: "materials", fields: ["members"] },
      bins: BINS,
    })
    .catch(async (error) => {
      // The bridge's own refusal suggests no names.
      if (asToolError(error).code === "NOT_FOUND")
        pick(await vred.rows({ from: "materials" }), replace, "material");
      throw error;
    });
  const [old, material] = [pick(materials.rows, replace, "material"), pickForParts(materials.rows, wanted)];
  if (old === material) throw invalid(`replace and material are both ${old.name}.`);
  const { carriers, groupsOutside } = wearersOf(old, withoutDiscarded(nodes.rows, bins.rows));
  const holders = materials.rows.filter(({ members }) => members.some(({ id }) => id === old.id));
  const throughGroups =
    groupsOutside.length > 0 &&
    `Parts there show ${old.name} through the material group ${someOf(groupsOutside)}, which is outside unique_paths. Work within that group to change them.`;
  if (carriers.length === 0) {
    const asChoice =
      holders.length > 0 &&
      `It is a choice of ${labelsOf(holders)}: replace that, or pick another choice with activate_variant.`;
    const message = `No part${refs ? " there" : ""} carries ${old.name}. ${throughGroups || asChoice || ""}`;
    throw new ToolError("NOT_FOUND", message.trim(), undefined, {
      tool: "get_used_materials",
      arguments: { unique_paths: refs },
    });
  }
  return {
    summary: `Replace ${old.name} by ${material.name} on ${labelsOf(carriers)}`,
    pairs: carriers.map((node) => ({ node, material: replacedOn(node, old, material) })),
    skipped: throughGroups ? [throughGroups] : [],
    lastingNotes: holders.length > 0 ? [`${old.name} stays a choice of ${labelsOf(holders)}.`] : [],
  };
}

async function planTable(args: Args<typeof input>, { vred, settings }: Context): Promise<Chore> {
  if (args.replace ?? args.material) throw invalid("Give replace and material, or a table, not both.");
  const { rows: written, problems, notes } = await readTable(settings, MATERIAL_COLUMNS, args);
  const rows = await withMaterialNames(vred, written, problems);
  const { nodes, materials, bins } = await vred.read({
    nodes: nodesWithin(args.unique_paths),
    materials: { from: "materials" },
    bins: BINS,
  });
  const parts = withoutDiscarded(nodes.rows, bins.rows).filter((node) => !node.in_environment);
  const finder = await partFinder(
    parts,
    rows.flatMap(({ cells }) => cells.pattern),
    () => vred.rows({ ...nodesWithin(args.unique_paths), fields: ["metadata"], pathless: true }),
  );
  const scene = { nodes: parts, find: finder.find, materials: materials.rows };
  const pairs = assignmentsFor(rows, scene, args.later_rows_win ?? false, problems);
  notes.unshift(...listNote("Found by part number", [...finder.byNumber]));
  if (problems.length > 0 && (!args.skip_bad_rows || pairs.length === 0)) {
    const hasDispute = problems.some((problem) => "other_row" in problem);
    throw refuseRows(
      problems,
      `Mend them, or add ${hasDispute ? "later_rows_win or " : ""}skip_bad_rows to the inputs.`,
    );
  }
  const skipped = problems.length > 0 ? describeProblems(problems) : undefined;
  if (skipped) notes.unshift(`Bad rows skipped: ${someOf(skipped.rows.map(String), 10)}.`);
  return {
    summary: `Assign ${count(groupBy(pairs, ({ material }) => material.id).size, "material")} to ${count(pairs.length, "part")}`,
    pairs,
    warnings: coverWarnings(pairs, "use replace: NAME with material and unique_paths"),
    notes,
    reply: { skipped },
  };
}

export const assignMaterials = macro({
  name: "assign_materials",
  description:
    "Replaces one material by another, everywhere or within some parts, or assigns many by a table of names or part numbers (rows, pasted text, CSV or xlsx). Use it for material changes in bulk.",
  phrases: [
    "move every surface on the old paint over to the new one",
    "replace all the chrome with black plastic",
    "swap the leather for alcantara in the interior",
    "use carbon instead of piano black everywhere",
    "de-chrome the car",
    "assign materials from this spreadsheet",
    "apply the colour and trim list to the CAD data",
    "map materials to parts by their names",
    "dress the imported model from the CMF sheet",
    "everything that is rubber should become matte plastic",
    "shade the parts according to the bill of materials",
    "find and replace a shader across the scene",
    "distribute materials by node names",
  ],
  wording: ["replace material"],
  input,
  async complete(given, { vred }) {
    if (hasTable(given) || (given.replace && given.material)) return {};
    const all = await vred.rows({ from: "materials", fields: ["node_count"] });
    const materials = all.filter((each) => !isEnvironment(each));
    const inUse = materials.filter(({ node_count }) => node_count > 0);
    const reference = referencesFor(all);
    const orTable = given.material ? "" : " Or give a table as rows, table_text or table_path.";
    const questions = [];
    if (!given.replace)
      questions.push(ask("replace", `Which material is to be replaced?${orTable}`, inUse.map(reference)));
    if (!given.material) questions.push(ask("material", "By which material?", materials.map(reference)));
    return { questions };
  },
  async run(args, context) {
    const {
      pairs,
      notes = [],
      lastingNotes = [],
      ...about
    } = await (hasTable(args) ? planTable : planReplacement)(args, context);
    const planned = planAssignments(pairs);
    // The bridge reads each material back from its node, and takes all back if one did not hold.
    return commit(context, {
      ...about,
      changes: planned.changes,
      notes: [...notes, ...planned.notes],
      lastingNotes: [...lastingNotes, ...planned.lastingNotes],
    });
  },
});
