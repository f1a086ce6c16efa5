import { asToolError, type ErrorCode } from "../../lib/errors.ts";
import { byId, first, groupBy, idsOf, reachable } from "../../lib/lists.ts";
import { type Problem, problemOf, tryRow } from "../../lib/tables/problems.ts";
import type { TableRow } from "../../lib/tables/table.ts";
import { resolveMaterial } from "../../scene/material-references.ts";
import { carriesMaterial, type Paintable, pickForParts, surfacesOf } from "../../scene/materials.ts";
import { labelOf } from "../../scene/nodes.ts";
import type { Vred } from "../../vred/client.ts";
import type { Target } from "../../vred/protocol.ts";

/** Works out which surface gets which material from a table of name patterns. */

export const MATERIAL_COLUMNS = {
  pattern: {
    headers: [
      "pattern",
      "part",
      "node",
      "name",
      "name pattern",
      "part name",
      "node name",
      "object",
      "component",
      "unique path",
    ],
    required: true,
  },
  material: { headers: ["material", "material name", "new material", "shader", "finish"], required: true },
};

type MaterialRows = TableRow<keyof typeof MATERIAL_COLUMNS>[];

/** Any other error, such as a lost connection, is not the row's. */
const OF_ONE_ROW: ErrorCode[] = ["INVALID_ARGUMENTS", "NOT_FOUND", "NODE_NOT_FOUND", "AMBIGUOUS_NAME"];

/** The rows with a name in place of each `of:NODE`. A row where that fails goes to `problems`. */
export async function withMaterialNames(vred: Vred, rows: MaterialRows, problems: Problem[]) {
  const named: MaterialRows = [];
  for (const [reference, alike] of groupBy(rows, ({ cells }) => first(cells.material))) {
    try {
      const material = [await resolveMaterial(vred, reference)];
      named.push(...alike.map((row) => ({ ...row, cells: { ...row.cells, material } })));
    } catch (thrown) {
      const error = asToolError(thrown);
      if (!OF_ONE_ROW.includes(error.code)) throw thrown;
      problems.push(...alike.map(({ row }) => problemOf(row, error)));
    }
  }
  return named.sort((a, b) => a.row - b.row);
}

interface Claim {
  row: number;
  material: Target;
}
type Assignment = Claim & { node: Paintable };

/** Each surface with the rows that name it or, failing that, the nearest group above it. */
function claimsOnSurfaces(
  nodes: Paintable[],
  named: Map<number, Claim[]>,
): { node: Paintable; claims: Claim[] }[] {
  const [all, children] = [byId(nodes), groupBy(nodes, (node) => node.parent)];
  const fromAbove = new Map<number, Claim[] | undefined>();
  const waiting = nodes.filter((node) => !all.has(node.parent ?? -1));
  for (const node of waiting) {
    const handedDown = (!carriesMaterial(node) && named.get(node.id)) || fromAbove.get(node.id);
    for (const child of children.get(node.id) ?? []) {
      fromAbove.set(child.id, handedDown);
      waiting.push(child);
    }
  }
  const roots = nodes.filter(({ id }) => named.has(id));
  return surfacesOf(roots, nodes, false).map((node) => ({
    node,
    claims: named.get(node.id) ?? fromAbove.get(node.id) ?? [],
  }));
}

/** Adds what it cannot settle to `problems`. A surface that two rows dispute is left out. */
export function assignmentsFor(
  rows: MaterialRows,
  scene: { nodes: Paintable[]; materials: Target[]; find(pattern: string): Paintable[] },
  laterRowsWin: boolean,
  problems: Problem[],
): Assignment[] {
  const all = byId(scene.nodes);
  const holdsSurface = reachable(idsOf(scene.nodes.filter(carriesMaterial)), (id) => [
    all.get(id)?.parent ?? id,
  ]);

  const named = new Map<number, Claim[]>();
  for (const { row, cells } of rows) {
    const material = tryRow(row, problems, () => pickForParts(scene.materials, first(cells.material)));
    const nodes = tryRow(row, problems, () => scene.find(first(cells.pattern)));
    if (!material || !nodes) continue;
    if (!nodes.some(({ id }) => holdsSurface.has(id)))
      problems.push({ row, problem: `There is no geometry in '${first(cells.pattern)}'.` });
    const claim = { row, material };
    for (const { id } of nodes) {
      // Two materials are enough to tell of a dispute, and the latest row is kept.
      const rival = named.get(id)?.findLast((other) => other.material.id !== material.id);
      named.set(id, rival ? [rival, claim] : [claim]);
    }
  }

  // Clones share one material, so the rows that claim any of them compete.
  const families = groupBy(claimsOnSurfaces(scene.nodes, named), ({ node }) => node.clones?.group ?? node.id);
  const reported = new Set<string>();
  return [...families.values()].flatMap((family) => {
    const claims = family.flatMap(({ node, claims }) => claims.map((claim) => ({ ...claim, node })));
    const last = claims.reduce((a, b) => (b.row > a.row ? b : a));
    const rivals = laterRowsWin ? [] : claims.filter(({ material }) => material.id !== last.material.id);
    if (rivals.length === 0) return family.map(({ node }) => ({ ...last, node }));
    for (const rival of rivals) {
      if (reported.size === reported.add(`${rival.row} ${last.row}`).size) continue;
      const whom = rival.node === last.node ? "it" : "its clone, which shares its material,";
      const problem = `It gives ${labelOf(last.node)} ${last.material.name}, but row ${rival.row} gives ${whom} ${rival.material.name}.`;
      problems.push({ row: last.row, problem, other_row: rival.row, unique_path: last.node.path });
    }
    return [];
  });
}
