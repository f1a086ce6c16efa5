import type { Json } from "../lib/errors.ts";
import { byId, groupBy, reachable, someOf, unique } from "../lib/lists.ts";
import { fold, referencesFor } from "../lib/names.ts";
import type { Vred } from "../vred/client.ts";
import type { Row } from "../vred/protocol.ts";
import { type StateTest, stateTestForMaterial, stateTestForNode } from "./variant-reach.ts";
import { hasVariantService } from "./variants.ts";

const MATCHES_SHOWN = 3;
const CHOICES_SHOWN = 4;
const SET_FIELDS = ["group", "states", "referenced_ids", "has_script"] as const;
type SetRow = Row<(typeof SET_FIELDS)[number]>;

/** The set, then those that it refers to, to any depth. */
function withReferences(set: SetRow, all: Map<number, SetRow>): SetRow[] {
  return [...reachable([set], ({ referenced_ids }) => referenced_ids.flatMap((id) => all.get(id) ?? []))];
}

function matchesOf(sets: SetRow[], test: StateTest): Json[] {
  return sets.flatMap((set, at) =>
    set.states.flatMap((state) => {
      const how = test(state);
      const through_set = at > 0 ? set.name : undefined;
      return how ? { how, target: state.target, state: state.value ?? undefined, through_set } : [];
    }),
  );
}

async function notesOnUnseen(vred: Vred, scripted: SetRow[]): Promise<string[]> {
  const notes: string[] = [];
  if (!(await hasVariantService(vred)))
    notes.push(
      "This VRED does not tell which choice a set picks, or which sets it refers to. Every set that works a matching switch is listed, and a set that gets there only through another set is missing.",
    );
  if (scripted.length > 0)
    notes.push(
      `What the scripts of these sets do was not searched: ${someOf(
        scripted.map(({ name }) => name),
        5,
      )}.`,
    );
  return notes;
}

/** The sets that meet all that is given, and notes on what could not be searched. */
export async function searchSets(
  vred: Vred,
  { material, unique_path, text }: { material?: string; unique_path?: string; text?: string },
): Promise<{ found: Json[]; notes: string[] }> {
  const sets = await vred.rows({ from: "variant_sets", fields: SET_FIELDS });
  const holdsText = (...texts: (string | null | undefined)[]) =>
    text !== undefined && texts.some((each) => fold(each ?? "").includes(fold(text)));
  const textTest: StateTest = ({ target, value }) => (holdsText(target, value) ? "has the text" : undefined);
  const tests = [
    ...(material ? [await stateTestForMaterial(vred, material)] : []),
    ...(unique_path ? [await stateTestForNode(vred, unique_path)] : []),
    ...(text ? [textTest] : []),
  ];

  const [all, reference] = [byId(sets), referencesFor(sets)];
  const found = sets.flatMap((set) => {
    const reached = withReferences(set, all);
    const isNamed = holdsText(set.group, ...reached.map(({ name }) => name));
    const results = tests.map((test) => matchesOf(reached, test));
    if (!results.every(({ length }, at) => length > 0 || (tests[at] === textTest && isNamed))) return [];
    const matches = results.flat();
    return {
      name: reference(set),
      group: set.group,
      matches: matches.length > 0 ? matches.slice(0, MATCHES_SHOWN) : undefined,
      matches_not_listed: matches.slice(MATCHES_SHOWN).length || undefined,
    };
  });
  const scripted = sets.filter(({ has_script }) => has_script);
  return { found, notes: await notesOnUnseen(vred, scripted) };
}

type Referring = Row<"states" | "references">;

/** What a set, with the sets that it includes, switches to. */
export function choicesOf(set: Referring, byName: Map<string, Referring[]>): string[] {
  const included = reachable([set], ({ references }) => references.flatMap((name) => byName.get(name) ?? []));
  const states = [...included].flatMap((each) => each.states);
  // A state such as !Enable says little without its target.
  return unique(
    states.map(({ target, value }) => (value?.startsWith("!") ? `${target} ${value}` : value || target)),
  );
}

/** By id, for the sets whose names have digits or underscores and leave out what they switch to. */
export async function switchesOfCodedSets(vred: Vred): Promise<Map<number, string>> {
  const sets = await vred.rows({ from: "variant_sets", fields: ["states", "references"] });
  const byName = groupBy(sets, ({ name }) => name);
  const entries = sets.flatMap((set) => {
    const choices = /[\d_]/.test(set.name) ? choicesOf(set, byName) : [];
    const isSaid = choices.every((choice) => fold(set.name).includes(fold(choice)));
    return isSaid ? [] : [[set.id, someOf(choices, CHOICES_SHOWN)] as const];
  });
  return new Map(entries);
}
