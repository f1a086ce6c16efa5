import MiniSearch from "minisearch";
import { groupBy, unique } from "../../lib/lists.ts";
import type { Tool } from "../../tool/tool.ts";
import { Speller, type Terms, termsOf, tokensOf } from "./terms.ts";

type Searchable = Pick<Tool, "name" | "description" | "phrases" | "effect">;

interface Hit {
  name: string;
  score: number;
}

const FIELD_WEIGHTS = { name: 0.8, phrases: 1, description: 0.5 };
const PAIR_WEIGHT = 0.7;
const CONCEPT_WEIGHT = 0.7;
/** A hit this far below the best is noise. */
const FAINT = 0.15;
/** In a goal, two concepts belong together if they are at most this many words apart. */
const PAIR_REACH = 6;
const FEW_WORDS = 4;
const MAX_GOAL_WORDS = 200;
/** How much of a term's weight goes once the best tool for it is on the shortlist. */
const COVERED = 0.5;
/** A brief holds the scene's names, so a chore seldom needs the tools that list them. */
const READ_IN_CHORE = 0.85;
const QUESTION =
  /^\W*(is|are|was|were|does|did|do (i|we|you|they|the|any|all)|has|have (i|we|you)|what|whats|which|who|why|where|when|how)\b|\bwhether\b|\b(check|see|me) if\b|\?(\s|$)/i;
/** These have a question's form, and ask for a change or the way to make one. */
const REQUEST = /\b((can|could|would|will) you(?! (tell|see))|how (to|(do|can) (i|we)))\b/i;
/** Answers a question that no read fits. */
const OVERVIEW = "get_scene_summary";
/** The words of a name that is being given, as in "save it as turntable_night", ask for nothing. */
const NEW_NAME = /\b(as|called|named|saying|titled|note|annotation) (?:"[^"]*"|\w*_\w*)/gi;

/** Two concepts in one sentence say more than each alone: `create+material` is one tool. */
function keysOf({ stems, concepts }: Terms): string[] {
  const sorted = concepts.toSorted();
  const pairs = sorted.flatMap((a, index) => sorted.slice(index + 1).map((b) => `${a}+${b}`));
  return [...stems, ...concepts.map((concept) => `@${concept}`), ...pairs];
}

function isQuestion(text: string): boolean {
  return QUESTION.test(text) && !REQUEST.test(text);
}

export class ToolSearch {
  private readonly tools: Map<string, Searchable>;
  private readonly speller: Speller;
  private readonly index = new MiniSearch({
    fields: Object.keys(FIELD_WEIGHTS),
    tokenize: (keys) => keys.split(" "),
    processTerm: (key) => key,
    searchOptions: {
      boost: FIELD_WEIGHTS,
      boostTerm: (key) => (key.includes("+") ? PAIR_WEIGHT : key.startsWith("@") ? CONCEPT_WEIGHT : 1),
      bm25: { k: 1.2, b: 0.5, d: 0.1 },
    },
  });

  constructor(
    tools: Searchable[],
    private readonly studioTools: Searchable[],
  ) {
    this.tools = new Map(tools.map((tool) => [tool.name, tool]));
    this.speller = new Speller(
      tools.flatMap(({ name, description, phrases }) => [name, description, ...phrases].flatMap(tokensOf)),
    );
    const keys = (texts: string[]) => texts.flatMap((text) => keysOf(termsOf(tokensOf(text)))).join(" ");
    for (const { name, description, phrases } of tools) {
      this.index.add({
        id: name,
        name: keys([name]),
        description: keys(description.split(/[.;:] /)),
        phrases: keys(phrases),
      });
    }
  }

  /** Tool names, best first. */
  find(query: string): string[] {
    const hits = rank(this.scoresFor(keysOf(termsOf(this.wordsOf(query)))));
    const found = hits.filter(({ score }) => score > FAINT * (hits[0]?.score ?? 0)).map(({ name }) => name);
    return this.withLeaders(query, found);
  }

  /** The tools for a goal of any number of steps: each next one is the best for what those before leave open. */
  shortlist(goal: string, most: number): string[] {
    const words = this.wordsOf(goal).slice(0, MAX_GOAL_WORDS);
    const keys = words.flatMap((_, start) => keysOf(termsOf(words.slice(start, start + PAIR_REACH))));
    const scores = this.scoresFor(unique(keys));
    const readWeight = isQuestion(goal) ? 1 : READ_IN_CHORE;
    for (const byTool of scores) {
      for (const [name, score] of byTool) if (this.isRead(name)) byTool.set(name, score * readWeight);
    }
    const chosen: string[] = [];
    while (chosen.length < most) {
      const best = rank(scores).find(({ name }) => !chosen.includes(name));
      if (!best) break;
      chosen.push(best.name);
      for (const byTool of scores) {
        const covered = (COVERED * (byTool.get(best.name) ?? 0)) / Math.max(...byTool.values());
        for (const [name, score] of byTool) byTool.set(name, score * (1 - covered));
      }
    }
    return this.withLeaders(goal, chosen);
  }

  /** Whether the index knows at least half of the text's words. */
  isEnglish(text: string): boolean {
    const words = tokensOf(text).filter((word) => !/\d/.test(word));
    return 2 * words.filter((word) => this.speller.knows(word)).length >= words.length;
  }

  /** An exact name leads, then a studio's tool whose description has every word. A question leads with a read. */
  private withLeaders(query: string, found: string[]): string[] {
    const words = tokensOf(query);
    const { stems } = termsOf(words);
    const described = this.studioTools.filter(({ description }) => {
      const own = termsOf(tokensOf(description)).stems;
      return stems.length > 0 && stems.every((stem) => own.includes(stem));
    });
    const exact = [words.join("_")].filter((name) => this.tools.has(name));
    const names = unique([...exact, ...described.map(({ name }) => name), ...found]);
    if (!isQuestion(query) || names.length === 0) return names;
    return unique([names.find((name) => this.isRead(name)) ?? OVERVIEW, ...names]);
  }

  private isRead(name: string): boolean {
    return this.tools.get(name)?.effect === "read";
  }

  private wordsOf(text: string): string[] {
    const words = tokensOf(text.replace(NEW_NAME, "$1"));
    // Corrected, the words of another language would pass for English ones.
    return words.length < FEW_WORDS || this.isEnglish(text)
      ? words.map((word) => this.speller.correct(word))
      : words;
  }

  /** For each key, the score of each tool that has it. */
  private scoresFor(keys: string[]): Map<string, number>[] {
    return keys.map((key) => new Map(this.index.search(key).map(({ id, score }) => [id, score])));
  }
}

function rank(scores: Map<string, number>[]): Hit[] {
  const byTool = groupBy(
    scores.flatMap((each) => [...each]),
    ([name]) => name,
  );
  const hits = [...byTool].map(([name, found]) => ({
    name,
    // Matching more of the keys counts for a little, and not so much that the wordiest tool wins.
    score: found.reduce((sum, [, score]) => sum + score, 0) * found.length ** 0.25,
  }));
  return hits.sort((a, b) => b.score - a.score);
}
