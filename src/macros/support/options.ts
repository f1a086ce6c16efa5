import { uniqueById } from "../../lib/lists.ts";
import { referencesFor } from "../../lib/names.ts";
import { isEnvironment } from "../../scene/materials.ts";
import { groupPaths, setsInGroup } from "../../scene/variant-groups.ts";
import { VIEW_QUERIES, viewNames } from "../../scene/views.ts";
import type { InputKind } from "../../tool/kinds.ts";
import type { Vred } from "../../vred/client.ts";
import type { Target } from "../../vred/target.ts";

const MAX_NODES = 500;

/** A value for an input. A node's is its unique path, and people call it by its name. */
export interface Option {
  value: string;
  name?: string;
}

export const nodeOption = ({ path, name }: Target): Option => ({ value: path, name });

/** The nodes that pass a filter, or else the selection and the top of the hierarchy. */
export async function nodeOptions(vred: Vred, { where }: InputKind): Promise<Option[]> {
  if (where) return (await vred.rows({ from: "nodes", where, limit: MAX_NODES })).map(nodeOption);
  const parts = { fields: ["holds_geometry", "in_environment", "parent"], limit: MAX_NODES } as const;
  const { selection, top } = await vred.read({
    selection: { from: "selection", ...parts },
    top: { from: "nodes", expand: "subtree", depth: 2, ...parts },
  });
  return uniqueById([...selection.rows, ...top.rows])
    .filter((node) => node.holds_geometry && !node.in_environment && node.parent !== undefined)
    .map(nodeOption);
}

/** The values that the scene has for an input of this kind. */
export async function optionsFor(vred: Vred, kind: InputKind): Promise<string[]> {
  const { names, group } = kind;
  if (names === "node") return (await nodeOptions(vred, kind)).map(({ value }) => value);
  if (names === "view") return viewNames(await vred.read(VIEW_QUERIES));
  if (names === "material" || names === "camera") {
    const rows = await vred.rows({ from: `${names}s` });
    return rows.filter((row) => !isEnvironment(row)).map(referencesFor(rows));
  }
  const sets = await vred.rows({ from: "variant_sets", fields: ["group"] });
  if (names === "variant_group") return groupPaths(sets);
  return (group === undefined ? sets : setsInGroup(sets, group)).map(referencesFor(sets));
}
