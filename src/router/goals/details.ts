import { hexFromLinear } from "../../lib/colors.ts";
import { mm } from "../../lib/geometry/boxes.ts";
import { groupBy, itemAt, someOf, unique } from "../../lib/lists.ts";
import type { Vred } from "../../vred/client.ts";
import { type Row, type Target, targetOf } from "../../vred/protocol.ts";
import type { Detail } from "./actions.ts";
import type { NameKind, SceneName } from "./scene-names.ts";

/** What a model would otherwise read about a brief's names before it acts. */

/** Materials and boxes take a walk, so larger assemblies go without. */
const MAX_WALKED = 200;
/** A longer list of materials is left out, since a part of it would mislead. */
const MAX_WORN = 4;
const MAX_ENTRIES = 4;
const MAX_VALUE_LENGTH = 40;
const MAX_BOXES = 3;

type Texts = [id: number, text: string][];

function describeLook({ id, type, look }: Row<"look">): Texts {
  const roughness = look.roughness === undefined ? "" : ` roughness ${Number(look.roughness.toFixed(2))}`;
  return [[id, `${type}${look.color ? ` ${hexFromLinear(look.color)}` : ""}${roughness}`]];
}

function describeLight({ id, light }: Row<"light">): Texts {
  if (!light) return [];
  const color = light.use_temperature ? `${light.temperature} K` : hexFromLinear(light.color);
  return [[id, `${light.on ? "on" : "off"}, intensity ${Number(light.intensity.toPrecision(4))}, ${color}`]];
}

function describeMetadata({ id, tags, metadata }: Row<"tags" | "metadata">): Texts {
  const all = [...metadata.map(({ key, value }) => `${key}=${value}`), ...tags.map((tag) => `tag ${tag}`)];
  const texts = all.map((text) =>
    text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text,
  );
  return texts.length > 0 ? [[id, someOf(texts, MAX_ENTRIES)]] : [];
}

/** A box that may be too large would mislead, so only an exact one is given. */
function describeExtent({ id, extent }: Row<"extent">): Texts {
  if (!extent?.exact) return [];
  const ranges = [..."xyz"].map(
    (axis, at) => `${axis} ${mm(extent.box[at] ?? 0)}..${mm(extent.box[at + 3] ?? 0)}`,
  );
  return [[id, ranges.join(" ")]];
}

function wornBy({ wears = [], material }: Row<"wears" | "material">): string[] {
  const surfaces = wears[0]?.id === material?.id ? (material?.surfaces ?? []) : [];
  return [...wears.slice(0, 1), ...surfaces.flatMap((each) => each.material ?? [])].map(({ name }) => name);
}

async function readWorn(vred: Vred, nodes: Target[]): Promise<Texts> {
  const below = { from: "nodes", expand: "subtree", fields: ["wears", "material"], pathless: true } as const;
  const tables = await vred.read(
    Object.fromEntries(nodes.map((node) => [node.id, { ...below, targets: [node] }])),
  );
  return Object.entries(tables).flatMap(([id, { rows }]): Texts => {
    const names = unique(rows.flatMap(wornBy));
    return names.length > 0 && names.length <= MAX_WORN ? [[Number(id), names.join(", ")]] : [];
  });
}

/** By id, a text for each of the names that has something to say. The first are the likeliest to matter. */
export async function readDetails(
  vred: Vred,
  names: SceneName[],
  details: Detail[],
): Promise<Map<number, string>> {
  const targetsOf = (...kinds: NameKind[]) =>
    names.flatMap(({ kind, target }) => (target && kinds.includes(kind) ? targetOf(target) : []));
  const onlyFor = (detail: Detail, targets: Target[]) => (details.includes(detail) ? targets : []);
  const parts = targetsOf("nodes", "selection");
  const { nodes, tagged, materials, lights } = await vred.read({
    nodes: { from: "nodes", targets: parts, fields: ["totals", "shown"], pathless: true },
    tagged: {
      from: "nodes",
      targets: onlyFor("metadata", parts),
      fields: ["tags", "metadata"],
      pathless: true,
    },
    materials: { from: "materials", targets: onlyFor("looks", targetsOf("materials")), fields: ["look"] },
    lights: { from: "lights", targets: onlyFor("lights", targetsOf("lights")), fields: ["light"] },
  });
  const small = parts.filter((_, at) => itemAt(nodes.rows, at).totals.nodes <= MAX_WALKED);
  const [painted, boxed] = [onlyFor("worn_materials", small), onlyFor("boxes", small).slice(0, MAX_BOXES)];
  const texts: Texts = [
    ...nodes.rows.flatMap(({ id, shown }): Texts => (shown ? [] : [[id, "hidden"]])),
    ...(painted.length > 0 ? await readWorn(vred, painted) : []),
    ...(boxed.length > 0
      ? await vred.rows({ from: "nodes", targets: boxed, fields: ["extent"] })
      : []
    ).flatMap(describeExtent),
    ...tagged.rows.flatMap(describeMetadata),
    ...materials.rows.flatMap(describeLook),
    ...lights.rows.flatMap(describeLight),
  ];
  const byId = [...groupBy(texts, ([id]) => id)];
  return new Map(byId.map(([id, own]) => [id, unique(own.map(([, text]) => text)).join("; ")]));
}
