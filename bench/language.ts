import { answerTo, choreScores, readyScores, searchScores } from "../tests/support/language.ts";
import { connect, startVred } from "../tests/support/processes.ts";
import { benchScene } from "./cases.ts";
import { against, GOAL_HEADER, printTable } from "./measure.ts";

function atLeast(name: string, share: number, least: number) {
  return [name, `${share.toFixed(1)}%`, `at least ${least}%`, share >= least ? "met" : "**missed**"];
}

async function largeSceneRow() {
  const vred = await startVred({ scene: benchScene(100_000, "balanced") });
  const agent = await connect({ profile: "llm-guided", env: vred.env });
  const goal = "render Variant_15 and Paint_3 from Overview at 4K without the parts of Assembly_3";
  const { tokens } = await answerTo(agent, goal);
  return against("Tokens in a brief on 100,000 nodes", tokens.toLocaleString("en"), tokens, 1400);
}

export async function language() {
  const vred = await startVred();
  const agent = await connect({ profile: "llm-guided", env: vred.env });
  const { total, ready, wrong } = await readyScores(agent, "qualified-blind");
  const { single, several, counts, mostTokens } = await choreScores(agent, "chores-blind");
  const { first, topThree } = searchScores();
  printTable("Language", GOAL_HEADER, [
    against(
      `Wrong \`ready\` answers to ${total} goals with qualifiers`,
      `${wrong.length} of ${ready} ready`,
      wrong.length,
      0,
    ),
    atLeast(`The brief has the needed signature, of ${counts.single} single chores`, single, 95),
    atLeast(
      `The brief has every needed signature, of ${counts.several} chores with several steps`,
      several,
      85,
    ),
    against("Tokens in the largest of those briefs", mostTokens.toLocaleString("en"), mostTokens, 1400),
    await largeSceneRow(),
    atLeast("`search_tools` has the right tool first", first, 80),
    atLeast("… or in the top three", topThree, 95),
  ]);
}
