/** Scores the router on labelled phrasing. The benchmark prints these figures, and a test keeps them up. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT_IN } from "../../src/router/catalog/built-in.ts";
import { Catalog } from "../../src/router/catalog/catalog.ts";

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
  const searches = labelled("searches");
  const within = (places: number) =>
    percent(searches, (query, tools) =>
      catalog.search
        .find(query)
        .slice(0, places)
        .some((name) => tools.includes(name)),
    );
  return { first: within(1), topThree: within(3) };
}
