import { first, someOf } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { type Row, targetOf } from "../vred/protocol.ts";
import type { DecidedState } from "../vred/topics/variants.ts";

/** Judges variant sets by what executing them does. The scene is put back. */

/** Executing these moves the camera or plays something, so they are only read. */
const TRIED_TYPES = ["Scenegraph", "Material", "Transform"];

export interface ExpectedState {
  type: string;
  item: { id: number; path: string };
  value: string;
}

/**
 * Scripts and animations are left out. A set that `isNew` holds only what the product gave it: it runs no
 * code and refers to no other set, so no scripts need holding back.
 */
export async function trySets(
  vred: Vred,
  sets: { row: Row<"hazards">; isNew?: boolean }[],
): Promise<DecidedState[][]> {
  const executions = sets.map(({ row, isNew }) => ({
    sets: [targetOf(row)],
    scripts: isNew,
    confirmed: isNew ? [...row.hazards.certain, ...row.hazards.unlisted] : [],
  }));
  return (await vred.call("try_variant_sets", { executions })).outcomes;
}

/** Of several states for one target, the last counts. */
export function lastOfEach<S extends ExpectedState>(states: S[]): S[] {
  const key = ({ type, item }: S) => (type === "Viewpoint" ? type : `${type} ${item.id}`);
  return [...new Map(states.map((state) => [key(state), state])).values()];
}

/** The check of a commit. */
export async function checkByExecuting(
  vred: Vred,
  wanted: { name: string; id?: number; states: ExpectedState[]; isNew?: boolean }[],
): Promise<{ verified: boolean; warnings?: string[] }> {
  const named = wanted.map(({ name }) => name);
  const rows = await vred.rows({ from: "variant_sets", named, fields: ["hazards", "states"] });
  const sets = wanted.map((each) => ({
    ...each,
    row: first(rows.filter(({ id, name }) => name === each.name && id === (each.id ?? id))),
  }));
  const safe = sets.filter(({ row, isNew }) => isNew || row.hazards.certain.length === 0);
  const outcomes = await trySets(vred, safe);
  const warnings = sets.flatMap((set) => {
    const { name, row } = set;
    const outcome = outcomes[safe.indexOf(set)];
    if (!outcome) return `'${name}' was not tried, since it involves ${someOf(row.hazards.certain)}.`;
    const holds = ({ type, item, value }: ExpectedState) =>
      isTried({ type })
        ? outcome.some(
            (each) => each.type === type && each.item.id === item.id && each.values.includes(value),
          )
        : row.states.some((state) => state.type === type && state.valid);
    const missed = lastOfEach(set.states).filter((state) => !holds(state));
    const labels = someOf(
      missed.map(({ item, value }) => `${item.path} to ${value}`),
      10,
    );
    return missed.length > 0 ? `Executing '${name}' does not set ${labels}.` : [];
  });
  return warnings.length === 0 ? { verified: true } : { verified: false, warnings };
}

export function isTried({ type }: { type: string }): boolean {
  return TRIED_TYPES.includes(type);
}
