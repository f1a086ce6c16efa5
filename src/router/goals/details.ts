import { hexFromLinear } from "../../lib/colors.ts";
import { mm, mm3, vector } from "../../lib/geometry/boxes.ts";
import { byId, count, first, groupBy, itemAt, reachable, someOf, unique } from "../../lib/lists.ts";
import { truncate } from "../../lib/text.ts";
import { worldPivotOf } from "../../scene/hinges.ts";
import type { Vred } from "../../vred/client.ts";
import { type Row, type Target, targetOf } from "../../vred/protocol.ts";
import type { Detail } from "./actions.ts";
import type { RankedName } from "./ranking.ts";
import type { NameKind } from "./scene-names.ts";

/** What a model would otherwise read about a brief's names before it acts. */

/** Materials and boxes take a walk, so larger assemblies go without. */
const MAX_WALKED = 200;
/** A longer list of materials is left out, since a part of it would mislead. */
const MAX_WORN = 4;
const MAX_WEARERS = 10;
const MAX_ENTRIES = 4;
const MAX_ENTRY_LENGTH = 40;
/** These texts are long, so only the likeliest names get them. */
const MOST = { metadata: 4, places: 3, lenses: 3, wearers: 2 };

type Texts = [id: number, text: string][];

function describeLook({ id, type, look }: Row<"look">): Texts {
  const roughness = look.roughness === undefined ? "" : ` roughness ${Number(look.roughness.toFixed(2))}`;
  return [[id, `${type}${look.color ? ` ${hexFromLinear(look.color)}` : ""}${roughness}`]];
}

function describeLight({ id, light, light_kind }: Row<"light" | "light_kind">): Texts {
  if (!light) return [];
  const color = light.use_temperature ? `${light.temperature} K` : hexFromLinear(light.color);
  const kind = light_kind ? `${light_kind}, ` : "";
  return [
    [id, `${kind}${light.on ? "on" : "off"}, intensity ${Number(light.intensity.toPrecision(4))}, ${color}`],
  ];
}

function describeView({ id, camera }: Row<"camera">): Texts {
  const { from, at, fov, fov_mode, projection } = camera;
  // Any other lens takes more words, which get_viewpoints has.
  const lens = fov_mode === "Vertical" && projection === "ProjectionPerspective" ? ` fov ${mm(fov)}` : "";
  return [[id, `from ${mm3(vector(from))} at ${mm3(vector(at))}${lens}`]];
}

function describeMetadata({ id, tags, metadata }: Row<"tags" | "metadata">): Texts {
  const all = [...metadata.map(({ key, value }) => `${key}=${value}`), ...tags.map((tag) => `tag ${tag}`)];
  const texts = all.map((text) => truncate(text, MAX_ENTRY_LENGTH));
  return texts.length > 0 ? [[id, someOf(texts, MAX_ENTRIES)]] : [];
}

function describePlace(node: Row<"extent" | "transform" | "parent_world">): Texts {
  const { id, extent, transform } = node;
  // A box that may be too large would mislead, so only an exact one is given.
  const box = extent?.exact ? extent.box.map(mm) : undefined;
  const pivot = worldPivotOf(node);
  const rotation = transform && "rotation" in transform ? transform.rotation : [];
  const texts = [
    box && [..."xyz"].map((axis, at) => `${axis} ${box[at]}..${box[at + 3]}`).join(" "),
    pivot && `pivot ${mm3(pivot)}`,
    rotation.some(Boolean) && `rotation ${rotation.map(mm)}`,
  ];
  return texts.flatMap((text): Texts => (text ? [[id, text]] : []));
}

function describePoses({ id, transform_variants = [] }: Row<"transform_variants">): Texts {
  const names = transform_variants.map(({ name }) => name);
  return names.length > 0 ? [[id, `poses ${someOf(names, MAX_ENTRIES)}`]] : [];
}

function wornBy({ wears = [], material }: Row<"wears" | "material">): string[] {
  const surfaces = wears[0]?.id === material?.id ? (material?.surfaces ?? []) : [];
  return [...wears.slice(0, 1), ...surfaces.flatMap((each) => each.material ?? [])].map(({ name }) => name);
}

async function readWorn(vred: Vred, nodes: Target[]): Promise<Texts> {
  if (nodes.length === 0) return [];
  const below = { from: "nodes", expand: "subtree", fields: ["wears", "material"], pathless: true } as const;
  const tables = await vred.read(
    Object.fromEntries(nodes.map((node) => [node.id, { ...below, targets: [node] }])),
  );
  return Object.entries(tables).flatMap(([id, { rows }]): Texts => {
    const names = unique(rows.flatMap(wornBy));
    return names.length > 0 && names.length <= MAX_WORN ? [[Number(id), names.join(", ")]] : [];
  });
}

/** "The anthracite wheels" are found only by the parts that wear the material, and by the assembly that holds them. */
async function readWearers(vred: Vred, { reference, target }: RankedName): Promise<Texts> {
  const nodes = { from: "nodes", fields: ["parent", "material"], pathless: true } as const;
  const wearers = await vred.rows({ ...nodes, where: { material: reference }, max_rows: MAX_WALKED });
  if (!target || wearers.length === 0) return [];
  const above = byId(await vred.rows({ ...nodes, targets: wearers.map(targetOf), expand: "ancestors" }));
  const parentsOf = ({ parent }: Row<"parent">) => [above.get(parent ?? 0) ?? []].flat();
  // A surface has no name of its own, so its shell stands for it.
  const parts = unique(
    wearers.map((node) => parentsOf(node).find(({ material }) => material?.surfaces) ?? node),
  );
  const lines = parts.map((part) => reachable([part], parentsOf));
  const holder = [...first(lines)].slice(1).find((node) => lines.every((line) => line.has(node)));
  const names = [...groupBy(parts, ({ name }) => name)].map(([name, { length }]) =>
    length > 1 ? `${length} × ${name}` : name,
  );
  const listed = names.length > MAX_WEARERS ? count(parts.length, "part") : names.join(", ");
  return [[target.id, `on ${listed}${holder ? `, all in ${holder.name}` : ""}`]];
}

/** By id, a text for each of the names that has something to say. */
export async function readDetails(
  vred: Vred,
  shown: RankedName[],
  details: Detail[],
): Promise<Map<number, string>> {
  const names = shown.toSorted((a, b) => b.score - a.score);
  const targetsOf = (some: RankedName[], ...kinds: NameKind[]) =>
    some.flatMap(({ kind, target }) => (target && kinds.includes(kind) ? targetOf(target) : []));
  const onlyFor = (detail: Detail, targets: Target[]) => (details.includes(detail) ? targets : []);
  const meant = names.filter(({ kind, subject, isQuoted }) => subject || isQuoted || kind === "selection");
  const parts = targetsOf(meant, "nodes", "selection");
  const worn = meant
    .filter(({ kind, holder, choices }) => kind === "materials" && !holder && !choices)
    .slice(0, MOST.wearers);
  const { visible, sizes, posed, uses, tagged, materials, lights, views } = await vred.read({
    visible: {
      from: "nodes",
      targets: targetsOf(names, "nodes", "selection"),
      fields: ["shown"],
      pathless: true,
    },
    sizes: { from: "nodes", targets: parts, fields: ["totals"], pathless: true },
    posed: {
      from: "nodes",
      targets: onlyFor("poses", parts),
      fields: ["transform_variants"],
      pathless: true,
    },
    uses: { from: "materials", targets: targetsOf(worn, "materials"), fields: ["node_count"] },
    tagged: {
      from: "nodes",
      targets: onlyFor("metadata", parts).slice(0, MOST.metadata),
      fields: ["tags", "metadata"],
      pathless: true,
    },
    materials: {
      from: "materials",
      targets: onlyFor("looks", targetsOf(names, "materials")),
      fields: ["look"],
    },
    lights: {
      from: "lights",
      targets: onlyFor("lights", targetsOf(names, "lights")),
      fields: ["light", "light_kind"],
    },
    views: {
      from: "viewpoints",
      targets: onlyFor("lenses", targetsOf(names, "views")).slice(0, MOST.lenses),
      fields: ["camera"],
    },
  });
  const small = parts.filter((_, at) => itemAt(sizes.rows, at).totals.nodes <= MAX_WALKED);
  const placed = onlyFor("places", small).slice(0, MOST.places);
  // Finding the wearers takes a walk over all of them.
  const rare = worn.filter((_, at) => itemAt(uses.rows, at).node_count <= MAX_WALKED);
  const read = await Promise.all([
    readWorn(vred, onlyFor("worn_materials", small)),
    ...rare.map((material) => readWearers(vred, material)),
    placed.length > 0
      ? vred
          .rows({ from: "nodes", targets: placed, fields: ["extent", "transform", "parent_world"] })
          .then((rows) => rows.flatMap(describePlace))
      : [],
  ]);
  const texts: Texts = [
    ...visible.rows.flatMap(({ id, shown }): Texts => (shown ? [] : [[id, "hidden"]])),
    ...posed.rows.flatMap(describePoses),
    ...materials.rows.flatMap(describeLook),
    ...read.flat(),
    ...tagged.rows.flatMap(describeMetadata),
    ...lights.rows.flatMap(describeLight),
    ...views.rows.flatMap(describeView),
  ];
  const grouped = [...groupBy(texts, ([id]) => id)];
  return new Map(grouped.map(([id, own]) => [id, unique(own.map(([, text]) => text)).join("; ")]));
}
