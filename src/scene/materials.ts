import { change, type Plan } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { byId, count, groupBy, idsOf, reachable, someOf, unique } from "../lib/lists.ts";
import { fold, pick } from "../lib/names.ts";
import { type NodeSelection, selecting } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import type { Row, Target } from "../vred/protocol.ts";
import { targetOf, targetsIn, type Worn } from "../vred/target.ts";
import { Kinship } from "./kinship.ts";
import { atLeastOne, labelsOf, refuseExceptedClones, refuseExceptedContents } from "./nodes.ts";

/** The fields that assigning a material needs. */
export const PAINTABLE = ["material", "material_group", "clones", "parent", "disabled"] as const;
export type Paintable = Row<(typeof PAINTABLE)[number]>;

export function carriesMaterial(node: Target): boolean {
  return node.type === "Geometry" || node.type === "MaterialGroup";
}

/** VRED lists environments and their switch among the materials. */
export function isEnvironment(material: Target): boolean {
  return !!material.type?.startsWith("Environment");
}

export function pickForParts<R extends Target>(materials: R[], reference: string): R {
  const found = pick(materials, reference, "material");
  if (isEnvironment(found)) throw invalid(`${found.name} is an environment, not a material for parts.`);
  return found;
}

/** The fields that `describeWorn` needs. */
export const WORN = ["wears", "material", "material_group"] as const;
const OTHERS_SHOWN = 5;

/**
 * The material that a node shows, the switch materials and the material group that it comes through, and
 * what else a shell's surfaces show.
 */
export function describeWorn({ wears = [], material, material_group }: Row<(typeof WORN)[number]>) {
  const names = wears.map(({ name }) => name);
  const others = material_group ? [] : targetsIn(material).filter(({ id }) => id !== wears[0]?.id);
  const isMixed = material?.surfaces && others.length > 0;
  return {
    material: names.at(-1),
    on_some_surfaces: isMixed ? someOf(unique(others.map(({ name }) => name)), OTHERS_SHOWN) : undefined,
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

/** What a node wears once `material` takes the place of the old ones. A shell's other surfaces keep theirs. */
export function replaced(worn: Worn | null | undefined, oldIds: Set<number>, material: Target): Worn {
  if (!worn?.surfaces) return material;
  const next = (each: Target) => targetOf(oldIds.has(each.id) ? material : each);
  const own = next(worn);
  const surfaces = worn.surfaces
    .map((each) => ({ ...each, material: each.material && next(each.material) }))
    .filter((each) => each.material?.id !== own.id);
  return surfaces.length > 0 ? { ...own, surfaces } : own;
}

/** For shells that are painted whole. `remedy` is how the tool at hand replaces one material only. */
export function coverWarnings(pairs: { node: Paintable; material: Target }[], remedy: string): string[] {
  const covered = ({ node, material }: (typeof pairs)[number]) =>
    targetsIn(node.material?.surfaces).filter(({ id }) => id !== material.id);
  const shells = pairs.filter((pair) => covered(pair).length > 0);
  if (shells.length === 0) return [];
  const names = someOf(unique(shells.flatMap(covered).map(({ name }) => name)));
  return [
    `This also covers the surfaces of ${labelsOf(shells.map(({ node }) => node))} that wear ${names}. To keep them, ${remedy}, which changes only the surfaces that wear NAME.`,
  ];
}

function switchNotes(pairs: { node: Paintable; material: Target }[]): string[] {
  const lost = pairs.flatMap(({ node, material }) =>
    node.material?.type === "Switch" && node.material.id !== material.id ? node.material.name : [],
  );
  if (lost.length === 0) return [];
  const names = unique(lost);
  const [noun, verb, whose] = names.length > 1 ? ["materials", "are", "their"] : ["material", "is", "its"];
  return [
    `The switch ${noun} ${someOf(names)} ${verb} taken off ${count(lost.length, "part")}, so ${whose} variants no longer reach there.`,
  ];
}

/** The assignments, with notes on the switches that they replace and the material groups that override them. */
export function planAssignments(
  pairs: { node: Paintable; material: Target }[],
): Required<Pick<Plan, "changes" | "notes" | "lastingNotes">> {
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
    notes,
    lastingNotes: switchNotes(pairs),
  };
}

export async function planPainting(
  vred: Vred,
  selection: NodeSelection,
  reference: string,
  recursive: boolean,
): Promise<Plan> {
  const { unique_paths, where } = selection;
  const sought = where?.material;
  // "Replace X on these parts": the parts narrow the search, and are not painted whole.
  const within = sought ? unique_paths : undefined;
  const query = selecting(within ? { where } : selection);
  if (!sought) await refuseExceptedContents(vred, selection);
  const { matches, scope, subtree, materials } = await vred.read({
    matches: { ...query, fields: sought ? ["wears", "material_group"] : [], kinship: !!within },
    scope: { from: "nodes", refs: within ?? [] },
    subtree: { ...query, expand: "subtree", fields: PAINTABLE },
    materials: { from: "materials" },
  });
  const material = pickForParts(materials.rows, reference);
  const roots = within ? matches.rows.filter(new Kinship(matches).withinAny(scope.rows)) : matches.rows;
  const found = surfacesOf(atLeastOne(roots), subtree.rows, recursive);
  // A search by material finds a material group with all in it, which keeps its own materials.
  const groups = byId(sought && !recursive ? found : []);
  const parts = found.filter(({ material_group }) => !groups.has(material_group?.id ?? -1));
  if (parts.length === 0) throw invalid(`There is no geometry in ${labelsOf(roots)}.`);

  await refuseExceptedClones(vred, parts, where?.except);
  const oldIds = new Set(sought ? replacedIds(sought, materials.rows, roots) : []);
  const isPartly = ({ material }: Paintable) =>
    !!material?.surfaces && targetsIn(material).some(({ id }) => oldIds.has(id));
  // A shell's own edit holds those of its surfaces.
  const shells = byId(parts.filter(({ material }) => material?.surfaces));
  const pairs = parts
    .filter(({ parent, material }) => !(sought && shells.has(parent ?? -1) && oldIds.has(material?.id ?? -1)))
    .map((node) => ({
      node,
      material: isPartly(node) ? replaced(node.material, oldIds, material) : material,
    }));
  return {
    summary: `Apply ${material.name} to ${labelsOf(roots)}`,
    warnings: coverWarnings(
      parts.filter((node) => !isPartly(node)).map((node) => ({ node, material })),
      "add where: {material: NAME}",
    ),
    ...planAssignments(pairs),
  };
}

/** The ids of the materials of this name, and of the switch materials through which the nodes show them. */
function replacedIds(
  reference: string,
  materials: Target[],
  nodes: Row<"wears" | "material_group">[],
): number[] {
  const named = byId(
    materials.filter(({ id, name }) => fold(name) === fold(reference) || reference === `${name}#${id}`),
  );
  const through = nodes.flatMap(({ wears = [], material_group }) =>
    !material_group && wears.some(({ id }) => named.has(id)) ? wears.slice(0, 1) : [],
  );
  return [...named.keys(), ...idsOf(through)];
}
