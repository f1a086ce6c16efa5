import MiniSearch from "minisearch";
import { unique } from "../../lib/lists.ts";
import type { Tool } from "../../tool/tool.ts";
import { impliedBy, Speller, type Terms, termsOf, tokensOf } from "./terms.ts";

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
/** The words of a name that is being given, as in "save it as turntable_night", ask for nothing. */
const NEW_NAME = /\b(as|called|named|saying) (?:"[^"]*"|\w*_\w*)/gi;

/** Two concepts in one sentence say more than each alone: `create+material` is one tool. */
function keysOf({ stems, concepts }: Terms): string[] {
  const sorted = concepts.toSorted();
  const pairs = sorted.flatMap((a, index) => sorted.slice(index + 1).map((b) => `${a}+${b}`));
  return [...stems, ...concepts.map((concept) => `@${concept}`), ...pairs];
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

  constructor(tools: Searchable[]) {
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
    const found = this.rank(this.read(query)).map(({ name }) => name);
    const exact = tokensOf(query).join("_");
    return this.tools.has(exact) ? [exact, ...found.filter((name) => name !== exact)] : found;
  }

  private read(text: string): Terms {
    const { stems, concepts } = termsOf(
      tokensOf(text.replace(NEW_NAME, "$1")).map((token) => this.speller.mend(token)),
    );
    return { stems, concepts: unique([...concepts, ...impliedBy(text)]) };
  }

  private rank(terms: Terms): Hit[] {
    const hits = this.index.search(keysOf(terms).join(" ")).map(({ id, score, queryTerms }): Hit => {
      // minisearch multiplies by the number of terms found, which favours the wordiest tool too much.
      return {
        name: id,
        score: score / queryTerms.length ** 0.75,
      };
    });
    hits.sort((a, b) => b.score - a.score);
    return hits.filter(({ score }) => score > FAINT * (hits[0]?.score ?? 0));
  }
}
