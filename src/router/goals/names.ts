import type { Json } from "../../lib/errors.ts";
import { first, groupBy, interleave, unique } from "../../lib/lists.ts";
import { nameTokens } from "../../lib/tokens.ts";
import { describeNames, type Groups, parentOf } from "./name-entries.ts";
import type { RankedName } from "./ranking.ts";
import type { NameKind, SceneNames } from "./scene-names.ts";

/** Chooses the scene's names that matter to a goal. */

const MAX_UNMENTIONED = 24;
const MAX_SUBJECT_NAMES = 6;
/** A path costs as much as five names. */
const MAX_PATHS = 2;
const MAX_SHORT_PATHS = 4;
/** After this many, the names that the goal speaks of take turns with the others that its tools take. */
const SURE_NAMES = 6;
const LIKELIEST_SETS = 4;
const SURE_SETS = 14;
/** A name that scores this far below the best of its kind, and has no subject, shares only a side with the goal. */
const FAINT = 0.4;

/** After the likeliest sets come those that a named set includes, then the alternatives in their groups. */
function relatedSets(mentioned: RankedName[], groups: Groups, allIncludes: boolean): RankedName[] {
  const included = new Set(
    mentioned.flatMap(({ isQuoted, includes = [] }) => (isQuoted || allIncludes ? includes : [])),
  );
  const parts = [...groups.values()].flat().filter(({ name }) => included.has(name));
  const spokenOf = unique([...mentioned, ...parts].map(({ group = "" }) => group));
  return unique([
    ...mentioned.slice(0, LIKELIEST_SETS),
    ...parts,
    ...interleave(spokenOf.map((group) => groups.get(group) ?? [])),
  ]);
}

/** Each thing that the goal speaks of gets its turn, so that many doors do not crowd out one seat. */
function mentionedIn(names: RankedName[]): RankedName[] {
  const least = FAINT * (names[0]?.score ?? 0);
  const spoken = names.filter(({ subject, score }) => subject || score > least);
  const bySubject = groupBy(spoken, ({ subject, isQuoted, name }) => (isQuoted ? name : subject));
  let paths = 0;
  const affordable = (namesakes: RankedName[]) => {
    const name = first(namesakes);
    if ((name.namesakes?.length ?? 1) === 1 || namesakes.length === 1) return namesakes.slice(0, MAX_PATHS);
    const isShort = ({ reference, family }: RankedName) => reference === `${family?.name}/${name.name}`;
    if (namesakes.length <= MAX_SHORT_PATHS && namesakes.every(isShort)) return namesakes;
    if (paths + namesakes.length > MAX_PATHS) return { ...name, reference: name.name, isShared: true };
    paths += namesakes.length;
    return namesakes;
  };
  return interleave(
    [...bySubject.values()].map((same) =>
      [...groupBy(same, ({ name }) => name).values()].slice(0, MAX_SUBJECT_NAMES).flatMap(affordable),
    ),
  );
}

function isClearlyMeant({ kind, isQuoted, subject }: RankedName): boolean {
  return isQuoted || kind === "selection" || (kind === "materials" && subject !== "");
}

/** What a brief wants of the scene's names. */
export interface Wants {
  /** Each round adds kinds, and stops at its own cost. */
  rounds: { kinds: NameKind[]; maxTokens: number }[];
  /** The model has said what its goal involves, so other kinds matter only where the goal clearly names them. */
  isFocused: boolean;
  /** Every listed set comes with those that it includes. */
  allIncludes: boolean;
}

/**
 * The selection and the names that the goal speaks of, then others of the kinds that its tools take: only
 * the model can tell that "the red" is Carmine Candy.
 */
export function chooseNames(
  ranked: RankedName[],
  read: Omit<SceneNames, "names">,
  { rounds, isFocused, allIncludes }: Wants,
): { shown: RankedName[]; names: Json } {
  const byKind = groupBy(ranked, ({ kind }) => kind);
  const totals = {
    ...Object.fromEntries([...byKind].map(([kind, { length }]) => [kind, length])),
    ...read.totals,
  };
  const sets = byKind.get("variant_sets") ?? [];
  const groups = groupBy(sets, ({ group = "" }) => group);
  const spokenSets = sets.filter(({ score }) => score > 0);
  const related = relatedSets(spokenSets, groups, allIncludes);
  const spoken = interleave([
    ...[...byKind].map(([kind, names]) =>
      kind === "selection" ? names : kind === "variant_sets" ? spokenSets : mentionedIn(names),
    ),
    related,
  ]);
  const anyOf = (kind: NameKind) =>
    (byKind.get(kind) ?? [])
      .filter(({ isOutline }) => kind !== "nodes" || isOutline)
      .slice(0, MAX_UNMENTIONED);
  const spokenNodes = byKind.get("nodes")?.filter(({ subject }) => subject) ?? [];
  const population = {
    totals,
    groups,
    matches: read.hasAllMatches ? groupBy(spokenNodes, parentOf) : undefined,
    allIncludes,
  };
  const shown: RankedName[] = [];
  for (const { kinds, maxTokens } of rounds) {
    const mentioned = spoken.filter(
      (name) => !isFocused || kinds.includes(name.kind) || isClearlyMeant(name),
    );
    const othersOf = (some: NameKind[]) =>
      interleave(some.map(anyOf)).filter((name) => !mentioned.includes(name));
    // A set that the goal means, or its alternative, cannot be guessed as a part's name can.
    const ownSets = kinds.includes("variant_sets")
      ? unique([...(isFocused ? related : []), ...spokenSets, ...anyOf("variant_sets")])
      : [];
    // Beside a view or a material that the goal names, the others seldom matter.
    const isOpen = (kind: NameKind) =>
      !["views", "materials"].includes(kind) || !byKind.get(kind)?.[0]?.isQuoted;
    const lists = kinds.filter((kind) => kind !== "nodes" && kind !== "variant_sets" && isOpen(kind));
    const wanted = [
      ...mentioned.slice(0, SURE_NAMES),
      ...(isFocused ? ownSets.filter((set) => related.includes(set)).slice(0, SURE_SETS) : []),
      ...interleave([ownSets, mentioned.slice(SURE_NAMES), othersOf(isFocused ? lists : kinds)]),
      ...spoken.filter((name) => !mentioned.includes(name) && name.subject).slice(0, SURE_NAMES),
      ...othersOf(kinds),
    ];
    for (const name of unique(wanted).slice(0, maxTokens / 4)) {
      if (name.isLeftOut || shown.includes(name)) continue;
      if (nameTokens(describeNames([...shown, name], population)) <= maxTokens) shown.push(name);
    }
  }
  return { shown, names: describeNames(shown, population) };
}
