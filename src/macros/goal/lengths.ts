import { ask, type Completion } from "../macro.ts";

const LENGTH =
  /(?<![\w.,])(-?(?:\d+(?:[.,]\d+)*|\.\d+)|half an?|an?|one)(?:(?<=\d)[ -]?| )(mm|cm|m|millimet(?:er|re)|centimet(?:er|re)|met(?:er|re)|inch)(?:e?s)?\b/gi;
const MILLIMETRES: [unit: RegExp, factor: number][] = [
  [/^(mm|milli)/i, 1],
  [/^c/i, 10],
  [/^i/i, 25.4],
  [/^m/i, 1000],
];

function amountOf(text: string): number {
  if (/^[a-z]/i.test(text)) return /^half/i.test(text) ? 0.5 : 1;
  // A comma groups thousands in "1,200", and is the decimal mark in "2,5" and "0,125".
  return Number(
    /^-?[1-9]\d{0,2}(,\d{3})+(\.|$)/.test(text) ? text.replaceAll(",", "") : text.replace(",", "."),
  );
}

/** The lengths that a goal states with a unit, in millimetres. */
export function lengthsIn(text: string): number[] {
  return [...text.matchAll(LENGTH)].map(([, amount = "", unit = ""]) => {
    const factor = MILLIMETRES.find(([name]) => name.test(unit))?.[1] ?? 1;
    return Number((amountOf(amount) * factor).toPrecision(12));
  });
}

export function withoutLengths(text: string): string {
  return text.replace(LENGTH, " by ");
}

/** A number that stands where a length would, but has no unit. */
const BARE =
  /\b(?:by|gap of|distance of) -?\d|(?<!\S)\d[\d.]* ?(?:%|percent|units?|ft|feet|foot|apart|above|below|away|gap|from|off)(?!\w)/i;

/** Settles an input from the goal's one length. Several lengths, or one with no known unit, are a question. */
export function completeLength<Key extends string>(
  input: Key,
  given: number | undefined,
  text: string,
): Completion<Record<Key, number>> {
  if (given !== undefined) return {};
  const lengths = lengthsIn(text);
  if (lengths.length > 1 || BARE.test(withoutLengths(text)))
    return {
      questions: [ask(input, `What ${input}, in millimetres?`, lengths.length > 0 ? lengths : undefined)],
    };
  return lengths.length === 1 ? { inputs: { [input]: lengths[0] } as Record<Key, number> } : {};
}
