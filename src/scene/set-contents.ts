import type { Json } from "../lib/errors.ts";
import { someOf } from "../lib/lists.ts";
import { referencesFor } from "../lib/names.ts";
import type { Row } from "../vred/protocol.ts";

/** What variant sets come to, with the sets that they include. */

const SETS_SHOWN = 20;
const STATES_SHOWN = 6;

type SetRow = Row<"states" | "includes">;

/** The sets that executing these runs, in order: what a set includes comes before the set. */
export function withIncluded<R extends SetRow>(
  tops: { id: number }[],
  sets: R[],
  seen = new Set<number>(),
): R[] {
  return tops.flatMap(({ id }) => {
    const set = sets.find((each) => each.id === id);
    if (!set || seen.has(id)) return [];
    return [...withIncluded(set.includes ?? [], sets, new Set([...seen, id])), set];
  });
}

/** By name, in short, what each of these sets switches to. */
export function describeSets(tops: Row[], sets: SetRow[]): Json {
  const reference = referencesFor(sets);
  const entries = tops.slice(0, SETS_SHOWN).map((top) => {
    const states = withIncluded([top], sets).flatMap(({ states }) => states);
    const texts = states.map(({ target, value }) => (value ? `${target}: ${value}` : target));
    return [reference(top), someOf(texts, STATES_SHOWN) || "nothing"];
  });
  return Object.fromEntries(entries);
}
