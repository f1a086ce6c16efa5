import type { PlannedChange } from "../changes/plan.ts";
import { choiceFromIndex, sameValue } from "../changes/values.ts";
import type { Json } from "../lib/errors.ts";
import { first, groupBy } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { anySet } from "../vred/edits.ts";
import { PROPERTIES, type Property, propertiesWhere } from "../vred/properties.ts";
import type { Query, Row, SceneStamp } from "../vred/protocol.ts";
import { isTarget, type Kind, type Target, targetOf } from "../vred/target.ts";
import { carriesMaterial } from "./materials.ts";

/** What checkpoints and snapshots keep of a scene, and how two of those differ. */

export type Item = Target & Pick<PlannedChange, "clones"> & { [P in Property]?: unknown };

export interface SceneState {
  scene: SceneStamp;
  /** Absent for the whole scene. */
  subtree?: Target;
  items: Item[];
}

function asItem(node: Row<"transform" | "material">): Item {
  // A camera's pose belongs to its own item; a group's material is not its own.
  return {
    ...node,
    transform: node.type === "Camera" ? undefined : node.transform,
    material: carriesMaterial(node) ? node.material : undefined,
  };
}

function storedFields(kind: Kind): Property[] {
  return propertiesWhere(({ storedFor }) => storedFor.includes(kind));
}

/** Where the objects are listed that lie outside every subtree. */
const SCENE_WIDE: Record<Exclude<Kind, "node" | "material">, Query["from"]> = {
  camera: "cameras",
  viewpoint: "viewpoints",
  annotation: "annotations",
  variant_set: "variant_sets",
  scene: "scene",
};

/** Version 1 kept a switch's choice as an index. A node's children tell which name that meant. */
export function stateFromVersion1(state: Json): Json {
  const items = state.items as (Item & { choice?: number })[];
  const childNames = new Map<string, string[]>();
  for (const { kind, path, name } of items.filter((item) => item.kind === "node" && item.path !== "")) {
    const [, parent = "", index] =
      /^(?:(.*)\/)?(\d+):$/s.exec(path.slice(0, path.length - name.length)) ?? [];
    const names = childNames.get(`${kind}:${parent}`) ?? [];
    names[Number(index)] = name;
    childNames.set(`${kind}:${parent}`, names);
  }
  const migrated = items.map(({ choice, ...item }) =>
    choice === undefined
      ? item
      : { ...item, chosen: choiceFromIndex(choice, childNames.get(`${item.kind}:${item.path}`)) },
  );
  return { ...state, items: migrated };
}

/** `subtree` is a reference from a caller, or the target that an earlier state recorded. */
export async function readState(
  vred: Vred,
  subtree?: string | Target,
  allMaterials = subtree === undefined,
): Promise<SceneState> {
  const top = {
    from: "nodes",
    refs: typeof subtree === "string" ? [subtree] : undefined,
    targets: typeof subtree === "object" ? [subtree] : undefined,
  } as const;
  const sceneWide = Object.entries(subtree === undefined ? SCENE_WIDE : {})
    .map(([kind, from]) => [kind, { from, fields: storedFields(kind as Kind) }] as const)
    .filter(([, { fields }]) => fields.length > 0);
  const { root, nodes, ...others } = await vred.read({
    root: top,
    nodes: { ...top, expand: "subtree", fields: [...storedFields("node"), "clones"] },
    materials: {
      ...(allMaterials ? { from: "materials" } : { ...top, expand: "materials" }),
      fields: storedFields("material"),
    },
    ...Object.fromEntries(sceneWide),
  });
  return {
    scene: vred.scene,
    subtree: subtree === undefined ? undefined : targetOf(first(root.rows)),
    items: [...nodes.rows.map(asItem), ...Object.values(others).flatMap(({ rows }) => rows)],
  };
}

/** The open scene over the same ground as a recorded state, whose materials it may no longer use. */
export async function readStateLike(vred: Vred, { subtree, scene }: SceneState): Promise<SceneState> {
  if (!subtree) return readState(vred);
  await vred.read({});
  return readState(vred, vred.scene.epoch === scene.epoch ? subtree : subtree.path, true);
}

export interface Comparison {
  /** On the later state's targets: `before` is the earlier value, `after` the later. */
  changes: PlannedChange[];
  added: Item[];
  removed: Item[];
  /** Earlier values that name something which is gone. */
  lost: PlannedChange[];
}

export function compareStates(earlier: SceneState, later: SceneState, properties: Property[]): Comparison {
  const keyOf =
    earlier.scene.epoch === later.scene.epoch
      ? ({ kind, id, type }: Target) => `${kind}:${type}:${id}`
      : ({ kind, path, type }: Target) => `${kind}:${type}:${path}`;
  const [olds, news] = [groupBy(earlier.items, keyOf), groupBy(later.items, keyOf)];
  // By path, two materials of one name cannot be told apart, and so match nothing.
  const counterpart = (target: Target) => {
    const [only, ...others] = news.get(keyOf(target)) ?? [];
    return others.length === 0 && (olds.get(keyOf(target))?.length ?? 1) === 1 ? only : undefined;
  };
  const carryOver = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.flatMap((each) => carryOver(each) ?? []);
    if (!isTarget(value)) return value ?? null;
    const found = counterpart(value);
    return found ? targetOf(found) : undefined;
  };

  const result: Comparison = {
    changes: [],
    added: later.items.filter((item) => !olds.has(keyOf(item))),
    removed: [],
    lost: [],
  };
  for (const old of earlier.items) {
    const now = counterpart(old);
    if (!news.has(keyOf(old))) result.removed.push(old);
    if (!now) continue;
    for (const property of properties) {
      const [before, after] = [carryOver(old[property]), now[property] ?? null];
      // An older state may not hold the property at all.
      if (before === null && after !== null && !PROPERTIES[property].value.safeParse(null).success) continue;
      if (before === undefined) {
        const isKept = isTarget(after) && keyOf(after) === keyOf(old[property] as Target);
        if (!isKept) result.lost.push(anySet(targetOf(now), property, old[property], after));
      } else if (!sameValue(property, before, after))
        result.changes.push({ ...anySet(targetOf(now), property, before, after), clones: now.clones });
    }
  }
  return result;
}
