import { change, type Plan } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { byId, count, groupBy, idsOf, reachable, someOf, unique } from "../lib/lists.ts";
import { pick } from "../lib/names.ts";
import { type NodeSelection, selecting } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import type { Row, Target } from "../vred/protocol.ts";
import { atLeastOne, labelsOf } from "./nodes.ts";

/** The fields that assigning a material needs. */
export const PAINTABLE = ["material", "material_group", "clones", "parent", "disabled"] as const;
export type Paintable = Row<(typeof PAINTABLE)[number]>;

export function carriesMaterial(node: Target): boolean {
  return node.type === "Geometry" || node.type === "MaterialGroup";
}

/** The material that a node shows, and the switch materials and the material group that it comes through. */
export function describeWorn({ wears = [], material_group }: Row<"wears" | "material_group">) {
  const names = wears.map(({ name }) => name);
  return {
    material: names.at(-1),
    through: names.length > 1 ? names.slice(0, -1) : undefined,
    material_group: names.length > 0 ? material_group?.path : undefined,
  };
}

/**
 * The nodes whose material must change for `roots` to show a new one. A geometry or material group
 * stands for itself unless `recursive`; any other node for all such nodes below it.
 */
export function surfacesOf<R extends Paintable>(roots: Target[], subtree: R[], recursive: boolean): R[] {
  const [nodes, children] = [byId(subtree), groupBy(subtree, (node) => node.parent)];
  const isOpened = (root: Target) => recursive || !carriesMaterial(root) || nodes.get(root.id)?.disabled;
  const opened = reachable(idsOf(roots.filter(isOpened)), (id) => idsOf(children.get(id)));
  for (const { id } of roots) opened.add(id);
  return [...opened].flatMap((id) => nodes.get(id) ?? []).filter(carriesMaterial);
}

function switchNotes(pairs: { node: Paintable; material: Target }[]): string[] {
  const lost = pairs.flatMap(({ node, material }) =>
    node.material?.type === "Switch" && node.material.id !== material.id ? node.material.name : [],
  );
  if (lost.length === 0) return [];
  return [
    `The switch material ${someOf(unique(lost))} is taken off ${count(lost.length, "part")}, so its variants no longer reach there.`,
  ];
}

/** The assignments, with notes on the switches that they replace and the material groups that override them. */
export function planAssignments(
  pairs: { node: Paintable; material: Target }[],
): Required<Pick<Plan, "changes" | "notes">> {
  const assigned = new Map(pairs.map(({ node, material }) => [node.id, material.id]));
  const masked = pairs.flatMap(({ node, material }) => {
    const group = node.material_group;
    return group && (assigned.get(group.id) ?? group.material.id) !== material.id ? [{ node, group }] : [];
  });
  const notes = [...groupBy(masked, ({ group }) => group.path)].slice(0, 5).map(([path, nodes]) => {
    const names = labelsOf(nodes.map(({ node }) => node));
    return `Assigned but not displayed on ${names}: the material group ${path} overrides it. Assign to that group to see it.`;
  });
  return {
    changes: pairs.map(({ node, material }) => change(node, "material", material)),
    notes: [...switchNotes(pairs), ...notes],
  };
}

export async function planPainting(
  vred: Vred,
  selection: NodeSelection,
  reference: string,
  recursive: boolean,
): Promise<Plan> {
  const { roots, subtree, materials } = await vred.read({
    roots: selecting(selection),
    subtree: { ...selecting(selection), expand: "subtree", fields: PAINTABLE },
    materials: { from: "materials" },
  });
  const material = pick(materials.rows, reference, "material");
  const found = surfacesOf(atLeastOne(roots.rows), subtree.rows, recursive);
  // A search by material finds a material group with all in it, which keeps its own materials.
  const groups = byId(selection.where?.material && !recursive ? found : []);
  const surfaces = found.filter(({ material_group }) => !groups.has(material_group?.id ?? -1));
  if (surfaces.length === 0) throw invalid(`There is no geometry in ${labelsOf(roots.rows)}.`);
  const summary = `Apply ${material.name} to ${labelsOf(roots.rows)}`;
  return { summary, ...planAssignments(surfaces.map((node) => ({ node, material }))) };
}
