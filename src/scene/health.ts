import { readable } from "../changes/values.ts";
import type { Json } from "../lib/errors.ts";
import { byId, groupBy, idsOf, reachable } from "../lib/lists.ts";
import { referencesFor } from "../lib/names.ts";
import type { Vred } from "../vred/client.ts";
import type { Row } from "../vred/protocol.ts";
import { fillPaths, TREE } from "./paths.ts";

export const FINDINGS = [
  "hidden_nodes",
  "discarded_nodes",
  "geometry_without_material",
  "unused_materials",
  "duplicate_materials",
  "missing_textures",
  "missing_references",
  "broken_variant_sets",
  "empty_variant_sets",
  "ineffective_variant_sets",
  "uncovered_switches",
  "active_clipping_plane",
  "mirrored_transforms",
  "heaviest_parts",
] as const;
export type Finding = (typeof FINDINGS)[number];

const HEAVIEST = 10;

/** Groups that share a name, then groups that agree in all that can be read of them. */
function duplicates(materials: Row<"look" | "layers" | "textures">[]): Json[] {
  const reference = referencesFor(materials);
  const groups = (
    same: string,
    rows: typeof materials,
    keyOf: (material: (typeof materials)[number]) => string,
  ) =>
    [...groupBy(rows, keyOf).values()]
      .filter((group) => group.length > 1)
      .map((group) => ({ same, materials: group.map(reference) }));
  return [
    ...groups(
      "name",
      materials.filter(({ name }) => name !== ""),
      ({ name }) => name,
    ),
    ...groups(
      "type, colour, roughness and textures",
      materials.filter(({ look }) => look.color),
      ({ type, look, layers, textures }) => JSON.stringify([type, readable([look, layers]), textures]),
    ),
  ];
}

/** Only the items of each finding that lie in `shown` are sure to have their paths. */
export async function inspectScene(
  vred: Vred,
  shown: { offset: number; limit: number },
): Promise<Record<Finding, Json[]>> {
  const { nodes, materials, sets, references, mirrored, environment, scene, discarded } = await vred.read({
    nodes: { from: "nodes", ...TREE, fields: ["parent", "visible", "material", "triangles"] },
    materials: { from: "materials", fields: ["used", "look", "layers", "textures"] },
    sets: { from: "variant_sets", fields: ["states", "references", "hazards", "unseen"] },
    references: { from: "references", fields: ["reference"] },
    scene: { from: "scene", fields: ["clipping"] },
    mirrored: { from: "mirrored" },
    discarded: { from: "discarded", expand: "subtree", fields: ["parent"] },
    environment: { from: "environment", fields: ["members"] },
  });
  const all = byId(nodes.rows);
  const isBelow = (type: string) => {
    const tops = nodes.rows.filter(
      (node) => node.type === type && (type !== "MaterialGroup" || node.material),
    );
    const children = tops.length > 0 ? groupBy(nodes.rows, (node) => node.parent) : undefined;
    const inside = reachable(idsOf(tops), (id) => idsOf(children?.get(id)));
    return ({ id }: Row) => inside.has(id);
  };
  const [inEnvironment, inMaterialGroup] = [isBelow("Environment"), isBelow("MaterialGroup")];
  const gone = byId(discarded.rows);
  const depthInBin = ({ parent }: Row<"parent">, depth = 0): number => {
    const above = gone.get(parent ?? -1);
    return above && depth < 3 ? depthInBin(above, depth + 1) : depth;
  };
  const model = nodes.rows.filter(
    (node) => !inEnvironment(node) && node.type !== "Camera" && !gone.has(node.id),
  );
  const switched = new Set(
    sets.rows.flatMap(({ states }) => states.flatMap(({ type, ids }) => (type === "Scenegraph" ? ids : []))),
  );
  const environments = byId(environment.rows.flatMap((dome) => [dome, ...dome.members]));
  const reference = referencesFor(materials.rows);
  const path = ({ path }: Row) => ({ unique_path: path });
  // Of a switch, a set controls the choice and not the visibility.
  const isShownBySets = ({ id, type }: Row) => switched.has(id) && type !== "Switch";
  const hidden = model.filter(
    (node) => !node.visible && all.get(node.parent ?? -1)?.type !== "Switch" && !isShownBySets(node),
  );
  const bare = model.filter((node) => node.type === "Geometry" && !node.material && !inMaterialGroup(node));
  const uncovered = model.filter((node) => node.type === "Switch" && !switched.has(node.id));
  const heaviest = model
    .filter((node) => node.triangles)
    .sort((a, b) => (b.triangles ?? 0) - (a.triangles ?? 0))
    .slice(0, HEAVIEST);
  const inView = [hidden, bare, heaviest].flatMap((rows) =>
    rows.slice(shown.offset, shown.offset + shown.limit),
  );
  // An audit looks for a fix for every switch.
  await fillPaths(vred, [...inView, ...uncovered]);

  return {
    hidden_nodes: hidden.map(path),
    // The bin holds a group for each place that something was discarded from.
    discarded_nodes: discarded.rows.filter((node) => depthInBin(node) === 2).map(path),
    geometry_without_material: bare.map(path),
    unused_materials: materials.rows
      .filter(({ used, id }) => !used && !environments.has(id))
      .map((each) => ({ material: reference(each) })),
    duplicate_materials: duplicates(materials.rows),
    missing_textures: materials.rows.flatMap((each) =>
      each.textures
        .filter(({ missing }) => missing)
        .map((texture) => ({ material: reference(each), file: texture.path })),
    ),
    missing_references: references.rows
      .filter((node) => node.reference?.state === "Missing")
      .map((node) => ({ ...path(node), file: node.reference?.file })),
    broken_variant_sets: sets.rows.flatMap(({ name, states }) => {
      const targets = states.filter(({ valid }) => !valid).map(({ target }) => target);
      return targets.length > 0 ? [{ variant_set: name, targets }] : [];
    }),
    empty_variant_sets: sets.rows
      .filter(
        ({ states, references, hazards }) =>
          [...states, ...references, ...hazards.code, ...hazards.certain].length === 0,
      )
      .map(({ name }) => ({ variant_set: name })),
    ineffective_variant_sets: sets.rows
      .filter(({ unseen }) => unseen.targets.length > 0)
      .map(({ name, unseen }) => ({
        variant_set: name,
        targets: unseen.targets,
        partly: !unseen.all || undefined,
      })),
    active_clipping_plane: scene.rows
      .filter(({ clipping }) => clipping.enabled)
      .map(({ clipping: { position, normal } }) => ({
        position: readable(position),
        normal: readable(normal),
      })),
    uncovered_switches: uncovered.map(path),
    mirrored_transforms: mirrored.rows.map(path),
    heaviest_parts: heaviest.map((node) => ({ ...path(node), triangles: node.triangles })),
  };
}
