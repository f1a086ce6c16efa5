import { languageScores } from "../tests/support/language.ts";
import { against, GOAL_HEADER, printTable } from "./measure.ts";

export async function language() {
  const { right, wrong, first, topThree, choresOverlooked, choresImagined } = languageScores();
  const shown = (share: number) => `${share.toFixed(1)}%`;
  const atLeast = (name: string, share: number, least: number) => [
    name,
    shown(share),
    `at least ${least}%`,
    share >= least ? "met" : "**missed**",
  ];
  printTable("Language", GOAL_HEADER, [
    atLeast("`set_goal` picks the right macro, or rightly none", right, 85),
    against("`set_goal` picks a wrong macro", shown(wrong), wrong, 5, "%"),
    atLeast("`search_tools` has the right tool first", first, 80),
    atLeast("… or in the top three", topThree, 95),
    ["Several chores pass for one macro's", shown(choresOverlooked), "", ""],
    ["One chore in several clauses gets a needless reminder", shown(choresImagined), "", ""],
  ]);
}
