import * as z from "zod";
import { commit } from "../changes/commit.ts";
import type { Plan } from "../changes/plan.ts";
import { asToolError, invalid, ToolError } from "../lib/errors.ts";
import { count, groupBy, someOf, unique } from "../lib/lists.ts";
import { pick, referencesFor } from "../lib/names.ts";
import { carriesMaterial, PAINTABLE, type Paintable, planAssignments } from "../scene/materials.ts";
import { labelsOf } from "../scene/nodes.ts";
import { materialName, name, text, uniquePath } from "../tool/inputs.ts";
import type { Args, Context } from "../tool/tool.ts";
import type { Row, Target } from "../vred/protocol.ts";
import { ask, macro } from "./macro.ts";
import { assignmentsFor, MATERIAL_COLUMNS } from "./tables/materials.ts";
import {
  describeProblems,
  hasTable,
  MAX_ROWS,
  notesOnUnused,
  readTable,
  refuseRows,
  tableInputs,
} from "./tables/table.ts";

const input = {
  replace: materialName.optional().describe("The material to replace; name#id where several share the name"),
  material: materialName.optional().describe("The material that replaces it"),
  unique_paths: z.array(uniquePath).max(20_000).optional().describe("Work only within these parts"),
  rows: z
    .array(z.strictObject({ pattern: uniquePath, material: text }))
    .max(MAX_ROWS)
    .optional()
    .describe(
      "A table. A pattern is a whole name with * and ?, or a unique path; a group stands for its geometry",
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
type Chore = Pick<Plan, "summary" | "notes" | "reply"> & { pairs: Pair[] };

function nodesWithin(unique_paths: string[] | undefined) {
  const refs = unique_paths?.length ? unique_paths : undefined;
  return { from: "nodes", refs, expand: "subtree", fields: [...PAINTABLE, "in_environment"] } as const;
}

/** A part can show a material without carrying it. */
function whyNotCarried(old: Target, nodes: Paintable[], materials: Row<"members">[]): string {
  const group = nodes.find((node) => node.material_group?.material.id === old.id)?.material_group;
  if (group) return ` They show it through the material group ${group.path}, so work within that.`;
  const holders = materials.filter(({ members }) => members.some(({ id }) => id === old.id));
  if (holders.length === 0) return "";
  return ` It is a choice of ${labelsOf(holders)}: replace that, or pick another choice with activate_variant.`;
}

async function planReplacement(
  { replace, material: wanted, unique_paths }: Args<typeof input>,
  { vred }: Context,
): Promise<Chore> {
  if (!replace || !wanted) throw invalid("Give replace and material, or a table.");
  const within = nodesWithin(unique_paths);
  const { nodes, materials } = await vred
    .read({
      // Over the whole scene, VRED's own search is far quicker than a walk.
      nodes: within.refs ? within : { from: "nodes", where: { material: replace }, fields: within.fields },
      materials: { from: "materials", fields: ["members"] },
    })
    .catch(async (error) => {
      // The bridge's own refusal suggests no names.
      if (asToolError(error).code === "NOT_FOUND")
        pick(await vred.rows({ from: "materials" }), replace, "material");
      throw error;
    });
  const [old, material] = [
    pick(materials.rows, replace, "material"),
    pick(materials.rows, wanted, "material"),
  ];
  if (old === material) throw invalid(`replace and material are both ${old.name}.`);
  const carriers = nodes.rows.filter((node) => carriesMaterial(node) && node.material?.id === old.id);
  if (carriers.length === 0) {
    const message = `No part${within.refs ? " there" : ""} carries ${old.name}.${whyNotCarried(old, nodes.rows, materials.rows)}`;
    throw new ToolError("NOT_FOUND", message, undefined, {
      tool: "get_used_materials",
      arguments: { unique_paths: within.refs },
    });
  }
  const holders = materials.rows.filter(({ members }) => members.some(({ id }) => id === old.id));
  return {
    summary: `Replace ${old.name} by ${material.name} on ${labelsOf(carriers)}`,
    pairs: carriers.map((node) => ({ node, material })),
    notes: holders.length > 0 ? [`${old.name} stays a choice of ${labelsOf(holders)}.`] : [],
  };
}

async function planTable(args: Args<typeof input>, { vred, settings }: Context): Promise<Chore> {
  if (args.replace ?? args.material) throw invalid("Give replace and material, or a table, not both.");
  const { rows, problems, spare } = await readTable(settings, MATERIAL_COLUMNS, args);
  const { nodes, materials } = await vred.read({
    nodes: nodesWithin(args.unique_paths),
    materials: { from: "materials" },
  });
  const scene = { nodes: nodes.rows.filter((node) => !node.in_environment), materials: materials.rows };
  const pairs = assignmentsFor(rows, scene, args.later_rows_win ?? false, problems);
  if (problems.length > 0 && (!args.skip_bad_rows || pairs.length === 0)) {
    const hasDispute = problems.some((problem) => "other_row" in problem);
    throw refuseRows(
      problems,
      `Mend them, or add ${hasDispute ? "later_rows_win or " : ""}skip_bad_rows to the inputs.`,
    );
  }
  return {
    summary: `Assign ${count(groupBy(pairs, ({ material }) => material.id).size, "material")} to ${count(pairs.length, "part")}`,
    pairs,
    notes: notesOnUnused(spare),
    reply: { skipped: problems.length > 0 ? describeProblems(problems) : undefined },
  };
}

function switchNotes(pairs: Pair[]): string[] {
  const lost = pairs.flatMap(({ node, material }) =>
    node.material?.type === "Switch" && node.material.id !== material.id ? node.material.name : [],
  );
  if (lost.length === 0) return [];
  return [
    `The switch material ${someOf(unique(lost))} is taken off ${count(lost.length, "part")}, so its variants no longer reach there.`,
  ];
}

export const assignMaterials = macro({
  name: "assign_materials",
  description:
    "Replaces one material by another, everywhere or within some parts, or assigns many by a table of name patterns (rows, pasted text, CSV or xlsx). Use it for material changes in bulk.",
  phrases: [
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
    const materials = all.filter(({ type }) => !type.startsWith("Environment"));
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
      ...about
    } = await (hasTable(args) ? planTable : planReplacement)(args, context);
    const planned = planAssignments(pairs);
    // The bridge reads each material back from its node, and takes all back if one did not hold.
    return commit(context, {
      ...about,
      changes: planned.changes,
      notes: [...notes, ...planned.notes, ...switchNotes(pairs)],
    });
  },
});
