import type { Json } from "../../lib/errors.ts";
import { first, groupBy, someOf, unique } from "../../lib/lists.ts";
import type { RankedName } from "./ranking.ts";
import type { SceneNames } from "./scene-names.ts";

/** The chosen names as a brief lists them. */

export type Groups = Map<string, RankedName[]>;

const MAX_CHOICES = 8;
const MAX_PARENTS = 5;

/** Names that have a meaning come with it. The others stay plain, since an empty text would seem to say something. */
function listOf(names: RankedName[], total = names.length, others = "more"): unknown[] | Json {
  const rest = total > names.length ? [`${total - names.length} ${others}`] : [];
  const meanings = names.flatMap(({ reference, meaning }) => (meaning ? [[reference, meaning]] : []));
  const plain = names.flatMap(({ reference, meaning }) => (meaning ? [] : reference));
  if (plain.length === 0) return Object.fromEntries([...meanings, ...rest.map((text) => ["…", text])]);
  const described = meanings.length > 0 ? [Object.fromEntries(meanings)] : [];
  return [...described, ...plain, ...rest.map((text) => `… ${text}`)];
}

function byGroup(sets: RankedName[], groups: Groups): [string, unknown][] {
  return [...groupBy(sets, ({ group = "" }) => group)].map(([group, some]) => [
    group,
    listOf(some, groups.get(group)?.length),
  ]);
}

export const parentOf = ({ family }: RankedName) => family?.name ?? "";

/** A model that is not told that the others do not match will search for them. */
function byParent(nodes: RankedName[], matches?: Groups): [string, unknown][] {
  return [...groupBy(nodes, parentOf)].map(([parent, children]) => {
    const hasAll = matches && (matches.get(parent) ?? []).every((match) => children.includes(match));
    return [parent, listOf(children, first(children).family?.size, hasAll ? "not matching" : "more")];
  });
}

export interface Population {
  totals: SceneNames["totals"];
  /** All variant sets. */
  groups: Groups;
  /** By parent, the nodes that the goal speaks of, if all of those were read. */
  matches?: Groups;
  allIncludes: boolean;
}

function describeChoices({ choices = [], choice }: RankedName): string {
  return someOf(
    choices.map((name, index) => (index === choice ? `${name} (now)` : name)),
    MAX_CHOICES,
  );
}

function describeNamesakes({ namesakes = [], meaning }: RankedName): string {
  return `${namesakes.length} in ${someOf(unique(namesakes), MAX_PARENTS)}${meaning ? `; the first: ${meaning}` : ""}`;
}

export function describeNames(
  shown: RankedName[],
  { totals, groups, matches, allIncludes }: Population,
): Json {
  const result: Json = {};
  const put = (key: string, entries: [string, unknown][]) => {
    if (entries.length > 0) result[key] = Object.fromEntries(entries);
  };
  const putEach = (key: string, read: (name: RankedName) => unknown) =>
    put(
      key,
      shown.map((name): [string, unknown] => [name.reference, read(name)]).filter(([, value]) => value),
    );
  const byKind = groupBy(
    shown.filter(({ isShared }) => !isShared),
    ({ kind }) => kind,
  );
  for (const [kind, names] of byKind) {
    if (kind === "variant_sets") put(kind, byGroup(names, groups));
    else if (kind === "nodes") put(kind, byParent(names, matches));
    else result[kind] = listOf(names);
  }
  putEach("includes", ({ isQuoted, includes }) => (isQuoted || allIncludes) && includes?.length && includes);
  putEach("switch_choices", (name) => (name.kind === "nodes" || name.isQuoted) && describeChoices(name));
  putEach("nodes_sharing_a_name", (name) => name.isShared && describeNamesakes(name));
  // With this, a model can make the choice even where VRED does not tell which set makes it.
  // Each switch is named at least once, since new colours and sets need its name.
  putEach(
    "choice_of",
    (name) => (name.isQuoted || shown.find(({ holder }) => holder === name.holder) === name) && name.holder,
  );
  put(
    "not_listed",
    [...byKind].flatMap(([kind, { length }]) => {
      const rest = (totals[kind] ?? 0) - length;
      return rest > 0 && kind !== "nodes" ? [[kind, rest]] : [];
    }),
  );
  return result;
}
