import { unique } from "../../lib/lists.ts";

/** A word or a number with the separators after it. Long ones are cut, so that any part can be left out. */
const PIECE = /(?:\p{N}{1,8}|\p{Lu}?\p{Ll}{1,12}|\p{L}{1,6}|.)\p{M}*[_. -]{0,2}/gsu;
const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}]/gu;

/** A generous guess, in font sizes, for text whose font is not known. */
export function textWidth(text: string): number {
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  return 0.56 * count(/\P{M}/gu) + 0.14 * count(/\p{Lu}/gu) + 0.46 * count(WIDE);
}

export interface Titled {
  title: string;
  /** For where there is little room. */
  shortTitle?: string;
}

/** If a title is too wide, all give way to their short forms, unless these would make two pictures alike. */
export function titlesWithin(pictures: Titled[], width: number): string[] {
  const full = pictures.map(({ title }) => title);
  const short = pictures.map(({ title, shortTitle }) => shortTitle ?? title);
  const isTight = full.some((title) => textWidth(title) > width);
  return shortLabels(isTight && unique(short).length === unique(full).length ? short : full, width);
}

/** Shortens each label to a width in font sizes. What the labels share goes first; what tells them apart stays. */
export function shortLabels(labels: string[], width: number): string[] {
  const all = labels.map((label): string[] => label.match(PIECE) ?? []);
  return all.map((pieces) => {
    const telling = new Set(all.map((other) => pieces.findIndex((piece, at) => piece !== other[at])));
    const spare = pieces
      .map((piece, at) => ({ at, sharers: all.filter((other) => other.includes(piece)).length }))
      .filter(({ at }) => !telling.has(at) && !pieces[at]?.startsWith("+"))
      .sort((a, b) => b.sharers - a.sharers);
    const kept = [...pieces];
    const label = () => kept.join("").replace(/…+/g, "…");
    // Where the telling pieces alone are too long, the last of them go too.
    for (const at of [...spare.map((piece) => piece.at), ...[...pieces.keys()].reverse()]) {
      if (textWidth(label()) <= width) break;
      kept[at] = "…";
    }
    return label();
  });
}
