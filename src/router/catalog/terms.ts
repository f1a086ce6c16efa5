import { distance } from "fastest-levenshtein";
import { stemmer } from "stemmer";
import { groupBy, unique } from "../../lib/lists.ts";
import { STOP_WORDS, VOCABULARY } from "./vocabulary.ts";

/** Turns text into what is searched: word stems, and the concepts of the vocabulary. */

export interface Terms {
  stems: string[];
  concepts: string[];
}

export function tokensOf(text: string): string[] {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/(\d)(?=mm|cm|deg)/g, "$1 ");
  return spaced.toLowerCase().match(/[\p{L}\p{N}]+|[*×]/gu) ?? [];
}

/** Stemming would merge these with a word of another meaning. */
const UNSTEMMED = new Set([
  "one",
  "location",
  "names",
  "finishes",
  "saved",
  "scaffold",
  "still",
  "conditioner",
  "snagging",
  "findings",
  "defined",
  "centred",
  "centered",
  "called",
  "named",
  "sets",
  "mirrors",
  "frames",
  "changes",
  "edits",
  "variants",
  "times",
  "using",
  "running",
  "stored",
  "lighter",
  "replacement",
  "generate",
  "positive",
]);

function stem(token: string): string {
  return UNSTEMMED.has(token) ? token : stemmer(token);
}

const ENTRIES = Object.entries(VOCABULARY).flatMap(([concept, list]) =>
  list.split(", ").map((expression) => ({ concept, tokens: tokensOf(expression) })),
);
const MEANINGS = groupBy(ENTRIES, ({ tokens }) => tokens.map(stem).join(" "));
const LONGEST = Math.max(...ENTRIES.map(({ tokens }) => tokens.length));

function conceptsIn(tokens: string[]): string[] {
  const stems = tokens.map(stem);
  const concepts: string[] = [];
  for (let at = 0; at < stems.length; ) {
    let length = Math.min(LONGEST, stems.length - at);
    while (length > 1 && !MEANINGS.has(stems.slice(at, at + length).join(" "))) length--;
    const meanings =
      MEANINGS.get(stems.slice(at, at + length).join(" ")) ?? MEANINGS.get(stemmer(tokens[at] ?? "")) ?? [];
    concepts.push(...meanings.map(({ concept }) => concept));
    at += length;
  }
  return unique(concepts);
}

export function termsOf(tokens: string[]): Terms {
  const stems = tokens
    .filter((token) => !STOP_WORDS.has(token) && !/^\d+$/.test(token))
    .map((token) => stemmer(token));
  return { stems: unique(stems), concepts: conceptsIn(tokens) };
}

function isSwapOf(a: string, b: string): boolean {
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  return at >= 0 && a === b.slice(0, at) + b.charAt(at + 1) + b.charAt(at) + b.slice(at + 2);
}

/** Corrects typos before the vocabulary is consulted, which a fuzzy search alone would come too late for. */
export class Speller {
  private readonly stems: Set<string>;
  private readonly byInitial: Map<string, string[]>;

  constructor(known: string[]) {
    const words = unique([...ENTRIES.flatMap(({ tokens }) => tokens), ...known, ...STOP_WORDS]);
    this.stems = new Set(words.map((word) => stemmer(word)));
    const forms = words.filter((word) => word.length > 3).flatMap((word) => [word, `${word}s`]);
    this.byInitial = groupBy(forms, (word) => word.charAt(0));
  }

  knows(token: string): boolean {
    return this.stems.has(stemmer(token));
  }

  correct(token: string): string {
    if (token.length < 4 || this.knows(token)) return token;
    const candidates = this.byInitial.get(token.charAt(0)) ?? [];
    // Among short words, one other letter usually makes another word.
    const isNear = (word: string) =>
      Math.abs(word.length - token.length) <= 1 &&
      (word.length !== token.length || word.length > 5) &&
      distance(word, token) <= 1;
    const near = token.length > 4 ? candidates.find(isNear) : undefined;
    return candidates.find((word) => isSwapOf(token, word)) ?? near ?? token;
  }
}
