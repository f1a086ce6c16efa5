import { byId } from "../../lib/lists.ts";
import { referencesFor } from "../../lib/names.ts";
import { groupPaths, setsInGroup } from "../../scene/variant-groups.ts";
import { VIEW_QUERIES, viewNames } from "../../scene/views.ts";
import type { InputKind } from "../../tool/kinds.ts";
import type { Vred } from "../../vred/client.ts";

const MAX_NODES = 500;

/** The nodes that pass a filter, or else the selection and the top of the hierarchy. */
async function nodeOptions(vred: Vred, { where }: InputKind): Promise<string[]> {
  if (where) return (await vred.rows({ from: "nodes", where, limit: MAX_NODES })).map(({ path }) => path);
  const parts = { fields: ["holds_geometry", "in_environment"], limit: MAX_NODES } as const;
  const { selection, top } = await vred.read({
    selection: { from: "selection", ...parts },
    top: { from: "nodes", expand: "subtree", depth: 2, ...parts },
  });
  return [...byId([...selection.rows, ...top.rows]).values()]
    .filter((node) => node.holds_geometry && !node.in_environment && node.path !== "")
    .map(({ path }) => path);
}

/** The values that the scene has for an input of this kind. */
export async function optionsFor(vred: Vred, kind: InputKind): Promise<string[]> {
  const { names, group } = kind;
  if (names === "node") return nodeOptions(vred, kind);
  if (names === "view") return viewNames(await vred.read(VIEW_QUERIES));
  if (names === "material" || names === "camera") {
    const rows = await vred.rows({ from: `${names}s` });
    return rows.filter(({ type }) => !type.startsWith("Environment")).map(referencesFor(rows));
  }
  const sets = await vred.rows({ from: "variant_sets", fields: ["group"] });
  if (names === "variant_group") return groupPaths(sets);
  return (group === undefined ? sets : setsInGroup(sets, group)).map(referencesFor(sets));
}
