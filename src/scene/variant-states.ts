import { change, type Plan } from "../changes/plan.ts";
import { ToolError } from "../lib/errors.ts";
import { groupBy } from "../lib/lists.ts";
import { fold } from "../lib/names.ts";
import type { StoredState } from "../vred/editable/variants.ts";
import { type Row, type Target, targetOf } from "../vred/protocol.ts";

/** Plans changes to the states of a variant set that exists. */

export const STATE_FIELDS = ["states", "variant_states"] as const;
export type StatesRow = Row<(typeof STATE_FIELDS)[number]>;

export const [SHOWN, HIDDEN] = ["!Enable", "!Disable"];

/** `type` is VRED's: Scenegraph, Material, Transform or Viewpoint. */
export interface PinnedState {
  type: string;
  item: Target;
  value: string;
}

export interface StateEdits {
  /** Each takes the place of the state that the set has for that type and target. */
  set?: PinnedState[];
  /** Without a type, all of the target's states. With a value, only a state that has it. */
  remove?: { item: Target; type?: string; value?: string }[];
  /** From the id of a node to the node that takes its place. The values stay. */
  repoint?: Map<number, Target>;
}

/** A state with the ids that it reaches now. */
type Entry = { state: StoredState; ids: number[] };

const RESTORABLE_SEARCHES = ["Name", "Tag"];

export function needsVariantService(what: string, advice: string): ToolError {
  return new ToolError(
    "UNSUPPORTED_OPERATION",
    `This VRED has no vrVariantService, so it cannot ${what} in a way that can be undone. Nothing was changed. ${advice}`,
  );
}

const bare = (value: string) => fold(value.replace(/^!/, ""));

function pinned({ type, item, value }: PinnedState, details?: StoredState["details"]): Entry {
  return { state: { type, item: targetOf(item), value, details }, ids: [item.id] };
}

/** A state that also reaches other nodes stays for those. */
function repointed(entry: Entry, successors: Map<number, Target>): Entry[] {
  const items = entry.ids.flatMap((id) => successors.get(id) ?? []);
  if (items.length === 0) return [entry];
  const fresh = items.map((item) => pinned({ ...entry.state, item }, entry.state.details));
  return items.length === entry.ids.length ? fresh : [entry, ...fresh];
}

export function planStates(
  set: StatesRow,
  { set: wanted = [], remove = [], repoint = new Map() }: StateEdits,
): Required<Pick<Plan, "changes" | "warnings" | "confirm">> {
  if (!set.variant_states)
    throw needsVariantService(
      `change the states of '${set.name}'`,
      "Create a new set that includes it, with the states that differ.",
    );
  const before = set.variant_states.map((state, at) => ({ state, ids: set.states[at]?.ids ?? [] }));
  const warnings: string[] = [];
  let entries: Entry[] = before.flatMap((entry) => repointed(entry, repoint));
  for (const { item, type, value } of remove) {
    const found = entries.filter(
      ({ state, ids }) =>
        ids.includes(item.id) &&
        (type ?? state.type) === state.type &&
        bare(value ?? state.value) === bare(state.value),
    );
    if (found.length === 0)
      throw new ToolError(
        "NOT_FOUND",
        `'${set.name}' has no such state for ${item.path}. Without a value, any state of it is removed.`,
      );
    if (found.some(({ ids }) => ids.length > 1))
      warnings.push(
        `The state for ${item.path} reached its namesakes too, which '${set.name}' no longer sets.`,
      );
    entries = entries.filter((entry) => !found.includes(entry));
  }
  for (const state of wanted) {
    // A set has one view. A state that reaches namesakes stays, and the new one comes after it.
    const isReplaced = ({ state: { type }, ids }: Entry) =>
      type === state.type && (type === "Viewpoint" || (ids.length === 1 && ids[0] === state.item.id));
    const last = entries.findLast((entry) => isReplaced(entry) || entry.ids.includes(state.item.id));
    const kept = last && isReplaced(last) ? last : undefined;
    const fresh = pinned(state, kept?.state.details);
    entries = entries.flatMap((entry) => (entry === kept ? fresh : isReplaced(entry) ? [] : entry));
    if (!kept) entries.push(fresh);
  }

  const staying = new Set(entries);
  const inexact = before.flatMap((entry) => (staying.has(entry) ? [] : (entry.state.search ?? [])));
  return {
    changes: [
      change(
        set,
        "variant_states",
        entries.map(({ state }) => state),
      ),
    ],
    warnings,
    confirm: inexact
      .filter(({ method }) => !RESTORABLE_SEARCHES.includes(method))
      .map(({ text }) => `The state for '${text}' cannot be put back exactly once it is removed.`),
  };
}

/** A state finds its choice by name, so the name must say which is meant. */
export function unclearChoice(item: Row<"choices">, among = item.choices ?? []): string | undefined {
  const uses = groupBy(item.choices ?? [], String);
  const unclear = among.find((choice) => uses.get(choice)?.length !== 1 || /^(!|$)/.test(choice));
  if (unclear === undefined) return undefined;
  return `The choice '${unclear}' of ${item.path} needs a plain name of its own, since a variant set finds it by name. Rename it first.`;
}
