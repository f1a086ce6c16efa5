import fc from "fast-check";
import { test } from "vitest";
import { wildcardTest } from "../../src/lib/patterns.ts";

test("a wildcard agrees with the regular expression that it stands for", () => {
  const textOf = (...letters: string[]) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
  const agrees = fc.property(textOf("a", "b", ".", "*", "?"), textOf("a", "b", "."), (pattern, name) => {
    const source = pattern.replaceAll(".", "\\.").replaceAll("?", ".").replaceAll("*", ".*");
    return wildcardTest(pattern)(name) === new RegExp(`^${source}$`).test(name);
  });
  fc.assert(agrees, { seed: 4, numRuns: 3000 });
});
