import { distance } from "fastest-levenshtein";
import { fold } from "../../lib/names.ts";

/** Finds the scene's own names in what a person wrote. Each word serves one name at most. */

const WORD =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|\p{Lo}+|\p{N}+|[,;&]/gu;
/** Spellings of one word. The first stands for them all. */
const SPELLINGS = [
  ["left", "l", "lh"],
  ["right", "r", "rh"],
  ["colour", "color"],
  ["grey", "gray"],
  ["hood", "bonnet"],
  ["tire", "tyre"],
  ["windshield", "windscreen"],
  ["trunk", "boot", "bootlid", "decklid"],
  ["headlamp", "headlight"],
  ["taillamp", "taillight"],
  ["dashboard", "dash"],
  ["grille", "grill"],
  ["license", "licence"],
  ["caliper", "calliper"],
  ["disc", "disk"],
  ["badge", "emblem"],
  ["sill", "rocker"],
  ["body", "bodywork"],
];
const USUAL = new Map(SPELLINGS.flatMap((words) => words.map((word) => [word, words[0]])));
const CORNERS = new Map([
  ["fl", ["front", "left"]],
  ["fr", ["front", "right"]],
  ["rl", ["rear", "left"]],
  ["rr", ["rear", "right"]],
]);

export const JOINERS = new Set([",", ";", "&", "and", "or", "vs", "versu", "plu"]);
export const EXCLUDERS = new Set(["except", "excluding", "without", "but", "not", "skip", "no"]);
const FILLERS = new Set(
  wordsOf(`a an the this that these those it its them me my us our we i you please then also just both all every each
  of in on at to for from with as by into is are be can could would do make give get show send let put take see look need want
  review render compare picture image shot photo still sheet contact page report variant set view viewpoint angle camera
  paint colour colourway option version car model scene one side next other now back again`),
);

function singular(word: string): string {
  return word.length > 3 ? word.replace(/(?<=ch|sh|ss|x)es$|(?<!s)s$/, "") : word;
}

export interface Token {
  word: string;
  isPlural: boolean;
}

export function tokensOf(text: string): Token[] {
  return (text.normalize("NFKC").match(WORD) ?? []).map(fold).flatMap((raw) => {
    const word = singular(raw);
    return (CORNERS.get(raw) ?? [USUAL.get(word) ?? word]).map((each) => ({
      word: each,
      isPlural: word !== raw,
    }));
  });
}

/** `Door_L`, `doorL` and `doors left` have the same words. */
export function wordsOf(text: string): string[] {
  return tokensOf(text).map(({ word }) => word);
}

/** All the ways in which a scene may spell one of a goal's words. */
export function spellingsOf(word: string): string[] {
  return SPELLINGS.find(([usual]) => usual === word) ?? [word];
}

function isAlike(a: string, b: string): boolean {
  return a === b || (a.length > 4 && b.length > 4 && !/\d/.test(a) && distance(a, b) === 1);
}

export interface Mention<T> {
  item: T;
  /** The first word's position, and the one after the last. */
  start: number;
  end: number;
}

export class GoalText {
  readonly words: string[];
  private readonly plural: boolean[];
  private readonly used: boolean[];

  constructor(readonly text: string) {
    const words = tokensOf(text);
    this.words = words.map(({ word }) => word);
    this.plural = words.map(({ isPlural }) => isPlural);
    this.used = words.map(() => false);
  }

  /** The items whose whole name stands in the goal, in the goal's order. Longer names choose first, and typos last. */
  take<T>(items: T[], nameOf: (item: T) => string): Mention<T>[] {
    const names = items
      .map((item) => ({ item, words: wordsOf(nameOf(item)) }))
      .filter(({ words }) => words.length > 0);
    names.sort((a, b) => b.words.length - a.words.length);
    const found: Mention<T>[] = [];
    for (const fits of [(a: string, b: string) => a === b, isAlike]) {
      for (const { item, words } of names) {
        // One mistyped word alone is too weak a sign: "light" is not "right".
        if (fits === isAlike && words.length === 1) continue;
        for (let start = 0; start + words.length <= this.words.length; start++) {
          if (
            !words.every(
              (word, offset) => !this.used[start + offset] && fits(word, this.words[start + offset] ?? ""),
            )
          )
            continue;
          this.used.fill(true, start, start + words.length);
          found.push({ item, start, end: start + words.length });
        }
      }
    }
    return found.sort((a, b) => a.start - b.start);
  }

  /** The items that a word still free belongs to alone, as "graphite" does to "Torched Graphite". */
  takeByKeyword<T>(items: T[], nameOf: (item: T) => string): Mention<T>[] {
    const names = items.map((item) => ({ item, words: wordsOf(nameOf(item)) }));
    return this.words.flatMap((word, start) => {
      const [owner, ...others] =
        this.isOpen(start) && word.length > 2 ? names.filter(({ words }) => words.includes(word)) : [];
      // In "Midnight Blue", the word beside it says that "Lagoon Blue" is not meant.
      if (
        !owner ||
        others.length > 0 ||
        (this.isOpen(start - 1) && !owner.words.includes(this.words[start - 1] ?? ""))
      )
        return [];
      this.used[start] = true;
      return [{ item: owner.item, start, end: start + 1 }];
    });
  }

  /** Words that are listed alongside the mentions but name nothing, as in "Carmine Candy and Midnight Purple". */
  straysBeside(mentions: Mention<unknown>[]): string[] {
    const run = (from: number, step: 1 | -1) => {
      let at = from;
      if (!JOINERS.has(this.words[at] ?? "")) return [];
      while (JOINERS.has(this.words[at] ?? "") || this.words[at] === "the") at += step;
      const words: string[] = [];
      for (; this.isOpen(at); at += step) words.push(this.words[at] ?? "");
      // A picture size, as in "the rear, 1920x1080".
      if (words.some((word) => /^\d{3,}$|^k$|^hd$/.test(word))) return [];
      // "and email it to me" goes on as a clause, and is no name.
      const isClause = step === 1 && ["it", "them", "me", "the", "a", "us"].includes(this.words[at] ?? "");
      return words.length > 0 && !isClause ? [(step === 1 ? words : words.reverse()).join(" ")] : [];
    };
    return [...new Set(mentions.flatMap(({ start, end }) => [...run(end, 1), ...run(start - 1, -1)]))];
  }

  /** The nearest word before a mention that is not part of the same list. */
  leadIn({ start }: Mention<unknown>): string {
    let at = start - 1;
    while (
      at >= 0 &&
      (this.used[at] || JOINERS.has(this.words[at] ?? "") || ["the", "for"].includes(this.words[at] ?? ""))
    )
      at--;
    return this.words[at] ?? "";
  }

  isExcluded(mention: Mention<unknown>): boolean {
    return EXCLUDERS.has(this.leadIn(mention));
  }

  isPlural(word: string): boolean {
    return this.words.some((each, index) => each === word && this.plural[index]);
  }

  /** The words that no name has taken and that might be part of one. */
  freeWords(): string[] {
    return this.words.filter((_, index) => this.isOpen(index));
  }

  private isOpen(index: number): boolean {
    const word = this.words[index];
    return (
      word !== undefined &&
      !this.used[index] &&
      !JOINERS.has(word) &&
      !FILLERS.has(word) &&
      !EXCLUDERS.has(word)
    );
  }
}
