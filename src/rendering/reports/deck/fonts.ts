import { basename } from "node:path";
import { type Font, openSync } from "fontkit";
import getSystemFonts from "get-system-fonts";
import { ToolError } from "../../../lib/errors.ts";
import { someOf, unique } from "../../../lib/lists.ts";

/** Finds this machine's fonts for a PDF, which must carry the shape of every letter in it. */

export interface Face {
  file: string;
  font: Font;
  /** Its name within a file that holds several. */
  member?: string;
}

/** By file name: Arial or its like, as in the deck, and then the usual fonts for other scripts. */
const PREFERRED = {
  regular: [
    /^(arial|LiberationSans-Regular|NotoSans-Regular)\./i,
    /^(NotoSansArabic-Regular|segoeui|DejaVuSans)\./i,
    /^(NotoSansCJK(jp)?-Regular|YuGothR|meiryo|msyh|malgun|Nirmala|LeelawUI|Arial Unicode)\./i,
    /Sans.*-Regular\./i,
  ],
  bold: [
    /^(arialbd|Arial Bold|LiberationSans-Bold|NotoSans-Bold)\./i,
    /^(NotoSansArabic-Bold|segoeuib|DejaVuSans-Bold)\./i,
    /^(NotoSansCJK(jp)?-Bold|YuGothB|meiryob|msyhbd|malgunbd|NirmalaB|LeelaUIb)\./i,
    /Sans.*-Bold\./i,
  ],
};
export type Weight = keyof typeof PREFERRED;

// Its types describe an ES module, whose function would lie one `default` deeper.
const systemFonts = getSystemFonts as unknown as typeof getSystemFonts.default;
const segmenter = new Intl.Segmenter();

/** Letters as a reader counts them, each with its accents. */
export function lettersOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

export function canDraw({ font }: Face, letter: string): boolean {
  const drawn = letter.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return [...drawn].every((character) => font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0));
}

/** Nothing for a file that is damaged, or whose letters are coloured pictures, which a PDF cannot embed. */
function openFace(file: string): Face | undefined {
  try {
    const opened = openSync(file);
    const font = "fonts" in opened ? opened.fonts[0] : opened;
    const hasOutlines = font && ("glyf" in font || "CFF " in font) && !("COLR" in font || "sbix" in font);
    if (!hasOutlines || /LastResort/i.test(file)) return undefined;
    return { file, font, member: font === opened ? undefined : font.postscriptName };
  } catch {
    return undefined;
  }
}

/** The fewest preferred fonts that have all these letters between them. Refuses letters that no font has. */
export async function facesFor(texts: string[], weight: Weight): Promise<Face[]> {
  const installed = (await systemFonts({ extensions: ["ttf", "otf", "ttc"] })).sort();
  const preferred = PREFERRED[weight].flatMap((name) =>
    installed.filter((file) => name.test(basename(file))),
  );
  let missing = unique(unique(texts).flatMap((text) => lettersOf(text.replace(/\p{Cc}/gu, " "))));
  const faces: Face[] = [];
  for (const file of unique([...preferred, ...installed])) {
    if (missing.length === 0) break;
    const face = openFace(file);
    if (!face || !missing.some((letter) => canDraw(face, letter))) continue;
    faces.push(face);
    missing = missing.filter((letter) => !canDraw(face, letter));
  }
  if (missing.length === 0) return faces;
  const letters = missing.map(
    (letter) => `${letter} (U+${letter.codePointAt(0)?.toString(16).toUpperCase()})`,
  );
  throw new ToolError(
    "UNSUPPORTED_OPERATION",
    `No font on the server's machine has ${someOf(letters, 5)}, so the PDF would show boxes. Install a font that does, such as Noto Sans for that script, or ask for pptx, which uses the fonts of whoever opens it.`,
  );
}
