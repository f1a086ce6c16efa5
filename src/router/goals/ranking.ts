import { stemmer } from "stemmer";
import { groupBy, someOf, unique } from "../../lib/lists.ts";
import { fold } from "../../lib/names.ts";
import { nameWords, wordsOf } from "../../lib/words.ts";
import { PART_SYNONYMS, STOP_WORDS } from "../catalog/vocabulary.ts";
import { SIDES } from "./matcher.ts";
import type { SceneName } from "./scene-names.ts";

/** Scores how much a goal speaks of each of the scene's names. */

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

/** Long words that agree this far are taken for one, as anthracite and Anthrazit are. */
const STEM_LENGTH = 6;
/** A word this short counts only at the start of a compound, as "body" does in BODYSIDE. */
const SHORT_WORD = 4;
/** "Put it back" is not about the backlight. */
const NO_PART = /^back./;
const MAX_MEANINGS = 4;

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
