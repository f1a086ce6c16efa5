import { expect, test } from "vitest";
import * as z from "zod";
import { BUILT_IN } from "../../src/router/catalog/built-in.ts";
import { selecting, whereOf } from "../../src/tool/inputs.ts";
import { parseArguments } from "../../src/tool/schema.ts";

type Place = { path: string; schema: z.ZodType };

function placesIn(outer: z.ZodType, path: string): Place[] {
  if (outer instanceof z.ZodOptional || outer instanceof z.ZodDefault)
    return placesIn(outer.unwrap() as z.ZodType, path);
  const inner =
    outer instanceof z.ZodObject
      ? Object.entries(outer.shape).flatMap(([key, each]) => placesIn(each, `${path}.${key}`))
      : outer instanceof z.ZodArray
        ? placesIn(outer.element as z.ZodType, `${path}[]`)
        : [];
  return [{ path, schema: outer }, ...inner];
}

const PLACES = Object.values(BUILT_IN)
  .flat()
  .flatMap(({ name, input }) => placesIn(input, name));

/** Add to this only where an empty value cannot come to mean everything. */
const MAY_BE_EMPTY: [reason: string, path: RegExp][] = [
  ["nothing is applied, checked or waived", /\.(variant_sets|variant_groups|base_sets|setup|checks|waive)$/],
  ["the brief then goes by the words", /^set_goal\.actions$/],
  ["no further file is written", /\.(deliver|passes)$/],
  ["it is text to write", /^rename_nodes\.(name|replace|prefix|suffix)$/],
  ["a choice may have no name", /^(set_switch_choice\.choice|activate_variant\.state)$/],
  [
    "the table reader judges it, by its row",
    /\.(shots|rows)\[\]\.(file|viewpoint|variant_sets\[\]|pattern|material)$/,
  ],
  ["whereOf refuses it, unless the match is exact", /(\.where|^find_nodes)\.name$/],
  ["the macro refuses to run with nothing", /^build_variant_sets\.(switches|materials)$/],
];

test("no tool takes an empty list or text, unless it is known not to widen", () => {
  const lenient = PLACES.filter(
    ({ schema }) =>
      (schema instanceof z.ZodArray && schema.safeParse([]).success) ||
      (schema instanceof z.ZodString && schema.safeParse("").success),
  );
  const unexplained = lenient.filter(({ path }) => !MAY_BE_EMPTY.some(([, known]) => known.test(path)));
  expect(unexplained.map(({ path }) => path)).toEqual([]);
});

test("a filter without an effective condition is refused", () => {
  for (const where of [
    {},
    { match: "exact" },
    { match: "wildcard" },
    { name: "" },
    { name: "", type: "Geometry" },
  ] as const)
    expect(() => selecting({ where }), JSON.stringify(where)).toThrow(/condition|name is empty/);
  expect(whereOf({ name: "", match: "exact" }).names).toEqual([""]);
});

test("every number out of range is refused by its limit, as a number and as text", () => {
  const numbers = PLACES.flatMap(({ schema }) => (schema instanceof z.ZodNumber ? schema : []));
  expect(numbers.length).toBeGreaterThan(20);
  for (const schema of numbers) {
    const ends = [
      [schema.minValue, -1],
      [schema.maxValue, 1],
    ] as const;
    for (const [limit, step] of ends) {
      if (limit === null || Math.abs(limit) > 1e12) continue;
      const beyond = Math.round(limit) + 2 * step;
      for (const size of [beyond, String(beyond)])
        expect(() => parseArguments(z.object({ size: schema }), { size })).toThrow(
          `${limit}, and is ${beyond}.`,
        );
    }
  }
});

test.each([
  [{ count: 1.5 }, "count: expected a whole number, received 1.5"],
  [{ count: "true" }, 'count: expected number, received "true"'],
  [{ count: "1,5" }, 'received "1,5"'],
  [{ point: [1, 2] }, "point: must have exactly 3 items, and has 2"],
  [{ point: "[1, 2" }, "point: expected array"],
  [{ names: [] }, "names: is an empty list"],
  [{ names: ["long name"] }, "names.0: must have at most 4 characters, and has 9"],
  [{ side: 3 }, "side: cannot be 3, expected one of left, right"],
  [{ sied: "left" }, 'Unrecognized key: "sied"'],
])("%j is refused with its true cause", (args, message) => {
  const schema = z.strictObject({
    count: z.int(),
    point: z.array(z.number()).length(3),
    names: z.array(z.string().max(4)).min(1),
    side: z.enum(["left", "right"]),
  });
  expect(() => parseArguments(schema.partial(), args)).toThrow(message);
});
