/**
 * Estimates what text costs a language model, a little on the high side. A real tokenizer would take
 * more memory than the rest of the server.
 */

const PROSE = /[ _]?[A-Z]?[a-z]{1,9}| ?[A-Z]{1,2}|\d{1,3}| ?[!-/:-@[-`{-~]{1,3}|[ -~]/g;
const NAMES = /_?[A-Z]?[a-z]{1,3}|_[A-Z]|\d{1,3}|"[:,][[{]?"|"[\]}],"|[!-~]| (?![A-Za-z])/g;

function estimate(value: unknown, pieces: RegExp): number {
  const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  const otherScripts = Buffer.byteLength(text.replace(/[ -~]/g, ""));
  return (text.match(pieces)?.length ?? 0) + Math.ceil(otherScripts / 2);
}

/** For English, such as the tools' own descriptions. */
export function proseTokens(value: unknown): number {
  return estimate(value, PROSE);
}

/** For text that may be anything, such as part numbers and ids. */
export function nameTokens(value: unknown): number {
  return estimate(value, NAMES);
}
