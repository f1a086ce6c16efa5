import MiniSearch from "minisearch";
import { unique } from "../../lib/lists.ts";
import type { Tool } from "../../tool/tool.ts";
import { impliedBy, Speller, type Terms, termsOf, tokensOf } from "./terms.ts";

type Searchable = Pick<Tool, "name" | "description" | "phrases" | "cues" | "covers" | "effect">;

/** One macro; several to choose from, where "manual" stands for none; or none, with the tools that may serve. */
export interface GoalMatch {
  macros: string[];
  tools: string[];
  /** The best tool's score. */
  strength: number;
}

interface Hit {
  name: string;
  score: number;
  isCued: boolean;
}

const FIELD_WEIGHTS = { name: 0.8, phrases: 1, description: 0.5 };
const PAIR_WEIGHT = 0.7;
const CONCEPT_WEIGHT = 0.7;
const CUE_BOOST = 1.7;
const UNCUED_MACRO = 0.8;
/** A hit this far below the best is noise. */
const FAINT = 0.15;
/** A rival macro this close to the best makes the goal a question. */
const RIVAL = 0.9;
/** A cued macro against the best plain tool: above the first share it is offered, above the second chosen. */
const DOUBTFUL = 0.6;
const SURE = 0.7;
/** Without a cue, a macro must lead the plain tools by this much, and match more than a stray word. */
const UNCUED_LEAD = 1.1;
const LEAST_UNCUED = 14;
/** How much of a phrase a goal must hold to call for a macro that has no cues, such as a recipe. */
const PHRASE_SHARE = 0.75;
/** "Are the lamps symmetric?" asks for no edit. */
const QUESTION = /^\s*(is|are|does|which|what|how (far|big|many|much))\b/i;
/** The words of a name that is being given, as in "save it as turntable_night", ask for nothing. */
const NEW_NAME = /\b(as|called|named|saying) (?:"[^"]*"|\w*_\w*)/gi;
const TOOLS_OFFERED = 5;

/** Two concepts in one sentence say more than each alone: `create+material` is one tool. */
function keysOf({ stems, concepts }: Terms): string[] {
  const sorted = concepts.toSorted();
  const pairs = sorted.flatMap((a, index) => sorted.slice(index + 1).map((b) => `${a}+${b}`));
  return [...stems, ...concepts.map((concept) => `@${concept}`), ...pairs];
}

function meets(cue: string, concepts: string[]): boolean {
  return cue
    .split(" ")
    .every((need) =>
      need.startsWith("!")
        ? !concepts.includes(need.slice(1))
        : need.split("|").some((one) => concepts.includes(one)),
    );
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

  matchGoal(goal: string): GoalMatch {
    const terms = this.read(goal);
    const hits = this.rank(terms).filter(({ name }) => !(QUESTION.test(goal) && this.edits(name)));
    const tools = hits.slice(0, TOOLS_OFFERED).map(({ name }) => name);
    const strength = hits[0]?.score ?? 0;
    const named = [...(goal.match(/\w+_\w+/g) ?? []), tokensOf(goal).join("_")].find((name) =>
      this.isMacro(name),
    );
    if (named) return { macros: [named], tools, strength };

    const spoken = hits.find(
      ({ name }) => this.isMacro(name) && !this.tools.get(name)?.cues && this.holdsPhraseOf(name, terms),
    );
    if (spoken) return { macros: [spoken.name], tools, strength };

    const plain = hits.find(({ name }) => !this.isMacro(name))?.score ?? 0;
    const [best, ...others] = hits.filter(
      ({ name, score, isCued }) =>
        this.tools.get(name)?.cues &&
        score > (isCued ? plain * DOUBTFUL : Math.max(plain * UNCUED_LEAD, LEAST_UNCUED)),
    );
    if (!best) return { macros: [], tools, strength };
    const rivals = others.filter(({ score }) => score > RIVAL * best.score).map(({ name }) => name);
    const isSure = best.score > plain * SURE;
    return { macros: [best.name, ...rivals, ...(isSure ? [] : ["manual"])], tools, strength };
  }

  covers(macro: string, tool: string): boolean {
    return tool === macro || (this.tools.get(macro)?.covers?.includes(tool) ?? false);
  }

  edits(name: string): boolean {
    return this.tools.get(name)?.effect === "edit";
  }

  isMacro(name: string): boolean {
    return "isMacro" in (this.tools.get(name) ?? {});
  }

  private holdsPhraseOf(name: string, goal: Terms): boolean {
    const { description = "", phrases = [] } = this.tools.get(name) ?? {};
    return [name, description.split(". ")[0] ?? "", ...phrases].some((phrase) => {
      const { stems } = termsOf(tokensOf(phrase));
      return (
        stems.length > 1 &&
        stems.filter((stem) => goal.stems.includes(stem)).length >= PHRASE_SHARE * stems.length
      );
    });
  }

  private read(text: string): Terms {
    const { stems, concepts } = termsOf(
      tokensOf(text.replace(NEW_NAME, "$1")).map((token) => this.speller.mend(token)),
    );
    return { stems, concepts: unique([...concepts, ...impliedBy(text)]) };
  }

  private rank(terms: Terms): Hit[] {
    const hits = this.index.search(keysOf(terms).join(" ")).map(({ id, score, queryTerms }): Hit => {
      const cues = this.tools.get(id)?.cues;
      const isCued = cues?.some((cue) => meets(cue, terms.concepts)) ?? false;
      // minisearch multiplies by the number of terms found, which favours the wordiest tool too much.
      return {
        name: id,
        isCued,
        score: (score / queryTerms.length ** 0.75) * (isCued ? CUE_BOOST : cues ? UNCUED_MACRO : 1),
      };
    });
    hits.sort((a, b) => b.score - a.score);
    return hits.filter(({ score, isCued }) => isCued || score > FAINT * (hits[0]?.score ?? 0));
  }
}
