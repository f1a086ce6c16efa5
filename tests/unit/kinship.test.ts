import fc from "fast-check";
import { expect, test } from "vitest";
import { Kinship } from "../../src/scene/kinship.ts";

test("kinship agrees with a plain walk up any tree", () => {
  const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 30 });
  const holds = (choices: number[], named: number[]) => {
    const parents = choices.map((choice, index): [number, number] => [index + 1, choice % (index + 1)]);
    const above = (id: number): number[] => (id ? [parents[id - 1]![1], ...above(parents[id - 1]![1])] : []);
    const ids = [...new Set(named.map((each) => each % (choices.length + 1)))];
    const nodes = ids.map((id) => ({ id }));
    const kinship = new Kinship({ parents });
    const ancestorOf = kinship.ancestorAmong(nodes);
    for (const [id] of parents)
      expect(ancestorOf({ id })?.id).toBe(above(id).findLast((each) => ids.includes(each)));
    const tops = nodes.filter(({ id }) => !above(id).some((each) => ids.includes(each)));
    expect(kinship.outermost([...nodes, ...nodes])).toEqual(tops);
  };
  fc.assert(fc.property(picks, picks, holds), { seed: 1 });
});

test("a chain of 200,000 nodes needs no recursion", () => {
  const parents = Array.from({ length: 200_000 }, (_, id): [number, number] => [id + 1, id]);
  const nodes = parents.map(([id]) => ({ id })).reverse();
  expect(new Kinship({ parents }).outermost(nodes)).toEqual([{ id: 1 }]);
});
