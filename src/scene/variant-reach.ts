import { byId, first, groupBy, idsOf, reachable } from "../lib/lists.ts";
import { matching, notFound, referencesFor } from "../lib/names.ts";
import type { Vred } from "../vred/client.ts";
import type { Row, Target, VariantState } from "../vred/protocol.ts";

/** Which states of variant sets bear on a material or a node. */

/** Says how a state bears on the thing, if it does. */
export type StateTest = (state: VariantState) => string | undefined;

/** A value such as !Next, or one that this VRED does not tell, may lead to any choice. */
function isOpen({ value }: VariantState): boolean {
  return value === null || /^!(Next|Previous|Toggle)/.test(value);
}

function verbFor(state: VariantState, shows: boolean): string {
  if (state.type === "Transform") return "moves";
  return isOpen(state) ? "may show" : shows ? "shows" : "hides";
}

/** What a state does to some nodes, if it is set on one of them or above one. */
function effectOn(nodes: Row<"parent">[], ancestors: Row<"parent">[]): StateTest {
  const all = byId([...nodes, ...ancestors]);
  const [own, children] = [byId(nodes), groupBy(all.values(), ({ parent }) => parent)];
  return (state) => {
    const target = state.ids.find((id) => all.has(id));
    if (target === undefined) return undefined;
    const value = state.value ?? "";
    const leadsThere = own.has(target) || children.get(target)?.some(({ name }) => name === value);
    const isShown = value.startsWith("!") ? ["!Enable", "!All"].includes(value) : Boolean(leadsThere);
    return verbFor(state, isShown);
  };
}

/** The ids of these materials, and of every switch or stack that holds one of them, to any depth. */
function withHolders(materials: Target[], all: Row<"members">[]): Set<number> {
  const links = all.flatMap((holder) => holder.members.map(({ id }) => ({ id, holder })));
  const holders = groupBy(links, ({ id }) => id);
  return reachable(idsOf(materials), (id) => holders.get(id)?.map(({ holder }) => holder.id) ?? []);
}

/** A state uses a material if it chooses it in a switch material, or shows a part that has it. */
export async function stateTestForMaterial(vred: Vred, reference: string): Promise<StateTest> {
  const all = await vred.rows({ from: "materials", fields: ["members"] });
  const wanted = matching(all, reference);
  if (wanted.length === 0) throw notFound("material", reference, all.map(referencesFor(all)));
  const [materials, leading] = [byId(all), withHolders(wanted, all)];
  const users = {
    from: "nodes",
    where: { material: reference, any_choice: true },
    fields: ["parent"],
    pathless: true,
  } as const;
  const { parts, above } = await vred.read({ parts: users, above: { ...users, expand: "ancestors" } });
  const effect = effectOn(parts.rows, above.rows);
  return (state) => {
    if (state.type !== "Material") {
      const verb = effect(state);
      return verb?.includes("show") ? `${verb} parts that have it` : undefined;
    }
    if (wanted.some(({ id }) => state.ids.includes(id))) return "sets its choice";
    const choices = state.ids
      .flatMap((id) => materials.get(id)?.members ?? [])
      .filter(({ id }) => leading.has(id));
    if (choices.length > 0 && isOpen(state)) return "may choose it";
    const chosen = choices.find(({ name }) => name === state.value);
    return (
      chosen &&
      (wanted.some(({ id }) => id === chosen.id) ? "chooses it" : "chooses a material that holds it")
    );
  };
}

/** A state touches a node if it is set on it, above it or in it, or on a switch material that it has. */
export async function stateTestForNode(vred: Vred, reference: string): Promise<StateTest> {
  const selection = { from: "nodes", refs: [reference] } as const;
  const { node, above, inside, assigned, materials } = await vred.read({
    node: { ...selection, fields: ["parent", "material_group"] },
    above: { ...selection, expand: "ancestors", fields: ["parent"], pathless: true },
    inside: { ...selection, expand: "subtree", pathless: true },
    assigned: { ...selection, expand: "materials" },
    materials: { from: "materials", fields: ["members"] },
  });
  const { id: ownId, material_group: group } = first(node.rows);
  const [effect, parts, all] = [effectOn(node.rows, above.rows), byId(inside.rows), byId(materials.rows)];
  const lights = new Set(inside.rows.filter(({ type }) => type.endsWith("Light")).map(({ name }) => name));
  const worn = reachable(idsOf(group ? [group.material] : assigned.rows), (id) =>
    idsOf(all.get(id)?.members),
  );
  return (state) => {
    if (state.type === "Material")
      return state.ids.some((id) => worn.has(id)) ? "switches a material on it" : undefined;
    // A state finds a light in the light editor, where it has another id than in the scene graph.
    if (state.type === "Light") return lights.has(state.target) ? "switches its light" : undefined;
    const picksChild = state.type === "Scenegraph" && first(node.rows).type === "Switch";
    if (picksChild && state.ids.includes(ownId)) return "sets its choice";
    const verb = effect(state);
    if (verb) return `${verb} it`;
    return state.ids.some((id) => parts.has(id)) ? "changes a part in it" : undefined;
  };
}
