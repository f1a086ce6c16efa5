import { byId, first, groupBy, idsOf, reachable } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { Row, Target } from "../vred/protocol.ts";
import { targetOf } from "../vred/target.ts";
import { TREE } from "./paths.ts";

/** What optimising would touch, and the figures and variant sets that it is judged by. */

export async function readSceneFigures(vred: Vred) {
  const { root, materials, sets, switches } = await vred.read({
    root: { from: "nodes", fields: ["totals", "surfaces"] },
    materials: { from: "materials", fields: ["choices"] },
    sets: { from: "variant_sets", fields: ["states", "unseen"] },
    switches: { from: "nodes", where: { type: "Switch" }, fields: ["choices"] },
  });
  const { totals, surfaces } = first(root.rows);
  const [ofMaterials, ofNodes] = [byId(materials.rows), byId(switches.rows)];
  return {
    figures: { triangles: totals.triangles, nodes: totals.nodes, materials: materials.total },
    surfaces,
    sets: sets.rows.map(({ id, name, states, unseen }) => ({
      id,
      name,
      works: states.every(({ valid }) => valid) && !unseen.all,
      // Without vrVariantService a state's value is unknown, so all of its target's choices must stay.
      reach: JSON.stringify(
        states.map(({ type, valid, ids }) => [
          valid,
          ids.map((each) => (type === "Material" ? ofMaterials : ofNodes).get(each)?.choices),
        ]),
      ),
      targets: states.flatMap(({ ids }) => ids),
    })),
  };
}
export type SceneFigures = Awaited<ReturnType<typeof readSceneFigures>>;

export function compareSets(before: SceneFigures, after: SceneFigures) {
  const now = byId(after.sets);
  const harmed = before.sets.filter(({ id, reach, works }) => {
    const later = now.get(id);
    return later?.reach !== reach || (works && !later.works);
  });
  const names = (sets: SceneFigures["sets"]) => sets.map(({ name }) => name);
  const faulty = before.sets.filter((set) => !set.works && !harmed.includes(set));
  return {
    working: before.sets.length - harmed.length - faulty.length,
    broken: names(harmed),
    already_broken: names(faulty),
  };
}

const isGroup = ({ type }: Target) => type === "Transform" || type === "Group";

/** Groups with nothing but such groups in them. A switch's choice, or one that anything refers to, stays. */
async function emptyGroups(vred: Vred, nodes: Row<"parent">[], spared: Set<number>): Promise<Target[]> {
  const all = byId(nodes);
  const withAncestors = (rows: Target[]) => reachable(idsOf(rows), (id) => [all.get(id)?.parent ?? id]);
  const mayLose = (parent?: Target) => parent && (isGroup(parent) || parent.type === "MaterialGroup");
  const needed = nodes.filter(
    (node) => !isGroup(node) || spared.has(node.id) || !mayLose(all.get(node.parent ?? -1)),
  );
  const holding = withAncestors(needed);
  const candidates = await vred.rows({
    from: "nodes",
    targets: nodes.filter(({ id }) => !holding.has(id)).map(targetOf),
    fields: ["tags", "metadata", "transform_variants", "shares_children", "in_environment"],
  });
  const meaningful = candidates.filter(
    ({ tags, metadata, transform_variants = [], shares_children, in_environment }) =>
      tags.length + metadata.length + transform_variants.length > 0 || shares_children || in_environment,
  );
  const kept = withAncestors(meaningful);
  return candidates.filter(({ id }) => !kept.has(id)).map(targetOf);
}

/** The counts are upper limits: VRED compares more than can be read here. */
export async function findWaste(vred: Vred, { sets }: SceneFigures) {
  const { nodes, materials, notes, discarded } = await vred.read({
    nodes: { from: "nodes", ...TREE, fields: ["parent", "shape", "clones"] },
    materials: { from: "materials", fields: ["look", "textures", "choices"] },
    notes: { from: "annotations", fields: ["note"] },
    discarded: { from: "discarded", expand: "subtree" },
  });
  const spared = new Set([
    ...sets.flatMap(({ targets }) => targets),
    ...notes.rows.flatMap(({ note }) => note.node?.id ?? []),
    ...discarded.rows.map(({ id }) => id),
  ]);
  const meshes = nodes.rows.filter(({ id, shape, clones }) => shape && (clones?.group ?? id) === id);
  const plain = materials.rows.filter(({ choices }) => !choices);
  const alike = groupBy(plain, ({ name, type, look, textures }) =>
    JSON.stringify([name, type, look, textures]),
  );
  return {
    groups: await emptyGroups(vred, nodes.rows, spared),
    repeatedMeshes: meshes.length - groupBy(meshes, ({ shape }) => shape).size,
    duplicateMaterials: plain.length - alike.size,
  };
}
