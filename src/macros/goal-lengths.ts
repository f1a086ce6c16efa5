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
