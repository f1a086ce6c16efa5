import MiniSearch from "minisearch";
import { stemmer } from "stemmer";

interface Searchable {
  name: string;
  description: string;
  phrases: string[];
}

/** One macro; several to choose from; or none, with the tools that may serve. */
export interface GoalMatch {
  macros: string[];
  tools: string[];
}

const STOP_WORDS = new Set("a an the to of it in on and for me my this that is use with from".split(" "));

export class ToolSearch {
  private readonly index = new MiniSearch<Searchable>({
    idField: "name",
    fields: ["name", "description", "phrases"],
    tokenize: (text) => text.split(/[^\p{L}\p{N}]+/u),
    processTerm: (term) => (STOP_WORDS.has(term.toLowerCase()) ? null : stemmer(term)),
    searchOptions: { boost: { name: 2, phrases: 2 }, fuzzy: 0.15 },
  });
  private readonly macros: Set<string>;

  constructor(tools: Searchable[]) {
    this.index.addAll(tools);
    this.macros = new Set(tools.filter((tool) => "isMacro" in tool).map(({ name }) => name));
  }

  /** Tool names, best first. */
  find(query: string): string[] {
    const found = this.index.search(query).map(({ id }) => id as string);
    const exact = query.trim();
    return this.index.has(exact) ? [exact, ...found.filter((name) => name !== exact)] : found;
  }

  matchGoal(goal: string): GoalMatch {
    const found = this.find(goal);
    return { macros: found.slice(0, 1).filter((name) => this.macros.has(name)), tools: found.slice(0, 5) };
  }
}
