import { Matrix4, Vector3 } from "three";
import { expect, test } from "vitest";
import { matchParts, type Part } from "../../src/lib/revisions/matching.ts";
import { partNumberOf, withoutRevision } from "../../src/lib/revisions/names.ts";
import { type Generated, generateRevisions } from "../support/revisions.ts";

type Keyed = Part & { key: string };

function flatten(nodes: Generated[], parent?: Keyed): Keyed[] {
  return nodes.flatMap(({ key, name, translation, box, metadata = {}, children = [] }) => {
    const centre = new Vector3(...translation).add(parent?.centre ?? new Vector3());
    const number = partNumberOf(
      name,
      Object.entries(metadata).map(([key, value]) => ({ key, value })),
    );
    const world = new Matrix4().setPosition(centre);
    const part = {
      key,
      name,
      number,
      parent,
      world,
      centre,
      size: box && new Vector3(...box),
      triangles: 12,
    };
    return [part, ...flatten(children, part)];
  });
}

function match(before: Generated[], after: Generated[]) {
  const [olds, news] = [before, after].map((children) =>
    flatten([{ key: "top", name: "Top", translation: [0, 0, 0], children }]),
  ) as [Keyed[], Keyed[]];
  const { pairs, removed, added, unmatched } = matchParts(olds, news, [[olds[0]!, news[0]!]]);
  const [oldKeys, newKeys] = [olds, news].map((parts) => new Set(parts.map(({ key }) => key)));
  const wrong = [
    ...[...pairs].flatMap(([old, { part, by }]) =>
      old.key === part.key ? [] : `${old.name} is not ${part.name} (${by})`,
    ),
    ...removed.flatMap(({ key, name }) => (newKeys!.has(key) ? `${name} was not removed` : [])),
    ...added.flatMap(({ key, name }) => (oldKeys!.has(key) ? `${name} was not added` : [])),
  ];
  return {
    wrong,
    open: [...unmatched.keys()].map(({ key }) => key),
    share: 1 - (unmatched.size + wrong.length) / olds.length,
  };
}

// REVISION_SEEDS=30 tries more, and prints each one's figures.
const [PARTS, SEEDS] = [5000, Number(process.env.REVISION_SEEDS ?? 2)];

test.each(Array.from({ length: SEEDS }, (_, index) => index + 1))(
  "a generated revision is matched at least 98 in 100 right, and nowhere wrong (seed %i)",
  (seed) => {
    const { before, after } = generateRevisions(PARTS, seed);
    const start = process.cpuUsage();
    const { wrong, share } = match(before, after);
    if (process.env.REVISION_SEEDS)
      console.info(
        `${share.toFixed(4)} right, ${wrong.length} wrong, ${process.cpuUsage(start).user / 1000} ms`,
      );
    expect(wrong).toEqual([]);
    expect(share).toBeGreaterThanOrEqual(0.98);
  },
);

const bolt = (key: string, x: number, name = "Bolt"): Generated => ({
  key,
  name,
  box: [9, 9, 30],
  translation: [x, 0, 0],
});
const row = (shift: number) => [0, 1, 2, 3].map((index) => bolt(`b${index}`, 100 * index + shift));

test("a row of namesakes is followed when it shifts, unless that is by its own pitch", () => {
  expect(match(row(0), row(90).reverse())).toMatchObject({ wrong: [], open: [] });
  expect(match(row(0), row(100))).toMatchObject({ wrong: [], open: ["b0", "b1", "b2", "b3"] });
});

test("the last namesake left is not taken for a new one far away", () => {
  expect(match(row(0), [...row(0).slice(1), bolt("new", 900)])).toMatchObject({ wrong: [], open: ["b0"] });
});

test("a group's only namesake is not taken for a new one far away", () => {
  const groups = (second: Generated): Generated[] =>
    [bolt("a", 0), second].map((part, y) => ({
      key: `g${y}`,
      name: `Group${y}`,
      translation: [0, 5000 * y, 0],
      children: [part],
    }));
  expect(match(groups(bolt("b", 0)), groups(bolt("new", 900)))).toMatchObject({ wrong: [], open: ["b"] });
});

test("names that were counted anew after a deletion mislead nowhere", () => {
  const counted = (parts: Generated[]) => parts.map((part, index) => ({ ...part, name: `Solid${index}` }));
  expect(match(counted(row(0)), counted(row(0).slice(1))).wrong).toEqual([]);
  const sized = row(0).map((part, index): Generated => ({ ...part, box: [9, 9, 30 + index] }));
  expect(match(counted(sized), counted(sized.slice(1)))).toMatchObject({ wrong: [], open: [] });
});

test("a revision suffix is dropped, and a side is kept", () => {
  const names = ["Door_RevB", "Door (rev 2)", "door-v3", "DOOR_r02", "Door/A;1", "Door_rev_C.CATPart"];
  expect(new Set(names.map(withoutRevision))).toEqual(new Set(["door"]));
  expect(["Door_R", "Door_RL", "Cover2"].map(withoutRevision)).toEqual(["door_r", "door_rl", "cover2"]);
});
