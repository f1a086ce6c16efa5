/** Scores the router on labelled phrasing. The benchmark prints these figures, and a test keeps them up. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT_IN } from "../../src/router/catalog/built-in.ts";
import { Catalog } from "../../src/router/catalog/catalog.ts";
import { readGoal } from "../../src/router/catalog/chores.ts";

/** A text, and the tools that it calls for: none, one, equally good ones, or one for each chore. */
type Labelled = [string, string[]][];

export const catalog = new Catalog(Object.values(BUILT_IN).flat());

function labelled(name: string): Labelled {
  return JSON.parse(readFileSync(join(import.meta.dirname, `../fixtures/language/${name}.json`), "utf8"));
}

function percent(cases: Labelled, holds: (text: string, tools: string[]) => boolean) {
  return (100 * cases.filter(([text, tools]) => holds(text, tools)).length) / cases.length;
}

export function languageScores() {
  const read = (goal: string) => readGoal(goal, catalog.search);
  const [goals, searches, clauses] = [labelled("goals"), labelled("searches"), labelled("clauses")];
  const within = (places: number) =>
    percent(searches, (query, tools) =>
      catalog.search
        .find(query)
        .slice(0, places)
        .some((name) => tools.includes(name)),
    );
  const passesForOne = (goal: string) => read(goal).macros.length === 1 && read(goal).chores.length === 0;
  return {
    right: percent(goals, (goal, tools) => read(goal).macros.join() === tools.join()),
    wrong: percent(goals, (goal, [tool]) => read(goal).macros.length === 1 && read(goal).macros[0] !== tool),
    first: within(1),
    topThree: within(3),
    choresOverlooked: percent(
      clauses.filter(([, tools]) => tools.length > 1),
      passesForOne,
    ),
    choresImagined: percent(
      clauses.filter(([, tools]) => tools.length === 1),
      (goal) => read(goal).chores.length > 0,
    ),
  };
}
