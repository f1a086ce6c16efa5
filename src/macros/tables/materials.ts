import { ToolError } from "../../lib/errors.ts";
import { byId, first, groupBy, idsOf, reachable } from "../../lib/lists.ts";
import { fold, nearest, pick } from "../../lib/names.ts";
import { wildcardTest } from "../../lib/patterns.ts";
import { type Problem, tryRow } from "../../lib/tables/problems.ts";
import type { TableRow } from "../../lib/tables/table.ts";
import { carriesMaterial, type Paintable, surfacesOf } from "../../scene/materials.ts";
import { labelOf } from "../../scene/nodes.ts";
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

// Near names cost a pass over the scene each, and only the first problems are shown.
const MAX_SUGGESTIONS = 25;

interface Claim {
  row: number;
  material: Target;
}
export type Assignment = Claim & { node: Paintable };

function nodeFinder(nodes: Paintable[]): (pattern: string) => Paintable[] {
  const byName = groupBy(nodes, (node) => fold(node.name));
  const byPath = new Map(nodes.map((node) => [node.path, node]));
  const names = [...byName.keys()];
  let misses = 0;
  return (pattern) => {
    const atPath = byPath.get(pattern);
    if (atPath) return [atPath];
    const matches = /[*?]/.test(pattern) ? names.filter(wildcardTest(fold(pattern))) : [fold(pattern)];
    const found = matches.flatMap((name) => byName.get(name) ?? []);
    if (found.length > 0) return found;
    const near = misses++ < MAX_SUGGESTIONS ? nearest(pattern.replaceAll("*", ""), names, String, 3) : [];
    const details = near.length > 0 ? { near: near.map((name) => byName.get(name)?.[0]?.name) } : {};
    throw new ToolError("NODE_NOT_FOUND", `No node matches '${pattern}'.`, details);
  };
}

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
  rows: TableRow<keyof typeof MATERIAL_COLUMNS>[],
  scene: { nodes: Paintable[]; materials: Target[] },
  laterRowsWin: boolean,
  problems: Problem[],
): Assignment[] {
  const find = nodeFinder(scene.nodes);
  const all = byId(scene.nodes);
  const holdsSurface = reachable(idsOf(scene.nodes.filter(carriesMaterial)), (id) => [
    all.get(id)?.parent ?? id,
  ]);

  const named = new Map<number, Claim[]>();
  for (const { row, cells } of rows) {
    const material = tryRow(row, problems, () => pick(scene.materials, first(cells.material), "material"));
    const nodes = tryRow(row, problems, () => find(first(cells.pattern)));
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
