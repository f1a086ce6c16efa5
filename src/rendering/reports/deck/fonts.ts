import { basename } from "node:path";
import { type Font, openSync } from "fontkit";
import getSystemFonts from "get-system-fonts";
import { ToolError } from "../../../lib/errors.ts";
import { someOf, unique } from "../../../lib/lists.ts";
import { printable } from "../../../lib/markup.ts";

/** Finds this machine's fonts for a PDF, which must carry the shape of every letter in it. */

/** By file name: Arial or its like, as in the deck, and then the usual fonts for other scripts. */
const PREFERRED = [
  /^(arial|LiberationSans-Regular|NotoSans-Regular)\./i,
  /^(NotoSansArabic-Regular|segoeui|DejaVuSans)\./i,
  /^(NotoSansCJK(jp)?-Regular|YuGothR|meiryo|msyh|malgun|wqy-microhei|Nirmala|LeelawUI|Arial Unicode)\./i,
  /Sans.*-Regular\./i,
];
/** Other scripts are set in their regular weight, since each font for them takes tens of megabytes. */
const BOLD = [
  /^(arialbd|Arial Bold|LiberationSans-Bold|NotoSans-Bold)\./i,
  /^(NotoSansArabic-Bold|segoeuib|DejaVuSans-Bold)\./i,
];

// Its types describe an ES module, whose function would lie one `default` deeper.
const systemFonts = getSystemFonts as unknown as typeof getSystemFonts.default;
const segmenter = new Intl.Segmenter();

/** Letters as a reader counts them, each with its accents. */
export function lettersOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

export function canDraw(font: Font, letter: string): boolean {
  const drawn = letter.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return [...drawn].every((character) => font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0));
}

/** Nothing for a file that is damaged, or whose letters are coloured pictures, which a PDF cannot embed. */
function openFont(file: string): Font | undefined {
  try {
    const opened = openSync(file);
    const font = "fonts" in opened ? opened.fonts[0] : opened;
    const hasOutlines = font && ("glyf" in font || "CFF " in font) && !("COLR" in font || "sbix" in font);
    return hasOutlines && !/LastResort/i.test(file) ? font : undefined;
  } catch {
    return undefined;
  }
}

/** Takes each file that adds a letter, until none is missing. */
function cover(letters: string[], files: string[]): { fonts: Font[]; missing: string[] } {
  const fonts: Font[] = [];
  let missing = letters;
  for (const file of unique(files)) {
    if (missing.length === 0) break;
    const font = openFont(file);
    if (!font || !missing.some((letter) => canDraw(font, letter))) continue;
    fonts.push(font);
    missing = missing.filter((letter) => !canDraw(font, letter));
  }
  return { fonts, missing };
}

/** For each weight, the fonts to try in order. Refuses letters that no font has. */
export async function fontsFor(texts: string[]): Promise<Record<"regular" | "bold", Font[]>> {
  const installed = (await systemFonts({ extensions: ["ttf", "otf", "ttc"] })).sort();
  const named = (names: RegExp[]) =>
    names.flatMap((name) => installed.filter((file) => name.test(basename(file))));
  const letters = unique(unique(texts).flatMap((text) => lettersOf(printable(text))));
  const { fonts, missing } = cover(letters, [...named(PREFERRED), ...installed]);
  if (missing.length === 0) return { regular: fonts, bold: [...cover(letters, named(BOLD)).fonts, ...fonts] };
  const codes = missing.map((letter) => `${letter} (U+${letter.codePointAt(0)?.toString(16).toUpperCase()})`);
  throw new ToolError(
    "UNSUPPORTED_OPERATION",
    `No font on the server's machine has ${someOf(codes, 5)}, so the PDF would show boxes. Install a font that does, such as Noto Sans for that script, or ask for pptx, which uses the fonts of whoever opens it.`,
  );
}
