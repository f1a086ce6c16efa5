import { stemmer } from "stemmer";
import type { Json } from "../../lib/errors.ts";
import { groupBy, interleave, someOf, unique } from "../../lib/lists.ts";
import { fold } from "../../lib/names.ts";
import { nameTokens } from "../../lib/tokens.ts";
import { nameWords, wordsOf } from "../../lib/words.ts";
import { PART_SYNONYMS, STOP_WORDS } from "../catalog/vocabulary.ts";
import type { NameKind, SceneName, SceneNames } from "./scene-names.ts";

/** Chooses the scene's names that matter to a goal. */

export interface RankedName extends SceneName {
  /** Zero if the goal does not speak of it. */
  score: number;
  /** The goal has the whole name. */
  isQuoted: boolean;
  /** What it stands for, where its name does not say so. */
  meaning?: string;
}

type Groups = Map<string, RankedName[]>;

const MAX_UNMENTIONED = 16;
const MAX_MEANINGS = 4;
const MAX_CHOICES = 8;
/** A name that scores this far below the best of its kind shares only a common word with the goal. */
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

/** Whether the goal has a word, also inside a compound such as Tornadorot, or in a script without spaces. */
function wordTest(goal: string): (word: string) => boolean {
  const text = fold(goal);
  const words = [...nameWords(goal).filter((word) => !STOP_WORDS.has(word)), ...synonymsIn(goal)];
  const stems = new Set(words.map((word) => stemmer(word)));
  const parts = unique(words.filter((word) => word.length > 4).map(singular));
  const known = new Map<string, boolean>();
  const test = (word: string) =>
    stems.has(stemmer(word)) ||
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
  const scoreOf = (text: string) => {
    const words = nameWords(text);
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
    // A set that bundles others is not meant by one of their choices.
    const byMeaning = (each.includes?.length ?? 0) > 1 ? 0 : (meanings[0]?.score ?? 0);
    const score = Math.max(scoreOf(each.name), byMeaning, scoreOf(each.group ?? "") / 2);
    const isQuoted = score > 0 && spoken.includes(` ${wordsOf(each.name).join(" ")} `);
    const telling = meanings.map(({ text }) => text).filter((text) => !fold(each.name).includes(fold(text)));
    const meaning = someOf(telling, isQuoted ? 2 * MAX_MEANINGS : MAX_MEANINGS);
    return { ...each, score, isQuoted, meaning: meaning || undefined };
  });
  return ranked.sort((a, b) => Number(b.isQuoted) - Number(a.isQuoted) || b.score - a.score);
}

/** A list of names or, if some are coded, each name with what it stands for. */
function listOf(names: RankedName[], total = names.length): string[] | Json {
  const rest = total > names.length ? [["…", `${total - names.length} more`]] : [];
  return names.some(({ meaning }) => meaning)
    ? Object.fromEntries([...names.map(({ reference, meaning = "" }) => [reference, meaning]), ...rest])
    : [...names.map(({ reference }) => reference), ...rest.map((words) => words.join(" "))];
}

function describeNames(shown: RankedName[], totals: SceneNames["totals"], groups: Groups): Json {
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
    shown.filter(({ count }) => !count),
    ({ kind }) => kind,
  );
  for (const [kind, names] of byKind) {
    if (kind !== "variant_sets") result[kind] = listOf(names);
    else
      put(
        kind,
        [...groupBy(names, ({ group }) => group ?? "")].map(([group, sets]) => [
          group,
          listOf(sets, groups.get(group)?.length),
        ]),
      );
  }
  putEach("includes", ({ isQuoted, includes }) => isQuoted && includes?.length && includes);
  putEach("switch_choices", ({ choices }) => choices?.length && someOf(choices, MAX_CHOICES));
  putEach("nodes_sharing_a_name", ({ count }) => count);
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

/** The sets that a named set includes, then the alternatives in the groups of those that the goal speaks of. */
function relatedSets(mentioned: RankedName[], groups: Groups): RankedName[] {
  const included = new Set(mentioned.flatMap(({ isQuoted, includes = [] }) => (isQuoted ? includes : [])));
  const parts = [...groups.values()].flat().filter(({ name }) => included.has(name));
  const spokenOf = unique([...mentioned, ...parts].map(({ group = "" }) => group));
  return unique([...parts, ...interleave(spokenOf.map((group) => groups.get(group) ?? []))]);
}

/**
 * The selection and the names that the goal speaks of, then others of the kinds that its tools take: only
 * the model can tell that "the red" is Carmine Candy. Those others may not take all the room.
 */
export function chooseNames(
  ranked: RankedName[],
  read: SceneNames["totals"],
  kinds: NameKind[],
  room: { needed: number; others: number },
): Json {
  const byKind = groupBy(ranked, ({ kind }) => kind);
  const totals = { ...Object.fromEntries([...byKind].map(([kind, { length }]) => [kind, length])), ...read };
  const groups = groupBy(byKind.get("variant_sets") ?? [], ({ group = "" }) => group);
  const mentionedOf = (kind: NameKind) => {
    const names = byKind.get(kind) ?? [];
    if (kind === "selection") return names;
    // One goal speaks of several groups of sets, some by their plain word alone.
    const best = kind === "variant_sets" ? undefined : names.find(({ isQuoted }) => !isQuoted);
    return names.filter(({ score, isQuoted }) => isQuoted || score > FAINT * (best?.score ?? 0));
  };
  const related = relatedSets(mentionedOf("variant_sets"), groups);
  const needed = interleave([...[...byKind.keys()].map(mentionedOf), related]);
  const others = interleave(kinds.map((kind) => byKind.get(kind)?.slice(0, MAX_UNMENTIONED) ?? []));
  const shown: RankedName[] = [];
  const add = (names: RankedName[], maxTokens: number) => {
    for (const name of unique(names).slice(0, maxTokens / 4)) {
      if (!shown.includes(name) && nameTokens(describeNames([...shown, name], totals, groups)) <= maxTokens)
        shown.push(name);
    }
  };
  add(needed, room.needed);
  add(others, room.others);
  return describeNames(shown, totals, groups);
}
