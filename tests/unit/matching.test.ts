import fc from "fast-check";
import { expect, test } from "vitest";
import { matchMarks, withoutNamesakes } from "../../src/changes/matching.ts";
import type { Mark } from "../../src/vred/topics/marks.ts";

const ROOT: Mark = { kind: "node", id: 0, name: "Root", type: "Transform" };
const bolt = (id: number, x: number, more: Partial<Mark> = {}): Mark => ({
  ...{ kind: "node", id, parent: 0, name: "Bolt", type: "Geometry", shape: "m6" },
  transform: { translation: [x, 0, 0] },
  ...more,
});

/** For each earlier node: the id of its counterpart, "?" or "gone". */
function outcome(earlier: Mark[], later: Mark[]) {
  const { pairs, uncertain } = matchMarks([ROOT, ...earlier], [ROOT, ...later]);
  return earlier.map(
    ({ id }) => pairs.get(`node:${id}`)?.id ?? (uncertain.earlier.has(`node:${id}`) ? "?" : "gone"),
  );
}

const [a, b] = [bolt(1, 0), bolt(2, 2)];

test.each<[string, Mark[], Mark[], unknown[]]>([
  ["the first is deleted", [a, b], [bolt(12, 2)], ["gone", 12]],
  ["they are reordered", [a, b], [bolt(12, 2), bolt(11, 0)], [11, 12]],
  ["one is moved, or else deleted and another copied", [a, b], [bolt(11, 9), bolt(12, 2)], ["?", 12]],
  ["the only one is moved", [a], [bolt(11, 9)], [11]],
  ["the only one is replaced by another shape", [a], [bolt(11, 0, { shape: "m8" })], ["?"]],
  ["a copy stands where the only one stood", [a], [bolt(11, 9), bolt(12, 0)], ["?"]],
  ["the only one is duplicated in place", [a], [bolt(11, 0), bolt(12, 0)], ["?"]],
  ["one of two in the same place is deleted", [a, bolt(2, 0)], [bolt(12, 0)], ["?", "?"]],
  [
    "two shapes swap places",
    [a, bolt(2, 2, { shape: "m8" })],
    [bolt(12, 0, { shape: "m8" }), bolt(11, 2)],
    [11, 12],
  ],
  [
    "one has the contents of the first and the place of the second",
    [bolt(1, 0, { contents: "one" }), bolt(2, 2, { contents: "two" })],
    [bolt(12, 2, { contents: "one" })],
    ["?", "?"],
  ],
  ["shapes were not recorded", [bolt(1, 0, { shape: undefined })], [bolt(11, 5)], [11]],
  ["its namesakes were too many to record", [bolt(1, 0, { crowded: true })], [bolt(11, 0)], ["?"]],
  [
    "its parent is not certain",
    [a, bolt(2, 0), bolt(3, 0, { parent: 1, name: "Nut" })],
    [bolt(11, 0), bolt(12, 0), bolt(13, 0, { parent: 11, name: "Nut" })],
    ["?", "?", "?"],
  ],
])("namesakes after a reload: %s", (_, earlier, later, expected) => {
  expect(outcome(earlier, later)).toEqual(expected);
});

test("whatever is deleted and reordered, no node is taken for another", () => {
  const node = fc.record({
    above: fc.nat(),
    name: fc.constantFrom("A", "B"),
    x: fc.nat(2),
    shape: fc.constantFrom("s", "t"),
    stays: fc.boolean(),
    order: fc.nat(),
  });
  const property = fc.property(fc.array(node, { maxLength: 25 }), (specs) => {
    const earlier = specs.map(({ above, name, x, shape }, index) =>
      bolt(index + 1, x, { parent: above % (index + 1), name, shape }),
    );
    const kept = new Set([0]);
    for (const { id, parent } of earlier) if (specs[id - 1]!.stays && kept.has(parent!)) kept.add(id);
    const later = earlier
      .filter(({ id }) => kept.has(id))
      .sort((p, q) => specs[p.id - 1]!.order - specs[q.id - 1]!.order);
    outcome(earlier, later).forEach((found, index) => {
      expect([kept.has(index + 1) ? index + 1 : "gone", "?"]).toContain(found);
    });
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
});

test("a bare path counts only where no namesake lies on the way", () => {
  const marks = [ROOT, a, b, bolt(3, 0, { parent: 1, name: "Nut" }), bolt(4, 0, { name: "Hood" })];
  expect([...withoutNamesakes(marks)]).toEqual(["node:0", "node:4"]);
});
