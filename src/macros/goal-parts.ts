import type { Target } from "../bridge/protocol.ts";
import { groupBy } from "../core/lists.ts";
import { type GoalText, wordsOf } from "./goal-text.ts";

const SIDES = ["left", "right", "front", "rear"];

/** Which of these parts a goal means. `sure` is false if the words fit several parts and the goal speaks of one. */
export function partsIn<T extends Target>(goal: GoalText, candidates: T[]): { parts: T[]; sure: boolean } {
  const said = new Set(goal.words);
  const opposite = (side: string) => SIDES[SIDES.indexOf(side) ^ 1] ?? "";
  const scored = candidates.flatMap((part) => {
    const words = wordsOf(part.name);
    const nouns = words.filter((word) => said.has(word) && !SIDES.includes(word));
    const isOtherSide = words.some(
      (word) => SIDES.includes(word) && !said.has(word) && said.has(opposite(word)),
    );
    if (nouns.length === 0 || isOtherSide) return [];
    return [{ part, nouns, hits: words.filter((word) => said.has(word)).length }];
  });
  const groups = [...groupBy(scored, ({ nouns }) => nouns.join(" ")).values()].map((group) => {
    const most = Math.max(...group.map(({ hits }) => hits));
    return group.filter(({ hits }) => hits === most);
  });
  const isClear = (group: (typeof groups)[number]) =>
    group.length === 1 || group[0]?.nouns.some((noun) => goal.isPlural(noun));
  return { parts: groups.flat().map(({ part }) => part), sure: groups.length > 0 && groups.every(isClear) };
}
