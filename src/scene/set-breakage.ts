import type { Plan } from "../changes/plan.ts";
import { someOf, unique, unlessEmpty } from "../lib/lists.ts";
import type { Row, Target, VariantState } from "../vred/protocol.ts";
import { labelOf } from "./nodes.ts";

/** Which variant sets an edit of the hierarchy would break. */

export const SETS_QUERY = { from: "variant_sets", fields: ["states", "referenced_ids"] } as const;
export type SetRow = Row<(typeof SETS_QUERY.fields)[number]>;

/** Says why an edit breaks a state, if it does. */
export type Breakage = (state: VariantState) => string | undefined;

const MAX_LISTED = 50;

/** The states that choose these children of their switches. */
export function choiceLeaves(leaving: Row<"parent">[]): Breakage {
  return ({ type, ids, target, value }) => {
    const children = type === "Scenegraph" ? leaving.filter(({ parent }) => ids.includes(parent ?? -1)) : [];
    const child = children.find(({ name }) => value === null || value === name);
    if (!child) return undefined;
    const verb = value === null ? "may choose (this VRED does not tell)" : "chooses";
    return `It ${verb} ${labelOf(child)}, which leaves the switch ${target}.`;
  };
}

/** The states that pose these nodes. Without vrVariantService a state's type is not known. */
export function poseShifts(nodes: Row<"transform_variants">[], change: string): Breakage {
  const posed = nodes.filter(({ transform_variants }) => transform_variants?.length);
  return ({ type, ids, value }) => {
    const node = (type === "Transform" || value === null) && posed.find(({ id }) => ids.includes(id));
    if (!node) return undefined;
    return `It ${value === null ? "may pose" : "poses"} ${labelOf(node)}, whose stored poses were made for ${change}.`;
  };
}

/** The states that have no target but these nodes. */
export function targetGoes(nodes: Target[]): Breakage {
  const gone = new Set(nodes.map(({ id }) => id));
  return ({ ids, target }) =>
    ids.length > 0 && ids.every((id) => gone.has(id)) ? `It sets ${target}, which is discarded.` : undefined;
}

/** The names of the sets that have a state on one of these nodes. */
export function setsActingOn(sets: SetRow[], nodeIds: Iterable<number>): string[] {
  const wanted = new Set(nodeIds);
  const acting = sets.filter(({ states }) => states.some(({ ids }) => ids.some((id) => wanted.has(id))));
  return unique(acting.map(({ name }) => name));
}

/** The part of a plan that names the broken sets, and the sets that include those. */
export function reportBreakage(sets: SetRow[], tests: Breakage[]): Pick<Plan, "warnings" | "reply"> {
  const broken = new Map<number, { name: string; reason: string }>();
  for (const { id, name, states } of sets) {
    const working = states.filter(({ valid }) => valid);
    const [reason] = working.flatMap((state) => tests.flatMap((test) => test(state) ?? []));
    if (reason) broken.set(id, { name, reason });
  }
  for (const [id, inner] of broken) {
    for (const outer of sets.filter((set) => set.referenced_ids.includes(id) && !broken.has(set.id)))
      broken.set(outer.id, { name: outer.name, reason: `It includes '${inner.name}'.` });
  }
  const listed = [...broken.values()];
  const names = listed.map(({ name }) => `'${name}'`);
  return {
    warnings:
      listed.length > 0 ? [`This breaks, or may break, these variant sets: ${someOf(names, 10)}.`] : [],
    reply: { breaks_variant_sets: unlessEmpty(listed.slice(0, MAX_LISTED)) },
  };
}
