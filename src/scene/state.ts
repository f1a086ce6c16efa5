import * as z from "zod";
import { cannotTell, findTargets, type Recording } from "../changes/recorded.ts";
import { targetKey } from "../changes/slots.ts";
import { choiceFromIndex } from "../changes/values.ts";
import { type Json, ToolError } from "../lib/errors.ts";
import { first, groupBy } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { Fields } from "../vred/fields.ts";
import { sceneStampSchema } from "../vred/instance.ts";
import { type Property, propertiesWhere, propertyFields } from "../vred/properties.ts";
import { type Kind, LISTED_IN, type Target, targetOf, targetSchema, targetsIn } from "../vred/target.ts";
import { type Mark, markSchema } from "../vred/topics/marks.ts";
import { carriesMaterial } from "./materials.ts";
import { TREE } from "./paths.ts";

/** What checkpoints and snapshots keep of a scene. */

const itemSchema = markSchema.extend({
  ...z.object(propertyFields).partial().shape,
  ...targetSchema.shape,
  /** It lies very deep, and `path` holds only its name. */
  pathless: z.boolean().optional(),
});
export type Item = z.output<typeof itemSchema> & Pick<Fields, "clones">;

const stateSchema = z.object({
  scene: sceneStampSchema,
  /** Absent for the whole scene. */
  subtree: targetSchema.optional(),
  /** Of what lies outside a subtree and is needed to find it, and its materials, after a reload. */
  marks: z.array(markSchema).optional(),
  items: z.array(itemSchema),
  /** Version 1 did not look at the materials of a shell's surfaces. */
  lacksSurfaces: z.boolean().optional(),
});
export type SceneState = Omit<z.output<typeof stateSchema>, "items"> & { items: Item[] };

/** Version 1 kept neither a node's parent nor the child that a switch shows, but its paths tell both. */
function stateFromVersion1(state: Json): Json {
  const items = state.items as (Target & { choice?: number })[];
  const nodes = items.filter(({ kind }) => kind === "node");
  const parents = new Map<Target, number>();
  const line: Target[] = [];
  // In the order of their paths, a node comes just before its descendants, whose paths begin with its own.
  for (const node of nodes.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    while (!node.path.startsWith(line.at(-1)?.path ?? "")) line.pop();
    const parent = line.at(-1);
    if (parent) parents.set(node, parent.id);
    line.push(node);
  }
  const children = groupBy(nodes, (node) => parents.get(node));
  const migrated = items.map((item) => {
    const { choice, ...rest } = item;
    const child = item.kind === "node" ? children.get(item.id)?.[choice ?? -1] : undefined;
    const chosen = choice === undefined ? undefined : child ? targetOf(child) : choiceFromIndex(choice);
    return { ...rest, parent: parents.get(item), chosen };
  });
  return { ...state, items: migrated, lacksSurfaces: true };
}

export const STATE_FORMAT = {
  schema: stateSchema.extend({ id: z.string() }),
  migrations: [stateFromVersion1],
};
export type SavedState = z.output<typeof STATE_FORMAT.schema>;

export function storedFields(kind: Kind): Property[] {
  return propertiesWhere(({ storedFor }) => storedFor.includes(kind));
}

function asItem(node: Item): Item {
  // A camera's pose belongs to its own item; a group's material is not its own.
  if (node.type === "Camera") node.transform = undefined;
  if (node.material && !carriesMaterial(node)) node.material = undefined;
  return node;
}

/**
 * `subtree` is a reference from a caller, or a node of the open scene. A state that is read `toCompare` has all
 * materials, since the earlier one's may no longer be in use, and the clones that an edit would reach.
 */
export async function readState(
  vred: Vred,
  subtree?: string | Target,
  toCompare = false,
): Promise<SceneState> {
  const isWhole = subtree === undefined;
  const allMaterials = isWhole || toCompare;
  const top = {
    from: "nodes",
    refs: typeof subtree === "string" ? [subtree] : undefined,
    targets: typeof subtree === "object" ? [subtree] : undefined,
  } as const;
  const sceneWide = Object.entries(isWhole ? LISTED_IN : {})
    .map(([kind, from]) => [kind, { from, fields: storedFields(kind as Kind) }] as const)
    .filter(([kind, { fields }]) => kind !== "material" && fields.length > 0);
  const { root, nodes, namesakes, ...others } = await vred.read({
    root: { ...top, fields: ["lineage"] },
    nodes: {
      ...top,
      ...TREE,
      // The whole scene's nodes would slow the artist's saves, and its state shows any copy as one node more.
      follow: !isWhole && !toCompare,
      fields: [
        ...storedFields("node"),
        "parent",
        "shape",
        "contents",
        ...(toCompare ? (["clones"] as const) : []),
      ],
    },
    namesakes: { from: "materials", fields: ["look"], limit: allMaterials ? 0 : undefined },
    materials: {
      ...(allMaterials ? { from: "materials" } : { ...top, expand: "materials" }),
      fields: storedFields("material"),
      follow: !toCompare,
    },
    ...Object.fromEntries(sceneWide),
  });
  const rest: Item[] = Object.values(others).flatMap(({ rows }) => rows);
  const items = [...nodes.rows.map(asItem), ...rest];
  if (isWhole) return { scene: vred.scene, items };
  // A material's path is its name, which a switch's choice may not go by.
  const used = new Set(
    [
      ...rest,
      ...targetsIn(
        items.map(({ kind, chosen, material }) => (kind === "node" ? material?.surfaces : chosen)),
      ),
    ].map(({ path }) => path),
  );
  const marks = [...first(root.rows).lineage, ...namesakes.rows.filter(({ name }) => used.has(name))];
  return { scene: vred.scene, subtree: targetOf(first(root.rows)), marks, items };
}

/** A subtree of version 1 holds nothing that ties it to the root. */
export function isAnchored({ subtree, marks }: SceneState): boolean {
  return !subtree || marks !== undefined;
}

export function marksOf({ marks = [], items }: SceneState): Mark[] {
  return [...new Map([...marks, ...items].map((mark) => [targetKey(mark), mark])).values()];
}

export function recordingOf(state: SceneState): Recording {
  // Version 1 holds no shapes to count look-alikes by.
  const isWhole = !state.subtree && !state.lacksSurfaces;
  return { scene: state.scene, marks: isAnchored(state) ? marksOf(state) : undefined, isWhole };
}

/** The open scene over the same ground as a recorded state. */
export async function readStateLike(vred: Vred, state: SceneState): Promise<SceneState> {
  const { subtree } = state;
  if (!subtree) return readState(vred, undefined, true);
  await vred.read({});
  const { find, isUncertain } = await findTargets(
    vred,
    [recordingOf(state)],
    [{ target: subtree, property: "name" }],
  );
  const root = find(subtree);
  if (root) return readState(vred, root, true);
  const gone = `${subtree.path} is not in the open scene under the name and parent that it had.`;
  throw new ToolError("CONFLICT", isUncertain(subtree) ? cannotTell(subtree.path) : gone);
}
