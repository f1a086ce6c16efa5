import type { GoalText } from "./text.ts";

/** The one file of these kinds that a goal names. A name with spaces needs quotes. */
export function fileIn(goal: GoalText, extensions: string[]): string | undefined {
  const pieces = goal.text.match(/"[^"]+"|“[^”]+”|`[^`]+`|(?<!\S)'[^']+'|[^\s(]+/g) ?? [];
  const files = pieces
    .map((piece) => piece.replace(/^["“'`]|["”'`).,;:?!]{1,4}$/g, ""))
    .filter((piece) => extensions.some((extension) => piece.toLowerCase().endsWith(extension)));
  return files.length === 1 ? files[0] : undefined;
}
