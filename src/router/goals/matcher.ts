import type { Json } from "../../lib/errors.ts";
import { first, groupBy, unique } from "../../lib/lists.ts";
import { nameWords } from "../../lib/words.ts";
import type { Macro } from "../../macros/macro.ts";
import { nodeOption, nodeOptions, type Option, optionsFor } from "../../macros/support/options.ts";
import { type InputKind, kindOf } from "../../tool/kinds.ts";
import type { Vred } from "../../vred/client.ts";
import { nodesNamedIn } from "./nodes.ts";
import { type Token, textsOf, tokenizeGoal } from "./tokens.ts";

/**
 * Matches a goal to a macro or a recipe, by the kinds of its inputs. A match is whole only if each word
 * is the macro's own wording, a function word, or a name that can feed just one input.
 */

export interface Match {
  macro: Macro;
  /** Empty unless the match is whole. */
  inputs: Json;
  /** The words, as typed, that are not accounted for. */
  unused: string[];
}

/** The values that the scene has for a kind of input. */
export type SceneOptions = (kind: InputKind) => Promise<Option[]>;

// No number, negation, exception or symbol belongs in these lists.
const ARTICLES = ["the", "a", "an"];
const JOINERS = ["and", ","];
const FUNCTION_WORDS = [...ARTICLES, ...JOINERS, "please"];
/** These count only before the macro's wording. */
const OPENERS = "can could would you i we need want to let me us give do make run create".split(" ");
/** These count only before a name of their kind: "from the hood" does not mean "of the hood". */
const PREPOSITIONS: Record<InputKind["names"], string[]> = {
  variant_set: ["of", "for", "in", "with"],
  variant_group: ["of", "for", "in"],
  view: ["from"],
  camera: ["from"],
  node: ["of", "for"],
  material: ["of", "for"],
};
export const SIDES = ["front", "rear", "left", "right"];
const MAX_NAME_TOKENS = 24;

interface Slot {
  input: string;
  kind: InputKind & { isList: boolean };
}

/** One way to say one value of an input. */
interface Spelling extends Slot {
  value: string;
  text: string;
}

interface Mention extends Spelling {
  start: number;
  end: number;
}

function spellingsOf({ value, name = value }: Option, { names }: InputKind): string[] {
  if (names === "view" || names === "camera") {
    const spoken = value === "left" ? [value, "side"] : [value];
    return spoken.flatMap((name) => [name, `${name} view`, `${name} views`]);
  }
  if (names === "variant_group") {
    const forms = [value, value.replace(/^.*\//, "")].flatMap((name) => [
      name,
      `${name}s`,
      name.replace(/s$/, ""),
    ]);
    return ["every", "each", "all", "all the", "all of the"].flatMap((all) =>
      forms.map((form) => `${all} ${form}`),
    );
  }
  if (names !== "node") return [value];
  const words = nameWords(name);
  const [sides, rest] = [
    words.filter((word) => SIDES.includes(word)),
    words.filter((word) => !SIDES.includes(word)),
  ];
  // Door_L is "the left door".
  return sides.length > 0 && rest.length > 0 ? [name, [...sides, ...rest].join(" ")] : [name];
}

/** All that the macro's inputs can be given, by the words that say it. */
async function lexiconOf(macro: Macro, options: SceneOptions): Promise<Map<string, Spelling[]>> {
  const slots = Object.entries(macro.input.shape).flatMap(([input, schema]) => {
    const kind = kindOf(schema);
    return kind ? { input, kind } : [];
  });
  const spellings = await Promise.all(
    slots.map(async (slot) =>
      (await options(slot.kind)).flatMap((option) =>
        spellingsOf(option, slot.kind).map((text) => ({ value: option.value, text, ...slot })),
      ),
    ),
  );
  return groupBy(spellings.flat(), ({ text }) => textsOf(text).join(" "));
}

/** Where the goal has the wording's words, in their order. Other words may lie between: "put the door back". */
function positionsOf(wording: string, words: string[]): number[] | undefined {
  const positions: number[] = [];
  for (const word of textsOf(wording).filter((each) => !ARTICLES.includes(each))) {
    const position = words.indexOf(word, (positions.at(-1) ?? -1) + 1);
    if (position < 0) return undefined;
    positions.push(position);
  }
  return positions.length > 0 ? positions : undefined;
}

/** The one meaning of some words. Letter case tells the view `front` from VRED's camera `Front`. */
function soleMeaning(spellings: Spelling[], tokens: Token[]): Spelling | undefined {
  if (unique(spellings.map(({ input }) => input)).length > 1) return undefined;
  const typed = unique(tokens.map((token) => token.typed)).join(" ");
  const literal = spellings.filter(({ text }) => text === typed);
  const meanings = literal.length > 0 ? literal : spellings;
  return unique(meanings.map(({ value }) => value)).length === 1 ? meanings[0] : undefined;
}

/** The longest names in the goal, and the positions of those that could mean several things. */
function findNames(tokens: Token[], own: number[], lexicon: Map<string, Spelling[]>) {
  const words = tokens.map(({ text }) => text);
  const mentions: Mention[] = [];
  const ambiguous: number[] = [];
  for (let start = 0; start < words.length; start++) {
    const limit = Math.min(
      own.find((position) => position >= start) ?? words.length,
      start + MAX_NAME_TOKENS,
    );
    for (let end = limit; end > start; end--) {
      const run = words.slice(start, end);
      const spellings = lexicon.get(run.join(" "));
      if (!spellings) continue;
      // With a variant set called A, "a" may be either.
      const isFunctionWord = run.every((word) => FUNCTION_WORDS.includes(word) || OPENERS.includes(word));
      const meaning = isFunctionWord ? undefined : soleMeaning(spellings, tokens.slice(start, end));
      if (meaning) mentions.push({ ...meaning, start, end });
      else ambiguous.push(...range(start, end));
      start = end - 1;
      break;
    }
  }
  return { mentions, ambiguous };
}

function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}

/**
 * Whether a name goes on the list that the one before is in. "Red and Blue" is a list, and so is
 * "compare Red with Blue"; "Red Aero" and "Red from the front and Blue" say something else.
 */
function continuesList(before: Mention, name: Mention, words: string[], own: number[]): boolean {
  if (before.input !== name.input || !name.kind.isList || name.kind.names === "variant_group") return false;
  const between = range(before.end, name.start).filter(
    (position) => !ARTICLES.includes(words[position] ?? ""),
  );
  if (between.length === 1 && own.indexOf(first(between)) > 0) return true;
  return between.length > 0 && between.every((position) => JOINERS.includes(words[position] ?? ""));
}

/** Sets beside a whole group could be added to it or combined with it. */
function subjectOf({ input, kind }: Mention, all: Mention[]): string {
  const hasGroup = all.some((other) => other.kind.names === "variant_group");
  return hasGroup && kind.names.startsWith("variant_") ? "variants" : input;
}

function matchWording(macro: Macro, tokens: Token[], own: number[], lexicon: Map<string, Spelling[]>): Match {
  const words = tokens.map(({ text }) => text);
  const { mentions, ambiguous } = findNames(tokens, own, lexicon);
  const accounted = new Set(own);
  words.forEach((word, position) => {
    const opens = position < (own[0] ?? 0) && OPENERS.includes(word);
    if (opens || FUNCTION_WORDS.includes(word)) accounted.add(position);
  });
  for (const position of ambiguous) accounted.delete(position);

  const inputs: Json = {};
  const started = new Set<string>();
  mentions.forEach((mention, index) => {
    const { input, kind, value, start, end } = mention;
    const [before, subject] = [mentions[index - 1], subjectOf(mention, mentions)];
    if (!started.has(subject)) {
      const lead = words.slice(0, start).findLastIndex((word) => !ARTICLES.includes(word));
      if (PREPOSITIONS[kind.names].includes(words[lead] ?? "")) accounted.add(lead);
    } else if (!before || !continuesList(before, mention, words, own)) return;
    started.add(subject);
    inputs[input] = kind.isList ? unique([...((inputs[input] ?? []) as string[]), value]) : value;
    for (const position of range(start, end)) accounted.add(position);
  });
  const unused = unique(tokens.filter((_, position) => !accounted.has(position)).map(({ typed }) => typed));
  return { macro, inputs: unused.length > 0 ? {} : inputs, unused };
}

/**
 * The goal's whole match if it has just one, else the nearest, or none if it has no macro's wording.
 * With `isChosen`, the caller has named the macro, so the goal need not.
 */
export async function matchGoal(
  goal: string,
  macros: Macro[],
  options: SceneOptions,
  isChosen = false,
): Promise<Match | undefined> {
  const tokens = tokenizeGoal(goal);
  const words = tokens.map(({ text }) => text);
  const found = await Promise.all(
    macros.map(async (macro) => {
      const wordings = [macro.name, ...(macro.wording ?? [])].map((wording) => positionsOf(wording, words));
      const present = [...wordings.filter((positions) => positions !== undefined), ...(isChosen ? [[]] : [])];
      if (present.length === 0) return [];
      const lexicon = await lexiconOf(macro, options);
      return present.map((own) => matchWording(macro, tokens, own, lexicon));
    }),
  );
  const matches = found.flat().sort((a, b) => a.unused.length - b.unused.length);
  const whole = matches.filter(({ unused }) => unused.length === 0);
  const meanings = unique(whole.map(({ macro, inputs }) => JSON.stringify([macro.name, inputs])));
  return meanings.length > 1 ? { ...first(whole), inputs: {}, unused: contentWords(goal) } : matches[0];
}

/** All that a goal says, for one that matches nothing. */
export function contentWords(goal: string): string[] {
  const tokens = tokenizeGoal(goal).filter(({ text }) => !FUNCTION_WORDS.includes(text));
  return unique(tokens.map(({ typed }) => typed));
}

/** Reads each kind once, and of the nodes only those that the goal may name. */
export function sceneOptions(vred: Vred, goal: string): SceneOptions {
  const read = async (kind: InputKind) => {
    if (kind.names !== "node") return (await optionsFor(vred, kind)).map((value) => ({ value }));
    if (kind.where) return nodeOptions(vred, kind);
    const words = textsOf(goal).filter((word) => /\p{L}|\d\d/u.test(word) && !FUNCTION_WORDS.includes(word));
    return (await nodesNamedIn(vred, goal, unique(words))).nodes.map(nodeOption);
  };
  const known = new Map<string, Promise<Option[]>>();
  return (kind) => {
    const key = JSON.stringify([kind.names, kind.group, kind.where]);
    const options = known.get(key) ?? read(kind);
    known.set(key, options);
    return options;
  };
}
