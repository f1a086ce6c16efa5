import { change, type Plan } from "../../changes/plan.ts";
import { groupBy, someOf, unique } from "../../lib/lists.ts";
import type { Vred } from "../../vred/client.ts";
import { type Row, type Target, targetOf, type VariantState } from "../../vred/protocol.ts";
import { choiceLeaves, reportBreakage, SETS_QUERY, setsActingOn, targetGoes } from "../set-breakage.ts";
import { planStates, STATE_FIELDS } from "../variant-states.ts";
import type { Assembly, AssemblyNode } from "./assembly.ts";
import type { Successors } from "./materials.ts";

/** Makes the variant sets that act on an old revision act on the new one. */

export const REVISED_SETS = { ...SETS_QUERY, fields: [...SETS_QUERY.fields, ...STATE_FIELDS] } as const;
export type RevisedSet = Row<(typeof REVISED_SETS.fields)[number]>;

/** The ids of the nodes that each set, by its id, must reach afterwards. */
export type Reach = [set: number, nodes: number[]][];

/** Without vrVariantService, what the user must know before anything is done. */
export function namesWarning(sets: RevisedSet[], nodeIds: number[]): string[] {
  const byName = sets.filter(({ variant_states }) => !variant_states);
  const names = someOf(setsActingOn(byName, nodeIds), 10);
  if (!names) return [];
  return [
    `This VRED has no vrVariantService, so the states of these variant sets cannot be pointed at the new parts: ${names}. They find parts by name, so the parts that they use keep their old names. Try the sets before emptying the discarded nodes.`,
  ];
}

function canFollow({ type, value }: VariantState, old: AssemblyNode, part: AssemblyNode): boolean {
  if (type === "Transform") return part.row.poses !== undefined;
  const isChoice = old.row.type === "Switch" && !/^!(enable|disable|toggle)$/i.test(value ?? "");
  return !isChoice || part.row.type === "Switch";
}

export function planSets(sets: RevisedSet[], olds: Assembly, successors: Successors) {
  const oldById = new Map(olds.map((old) => [old.row.id, old]));
  const inSwitch = groupBy(olds, ({ row }) => row.parent);
  const changes: Plan["changes"] = [];
  const keptNames = new Set<AssemblyNode>();
  const stranded = new Set<AssemblyNode>();
  const reach: Reach = [];
  for (const set of sets) {
    const repoint = new Map<number, Target>();
    const renamed: { type: string; item: Target; value: string }[] = [];
    const reached: number[] = [];
    const states = set.states.map((state, at) => {
      const { type, value, ids } = state;
      if (type === "Material" || type === "Viewpoint" || !state.valid) return { ...state, ids: [] };
      const followers = ids.flatMap((id) => {
        const old = oldById.get(id);
        const part = old && successors.get(old);
        if (old && part && canFollow(state, old, part)) return { old, part };
        if (old && (part || old.children.length > 0)) stranded.add(old);
        return [];
      });
      const choices = (type === "Scenegraph" ? ids : [])
        .flatMap((id) => inSwitch.get(id) ?? [])
        .filter(({ name, parent }) =>
          value === null ? (parent?.row.type ?? "Switch") === "Switch" : value === name,
        );
      for (const { part } of followers) reached.push(part.row.id);
      if (!set.variant_states) {
        for (const old of [...followers.map(({ old }) => old), ...choices]) keptNames.add(old);
        return state;
      }
      const { search, item } = set.variant_states[at] ?? {};
      const known = renamed.length;
      for (const choice of choices) {
        const part = successors.get(choice);
        const holder = choice.parent ? successors.get(choice.parent)?.row : item;
        const outer = {
          kind: "node",
          id: choice.row.parent ?? -1,
          path: "",
          name: state.target,
          type: "Switch",
        } as const;
        const isHeld = !choice.parent || holder?.type === "Switch";
        if (part && isHeld && part.name !== value)
          renamed.push({ type, item: holder ?? outer, value: part.name });
      }
      // A search that finds the new parts by itself stays a search. Tags and metadata are carried over.
      const found = new Set(ids);
      const findsThem =
        search && (search.method !== "Name" || followers.every(({ part }) => found.has(part.row.id)));
      if (findsThem && renamed.length === known) return { ...state, ids: [] };
      for (const { old, part } of followers) {
        repoint.set(old.row.id, targetOf(part.row));
        found.delete(part.row.id);
      }
      return { ...state, ids: [...found] };
    });
    if (repoint.size + renamed.length > 0)
      changes.push(...planStates({ ...set, states }, { repoint, set: renamed }).changes);
    if (reached.length > 0) reach.push([set.id, unique(reached)]);
  }
  for (const old of keptNames) {
    const part = successors.get(old);
    if (part) changes.push(change(part.row, "name", old.name));
  }
  const lost = olds.filter((old) => !successors.has(old) || stranded.has(old)).map(({ row }) => row);
  const inSwitches = lost.filter(({ parent }) => oldById.get(parent ?? -1)?.row.type === "Switch");
  const breakage = reportBreakage(sets, [choiceLeaves(inSwitches), targetGoes(lost)]);
  return { changes, reach, stranded: [...stranded], ...breakage };
}

/** The names of the sets that do not reach all that they should. */
export async function setsMissingNewParts(vred: Vred, reach: Reach): Promise<string[]> {
  if (reach.length === 0) return [];
  const wanted = new Map(reach);
  return (await vred.rows(SETS_QUERY)).flatMap(({ id, name, states }) => {
    const found = new Set(states.flatMap(({ ids }) => ids));
    return wanted.get(id)?.some((node) => !found.has(node)) ? name : [];
  });
}
