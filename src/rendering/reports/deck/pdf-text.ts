import bidiFactory from "bidi-js";
import { first } from "../../../lib/lists.ts";
import { canDraw, type Face, lettersOf } from "./fonts.ts";

/** Sets text for a PDF: breaks it into lines, and each line into runs of one font and one direction. */

export interface Run {
  face: Face;
  /** As the font's shaper must get it. */
  text: string;
  /** In font sizes. */
  width: number;
}

// Its types describe a CommonJS module, whose function would lie one `default` deeper.
const bidi = (bidiFactory as unknown as typeof bidiFactory.default)();
const words = new Intl.Segmenter(undefined, { granularity: "word" });

/** From left to right. */
function runsOf(line: string, faces: Face[], direction?: "ltr" | "rtl"): Run[] {
  const embedding = bidi.getEmbeddingLevels(line, direction);
  const runs: { face: Face; level: number; start: number; letters: string[] }[] = [];
  let start = 0;
  for (const letter of lettersOf(line)) {
    const level = embedding.levels[start] ?? 0;
    const face = faces.find((each) => canDraw(each, letter)) ?? first(faces);
    const shown = (level % 2 === 1 && bidi.getMirroredCharacter(letter)) || letter;
    const last = runs.at(-1);
    if (last?.face === face && last.level === level) last.letters.push(shown);
    else runs.push({ face, level, start, letters: [shown] });
    start += letter.length;
  }
  const order = bidi.getReorderedIndices(line, embedding);
  return runs
    .sort((a, b) => order.indexOf(a.start) - order.indexOf(b.start))
    .map(({ face, level, letters }) => {
      const shaped = face.font.layout(letters.join(""));
      // The shaper goes by script alone, which is wrong for Arabic digits and for signs between Arabic words.
      if ((shaped.direction === "rtl") !== (level % 2 === 1)) letters.reverse();
      return { face, text: letters.join(""), width: shaped.advanceWidth / face.font.unitsPerEm };
    });
}

export function widthOf(runs: Run[]): number {
  return runs.reduce((sum, { width }) => sum + width, 0);
}

/** `width` is in font sizes. A word that is longer than a line is broken anywhere. */
export function linesOf(paragraph: string, faces: Face[], width: number): Run[][] {
  const direction = bidi.getEmbeddingLevels(paragraph).paragraphs[0]?.level ? "rtl" : "ltr";
  const fits = (text: string) => widthOf(runsOf(text.trimEnd(), faces)) <= width;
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
  return lines.map((line) => runsOf(line.trim(), faces, direction));
}
