import * as z from "zod";

/** Several names in one cell, as people type them and as the server writes them. */

export const NOTHING = /^([-–—]?|n\/a|none)$/i;

/** Text that a spreadsheet would take for a formula. It is written after one more apostrophe. */
export const FORMULA = /^'*\s*[=+\-@]|^[\t\r]/;

export function unescaped(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;
}

function piecesOf(cell: string): string[] {
  return cell
    .split(/[+,;|\n、，；＋｜､،؛]/)
    .map((piece) => piece.trim())
    .filter(Boolean);
}

function quotedNames(cell: string): string[] | undefined {
  try {
    return cell.startsWith("[") ? z.array(z.string()).parse(JSON.parse(cell)) : undefined;
  } catch {
    return undefined;
  }
}

function split(text: string, isKnown: (name: string) => boolean): string[] {
  if (isKnown(text)) return [text];
  if (NOTHING.test(text)) return [];
  // A name may hold a separator itself, so " + " is tried before the others.
  return (
    quotedNames(text) ??
    text.split(" + ").flatMap((piece) => (isKnown(piece.trim()) ? piece.trim() : piecesOf(piece)))
  );
}

export function namesIn(cell: string, isKnown: (name: string) => boolean): string[] {
  return split(unescaped(cell), isKnown);
}

/** Every name that `namesIn` could ask about or give. */
export function possibleNamesIn(cell: string): string[] {
  const text = unescaped(cell);
  return [text, ...text.split(" + "), ...split(text, () => false)];
}

/** Text that `namesIn` reads as these names: joined by " + " if that is unambiguous, and else as a JSON list. */
export function asNameList(names: string[], isKnown: (name: string) => boolean): string {
  if (names.length === 0) return "";
  const [plain, quoted] = [names.join(" + "), JSON.stringify(names)];
  const read = split(plain, (name) => names.includes(name) || isKnown(name));
  const survivesAsCell = plain !== "" && plain === plain.trim() && !/\p{Cc}/u.test(plain);
  return survivesAsCell && JSON.stringify(read) === quoted ? plain : quoted;
}
