import fc from "fast-check";
import { expect, test } from "vitest";
import { escaped, resolve } from "../../src/macros/plans/references.ts";

test("any saved value comes back as it was", () => {
  const text = fc.oneof(fc.string(), fc.constantFrom("$inputs.a", "$$", "$", "$steps.b.c"));
  const property = fc.property(fc.array(text), (texts) => {
    expect(resolve(escaped({ texts }) as any, { inputs: { a: 1 }, steps: {} })).toEqual({ texts });
  });
  fc.assert(property, { seed: 7 });
});
