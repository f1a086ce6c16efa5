import { first, unique } from "../../lib/lists.ts";
import { type Clause, clausesOf } from "./clauses.ts";
import type { ToolSearch } from "./search.ts";

/** Finds the separate chores in a goal such as "explode the door, grab a picture, then reassemble it". */

export interface Chore {
  words: string;
  tool: string;
  isMacro: boolean;
}

export interface GoalReading {
  /** The macro to begin with; several if the words leave that open. */
  macros: string[];
  /** The part of the goal that is about that macro. */
  words: string;
  /** In the goal's order; empty for a goal of one chore. */
  chores: Chore[];
  /** What may serve if no macro does. */
  tools: string[];
}

/** The search score from which a clause plainly asks for its best tool. */
const PLAIN = { request: 8, vague: 24 };
const WORDS_KEPT = 80;
const POINTS_BACK = /\b(it|its|them|that|those|both|one|same)\b/i;

/** `macro` is what a clause speaks of, and `chore` what it asks for. */
type Matched = Clause & { macro?: string; chore?: Chore };

function matched(clause: Clause, search: ToolSearch): Matched {
  const { macros, tools, strength } = search.matchGoal(clause.words);
  const macro = macros.length === 1 ? macros[0] : undefined;
  const tool = macro ?? tools[0];
  if (!tool || !clause.isRequest || strength < (clause.isVague ? PLAIN.vague : PLAIN.request))
    return { ...clause, macro };
  return { ...clause, macro, chore: choreOf(clause, tool, search) };
}

function choreOf({ words }: Clause, tool: string, search: ToolSearch): Chore {
  return { words: [...words].slice(0, WORDS_KEPT).join(""), tool, isMacro: search.isMacro(tool) };
}

/** A macro that the whole goal calls for stands, unless a clause asks for one that it does not include. */
function leadingMacros(whole: string[], clauses: Matched[], search: ToolSearch): string[] {
  const asked = clauses.flatMap(({ macro, chore }) => (chore && macro) || []);
  const stands = asked.every((each) => whole.length === 1 && search.covers(first(whole), each));
  return stands ? whole : [first(asked)];
}

/** `chosen` is the macro, if that is already settled. */
export function readGoal(goal: string, search: ToolSearch, chosen?: string): GoalReading {
  const clauses = clausesOf(goal).map((clause) => matched(clause, search));
  const whole = search.matchGoal(goal);
  const macros = chosen ? [chosen] : leadingMacros(whole.macros, clauses, search);
  const asked = clauses.flatMap(({ chore }) => chore ?? []);
  const tools = unique([...asked.map(({ tool }) => tool), ...whole.tools]);
  const plain = { macros, words: goal, chores: [], tools };
  const [macro = ""] = macros;
  if (!search.isMacro(macro)) return { ...plain, chores: asked.length > 1 ? asked : [] };

  const isOther = ({ chore }: Matched) => chore !== undefined && !search.covers(macro, chore.tool);
  // If no clause calls for the macro by itself, it takes them all to say what is meant.
  const own = clauses.find((clause) => clause.macro === macro);
  if (macros.length > 1 || !own || !clauses.some(isOther)) return plain;

  // The "it" of "explode it" is what the last edit before was about.
  const earlier = POINTS_BACK.test(own.words) ? clauses.slice(0, clauses.indexOf(own)) : [];
  const referent = earlier.findLast(({ chore }) => chore && search.edits(chore.tool)) ?? earlier.at(-1);
  const kept = clauses.filter((clause) => !isOther(clause) || clause === referent);
  const chores = clauses.flatMap((clause) =>
    clause === own ? choreOf(own, macro, search) : (isOther(clause) && clause.chore) || [],
  );
  return { ...plain, words: kept.map(({ words }) => words).join("; "), chores };
}
