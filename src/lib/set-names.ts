import { invalid } from "./errors.ts";
import { fold } from "./names.ts";
import { wildcardTest } from "./patterns.ts";

const NUMBER = /\{(n+)\}/i;

/** The highest number that a name has where the pattern has its counter, or 0. */
function lastNumber(pattern: string, names: string[]): number {
  const [start = ""] = fold(pattern).split(NUMBER);
  const isStart = wildcardTest(start.replaceAll("{name}", "?*"));
  const numbers = names
    .map(fold)
    .map((name) => [...name.matchAll(/(?=(\d+))/g)].find(({ index }) => isStart(name.slice(0, index)))?.[1]);
  return numbers.reduce((most, number) => Math.max(most, Number(number) || 0), 0);
}

/** Names a variant set for each item. `{name}` is the item's name, and `{nn}` counts on from the existing sets. */
export function withSetNames<T extends { name: string }>(
  items: T[],
  pattern = "{name}",
  existing: { name: string }[] = [],
): (T & { set: string })[] {
  const fixed = pattern.replace(NUMBER, "").replaceAll("{name}", "");
  if (/[{}]/.test(fixed) || (fixed === pattern && items.length > 1))
    throw invalid(
      "set_name_pattern must hold {name}, or {nn} for the next free number, and no other braces.",
    );
  const last = lastNumber(
    pattern,
    existing.map(({ name }) => name),
  );
  return items.map((item, index) => ({
    ...item,
    set: pattern
      .replace(NUMBER, (_, digits) => String(last + index + 1).padStart(digits.length, "0"))
      .replaceAll("{name}", () => item.name),
  }));
}
