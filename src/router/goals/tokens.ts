import { wordsOf } from "../../lib/words.ts";

/** A word, a number or a symbol of a goal. */
export interface Token {
  text: string;
  /** The whole word that it is part of, as typed. */
  typed: string;
}

const QUOTES = /["'“”„‘’`]/g;
/** A hyphen or an underscore inside a word only joins its parts. Anywhere else it is a symbol. */
const PIECES = /[\p{L}\p{M}\p{N}]+(?:[-_]+[\p{L}\p{M}\p{N}]+)*|\S/gu;
const POLITE_QUESTION = /^((?:can|could|would) you\b.*)\?$/is;

export function tokenize(text: string): Token[] {
  return text.split(/\s+/).flatMap((chunk) =>
    (chunk.replace(QUOTES, " ").match(PIECES) ?? []).flatMap((piece) => {
      const words = wordsOf(piece);
      const typed = piece === "," ? piece : chunk.replace(/,$/, "");
      return (words.length > 0 ? words : [piece]).map((word) => ({ text: word, typed }));
    }),
  );
}

export function tokenizeGoal(goal: string): Token[] {
  return tokenize(goal.trim().replace(POLITE_QUESTION, "$1").replace(/[.!]$/, ""));
}

export function textsOf(text: string): string[] {
  return tokenize(text).map((token) => token.text);
}
