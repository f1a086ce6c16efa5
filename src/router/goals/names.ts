import { stemmer } from "stemmer";
import type { Json } from "../../lib/errors.ts";
import { first, groupBy, interleave, someOf, unique } from "../../lib/lists.ts";
import { fold } from "../../lib/names.ts";
import { nameTokens } from "../../lib/tokens.ts";
import { nameWords, wordsOf } from "../../lib/words.ts";
import { PART_SYNONYMS, STOP_WORDS } from "../catalog/vocabulary.ts";
import { SIDES } from "./matcher.ts";
import type { NameKind, SceneName, SceneNames } from "./scene-names.ts";

/** Chooses the scene's names that matter to a goal. */

export interface RankedName extends SceneName {
  /** Zero if the goal does not speak of it. */
  score: number;
  /** The goal has the whole name. */
  isQuoted: boolean;
  /** Its words that the goal has, other than sides. */
  subject: string;
  /** What it stands for, where its name does not say so, or what was read of it. */
  meaning?: string;
  /** It stands for all nodes of its name. */
  isShared?: boolean;
  /** It counts among the scene's names, but is not to be shown. */
  isLeftOut?: boolean;
}

type Groups = Map<string, RankedName[]>;

const MAX_UNMENTIONED = 24;
const MAX_SUBJECT_NAMES = 6;
/** A path costs as much as five names. */
const MAX_PATHS = 2;
const MAX_SHORT_PATHS = 4;
/** Long words that agree this far are taken for one, as anthracite and Anthrazit are. */
const STEM_LENGTH = 6;
/** A word this short counts only at the start of a compound, as "body" does in BODYSIDE. */
const SHORT_WORD = 4;
/** After this many, the names that the goal speaks of take turns with the others that its tools take. */
const SURE_NAMES = 6;
/** "Put it back" is not about the backlight. */
const NO_PART = /^back./;
const LIKELIEST_SETS = 4;
const SURE_SETS = 14;
const MAX_MEANINGS = 4;
const MAX_CHOICES = 8;
const MAX_PARENTS = 5;
/** A name that scores this far below the best of its kind, and has no subject, shares only a side with the goal. */
const FAINT = 0.4;

const singular = (word: string) => word.replace(/(?<=\p{L}{3})s$/u, "");

/** Other words for the parts that the goal speaks of. */
function synonymsIn(goal: string): string[] {
  const spoken = ` ${wordsOf(goal).map(singular).join(" ")} `;
  return PART_SYNONYMS.filter((words) => words.some((word) => spoken.includes(` ${singular(word)} `)))
    .flat()
    .filter((word) => !word.includes(" "));
}

/** The words by which nodes are searched for a goal. */
export function nodeWordsOf(goal: string): string[] {
  const words = wordsOf(goal).filter((word) => !STOP_WORDS.has(word) && /^\D{3}|[^ -~]|\d{3}/.test(word));
  return unique([...synonymsIn(goal), ...words.map(singular)]);
}

/** Whether the goal has a word: also one cut short, as EXT is, inside a compound, or in a script without spaces. */
function wordTest(goal: string): (word: string) => boolean {
  const text = fold(goal);
  const words = [...nameWords(goal).filter((word) => !STOP_WORDS.has(word)), ...synonymsIn(goal)];
  const stems = new Set(words.map((word) => stemmer(word)));
  const parts = unique(words.filter((word) => word.length > 4).map(singular));
  const long = unique(words.filter((word) => word.length > STEM_LENGTH));
  const known = new Map<string, boolean>();
  const test = (word: string) =>
    stems.has(stemmer(word)) ||
    (words.includes(word.slice(0, SHORT_WORD)) && !NO_PART.test(word)) ||
    (word.length > 2 && long.some((each) => each.startsWith(word.slice(0, STEM_LENGTH)))) ||
    (Buffer.byteLength(word) > 4 && (text.includes(word) || parts.some((part) => word.includes(part))));
  return (word) => known.get(word) ?? known.set(word, test(word)).get(word) ?? false;
}

/** Best first. A rare word counts for more than one that many names have. */
export function rankNames(names: SceneName[], goal: string): RankedName[] {
  const isSaid = wordTest(goal);
  const spoken = ` ${wordsOf(goal).join(" ")} `;
  const uses = groupBy(
    names.flatMap(({ name }) => unique(nameWords(name))),
    String,
  );
  const scoreOf = (text: string, split = wordsOf) => {
    const words = split(text);
    const said = words.filter(isSaid);
    // A number alone, as in "by 20 mm", is seldom a name.
    if (!said.some((word) => /\D|\d{4}/.test(word))) return 0;
    const rarity = said.reduce((sum, word) => sum + 1 / Math.log2(2 + (uses.get(word)?.length ?? 0)), 0);
    return (rarity * said.length) / words.length;
  };
  const ranked = names.map((each): RankedName => {
    const meanings = (each.meanings ?? [])
      .map((text) => ({ text, score: scoreOf(text) }))
      .sort((a, b) => b.score - a.score);
    // In a part's name L is the left side, but not in a code such as P_L1.
    const byName = scoreOf(each.name, each.kind === "nodes" ? nameWords : wordsOf);
    // A set that bundles others is not meant by one of their choices.
    const byMeaning = (each.includes?.length ?? 0) > 1 ? 0 : (meanings[0]?.score ?? 0);
    const around = [each.group ?? "", ...(each.controls ?? []).slice(0, MAX_MEANINGS)];
    // "The left door" does not speak of the view `left`, and a model can guess such a view.
    const isStandardView = each.kind === "views" && !each.target;
    const score = isStandardView
      ? 0
      : Math.max(byName, byMeaning, ...around.map((text) => scoreOf(text) / 2));
    const isQuoted = score > 0 && spoken.includes(` ${wordsOf(each.name).join(" ")} `);
    const telling = meanings.map(({ text }) => text).filter((text) => !fold(each.name).includes(fold(text)));
    const meaning = someOf(telling, isQuoted ? 2 * MAX_MEANINGS : MAX_MEANINGS);
    const subject =
      score > 0 ? nameWords(each.name).filter((word) => isSaid(word) && !SIDES.includes(word)) : [];
    return { ...each, score, isQuoted, subject: subject.join(" "), meaning: meaning || undefined };
  });
  return ranked.sort((a, b) => Number(b.isQuoted) - Number(a.isQuoted) || b.score - a.score);
}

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

const parentOf = ({ family }: RankedName) => family?.name ?? "";

/** A model that is not told that the others do not match will search for them. */
function byParent(nodes: RankedName[], matches?: Groups): [string, unknown][] {
  return [...groupBy(nodes, parentOf)].map(([parent, children]) => {
    const hasAll = matches && (matches.get(parent) ?? []).every((match) => children.includes(match));
    return [parent, listOf(children, first(children).family?.size, hasAll ? "not matching" : "more")];
  });
}

interface Population {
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

function describeNames(shown: RankedName[], { totals, groups, matches, allIncludes }: Population): Json {
  const result: Json = {};
  const put = (key: string, entries: [string, unknown][]) => {
    if (entries.length > 0) result[key] = Object.fromEntries(entries);
  };
  const putEach = (key: string, read: (name: RankedName) => unknown) =>
    put(
      key,
      shown.flatMap((name) => (read(name) ? [[name.reference, read(name)]] : [])),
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
