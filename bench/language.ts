import { languageScores } from "../tests/support/language.ts";
import { GOAL_HEADER, printTable } from "./measure.ts";

export async function language() {
  const { first, topThree } = languageScores();
  const shown = (share: number) => `${share.toFixed(1)}%`;
  const atLeast = (name: string, share: number, least: number) => [
    name,
    shown(share),
    `at least ${least}%`,
    share >= least ? "met" : "**missed**",
  ];
  printTable("Language", GOAL_HEADER, [
    atLeast("`search_tools` has the right tool first", first, 80),
    atLeast("… or in the top three", topThree, 95),
  ]);
}
