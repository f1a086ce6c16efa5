import { ToolError } from "../lib/errors.ts";
import { groupBy, someOf, unique } from "../lib/lists.ts";
import { fold, matching, pick, referencesFor } from "../lib/names.ts";
import type { Vred } from "../vred/client.ts";
import type { Row } from "../vred/protocol.ts";

/** Order sheets name a switch's choice, such as a paint, and not the coded set that switches to it. */

const SETS_SHOWN = 10;

export interface SetFinder {
  sets: Row<"group">[];
  /** Whether it is a set's name, or a choice that some set switches to. */
  isKnown(name: string): boolean;
  /** The set of that name, or else the only one that switches to that choice and does nothing else. */
  find(name: string): { reference: string; note?: string };
}

export async function readSetFinder(vred: Vred): Promise<SetFinder> {
  const sets = await vred.rows({
    from: "variant_sets",
    fields: ["group", "states", "references", "has_script"],
  });
  const referenceOf = referencesFor(sets);
  const names = new Set(sets.flatMap((set) => [fold(set.name), `${fold(set.name)}#${set.id}`]));
  // A state such as !Enable is a command, and no choice.
  const uses = sets.flatMap((set) =>
    set.states.flatMap(({ value }) => (value && !value.startsWith("!") ? { set, choice: fold(value) } : [])),
  );
  const byChoice = groupBy(uses, ({ choice }) => choice);
  return {
    sets,
    isKnown: (name) => names.has(fold(name)) || byChoice.has(fold(name)),
    find(name) {
      const switching = unique(byChoice.get(fold(name))?.map(({ set }) => set) ?? []);
      if (switching.length === 0 || matching(sets, name).length > 0)
        return { reference: referenceOf(pick(sets, name, "variant set")) };
      const [set, ...rivals] = switching.filter(
        ({ states, references, has_script }) =>
          !has_script &&
          references.length === 0 &&
          states.every(({ value }) => fold(value ?? "") === fold(name)),
      );
      if (set && rivals.length === 0) {
        const [reference, targets] = [
          referenceOf(set),
          someOf(unique(set.states.map(({ target }) => target))),
        ];
        return {
          reference,
          note: `'${name}' is taken as the set ${reference}, which only switches ${targets} to it.`,
        };
      }
      const candidates = switching.map(referenceOf);
      const cause = set ? "several sets switch to it" : "each set that switches to it does more than that";
      throw new ToolError(
        set ? "AMBIGUOUS_NAME" : "NOT_FOUND",
        `No variant set is called '${name}', and ${cause}: ${someOf(candidates, SETS_SHOWN)}. Give the set that you mean.`,
        { candidates: candidates.slice(0, SETS_SHOWN) },
      );
    },
  };
}
