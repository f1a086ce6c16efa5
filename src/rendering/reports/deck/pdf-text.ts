import bidiFactory from "bidi-js";
import type { Font } from "fontkit";
import { first } from "../../../lib/lists.ts";
import { canDraw, lettersOf } from "./fonts.ts";

/** Sets text for a PDF: breaks it into lines, and each line into runs of one font and one direction. */

export interface Run {
  font: Font;
  /** As the font's shaper must get it. */
  text: string;
  /** In font sizes. */
  width: number;
}

// Its types describe a CommonJS module, whose function would lie one `default` deeper.
const bidi = (bidiFactory as unknown as typeof bidiFactory.default)();
const words = new Intl.Segmenter(undefined, { granularity: "word" });

/** From left to right. */
function runsOf(line: string, fonts: Font[], direction?: "ltr" | "rtl"): Run[] {
  const embedding = bidi.getEmbeddingLevels(line, direction);
  const runs: { font: Font; level: number; start: number; letters: string[] }[] = [];
  let start = 0;
  for (const letter of lettersOf(line)) {
    const level = embedding.levels[start] ?? 0;
    const font = fonts.find((each) => canDraw(each, letter)) ?? first(fonts);
    const shown = (level % 2 === 1 && bidi.getMirroredCharacter(letter)) || letter;
    const last = runs.at(-1);
    if (last?.font === font && last.level === level) last.letters.push(shown);
    else runs.push({ font, level, start, letters: [shown] });
    start += letter.length;
  }
  const order = bidi.getReorderedIndices(line, embedding);
  return runs
    .sort((a, b) => order.indexOf(a.start) - order.indexOf(b.start))
    .map(({ font, level, letters }) => {
      const shaped = font.layout(letters.join(""));
      // The shaper goes by script alone, which is wrong for Arabic digits and for signs between Arabic words.
      if ((shaped.direction === "rtl") !== (level % 2 === 1)) letters.reverse();
      return { font, text: letters.join(""), width: shaped.advanceWidth / font.unitsPerEm };
    });
}

export function widthOf(runs: Run[]): number {
  return runs.reduce((sum, { width }) => sum + width, 0);
}

/** `width` is in font sizes. A word that is longer than a line is broken anywhere. */
export function linesOf(paragraph: string, fonts: Font[], width: number): Run[][] {
  const direction = bidi.getEmbeddingLevels(paragraph).paragraphs[0]?.level ? "rtl" : "ltr";
  const fits = (text: string) => widthOf(runsOf(text.trimEnd(), fonts)) <= width;
  const pieces = fits(paragraph)
    ? [paragraph]
    : [...words.segment(paragraph)].flatMap(({ segment }) => (fits(segment) ? segment : lettersOf(segment)));
  const lines = [""];
  for (const piece of pieces) {
    const line = lines.pop() ?? "";
    // Closing punctuation never starts a line.
    const staysInLine = line === "" || /^[,.;:!?)、。」]$/.test(piece) || fits(line + piece);
    lines.push(...(staysInLine ? [line + piece] : [line, piece]));
  }
  return lines.map((line) => runsOf(line.trim(), fonts, direction));
}
