/**
 * Estimates what text costs a language model, a little on the high side. A real tokenizer would take
 * more memory than the rest of the server.
 */

const PROSE = /[ _]?[A-Z]?[a-z]{1,9}| ?[A-Z]{1,2}|\d{1,3}| ?[!-/:-@[-`{-~]{1,3}|[ -~]/g;
/** Letters around a vowel are likely to be one token. */
const NAMES =
  /_?[A-Z]?(?:(?=[a-z]?[aeiou])[a-z]{2,3}|[a-z]{1,2})|_?[A-Z]?[AEIOU][A-Z]?(?![a-z])|_[A-Z]|\d{1,3}|"[:,][[{]?"|"[\]}],"|[!-~]| (?![A-Za-z])/g;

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
