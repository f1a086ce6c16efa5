import fc from "fast-check";
import { beforeAll, beforeEach, expect, test } from "vitest";
import type { SceneSpec } from "./support/scenes.ts";
import { type Agent, type Simulator, sceneFile, studio } from "./support/studio.ts";

const box = [10, 10, 10] as const;
const part = (name: string, more = {}) => ({ name, box, ...more });
const SCENE: SceneSpec = {
  nodes: [
    {
      name: "Plain",
      children: ["A", "B", "C", "D"].map((name, x) => part(name, { translation: [x, 5, 0] })),
    },
    {
      name: "Turned",
      translation: [100, -20, 3],
      rotation: [20, 30, 40],
      scale: [-2, 3, 0.5],
      children: [part("Hinged", { rotation: [0, 0, 25], rotatePivot: [4, 0, 1] })],
    },
    { name: "Size", type: "switch", choice: 1, children: [part("Small"), part("Medium"), part("Large")] },
    { name: "Seat", children: [part("Cushion")] },
    { name: "Seat", cloneOf: "Seat" },
  ],
};

let vred: Simulator;
let agent: Agent;
let file: string;
let before: unknown;
beforeAll(async () => {
  file = sceneFile(SCENE);
  ({ vred, agent } = await studio({ scene: file }));
  before = await vred.state();
});
beforeEach(() => vred.py(`sim.heal()\nsim.open(${JSON.stringify(file)})`));

const childrenOf = (name: string) => vred.value(`[each.getName() for each in node("${name}").getChildren()]`);
const shownBy = (name: string) =>
  vred.value(`node("${name}").getChild(node("${name}").getChoice()).getName()`);
const worlds = (names: string[]): Promise<number[]> =>
  vred.value(`[x for n in ${JSON.stringify(names)} for x in node(n).getWorldTransform().data()]`);
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 2));

test("a group is created and filled in one edit, which is one step to undo", async () => {
  const args = { type: "group", name: "Kit", parent: "Turned", children: ["C", "A", "Hinged"] };
  const placed = await worlds(args.children);
  expect((await agent.call("create_node", { ...args, dry_run: true })).change_id).toBeUndefined();
  expect(await vred.state()).toEqual(before);

  const { change_id, unique_path, verified } = await agent.call("create_node", args);
  expect([verified, unique_path]).toEqual([true, await vred.value('node("Kit").getUniquePath()')]);
  expect(await childrenOf("Kit")).toEqual(args.children);
  expect(await worlds(args.children)).toEqual(near(placed));
  expect((await vred.value("sim.undo_steps()")).at(-1)).toContain("Kit");
  expect((await agent.fail("restore_transform", { unique_paths: ["C"] })).code).toBe("NOT_FOUND");

  expect((await agent.call("undo_change", { change_id })).verified).toBe(true);
  expect(await vred.state()).toEqual(before);
});

test("a switch goes on showing the same child, and says when that child leaves", async () => {
  const moves = [
    await agent.call("move_nodes", { unique_paths: ["A"], parent: "Size", index: 0 }),
    await agent.call("move_nodes", { unique_paths: ["Large"], parent: "Size", index: 0 }),
    await agent.call("move_nodes", { unique_paths: ["Small"], parent: "Plain" }),
  ];
  expect(moves[0].notes).toEqual([expect.stringContaining("No longer shown")]);
  expect([await childrenOf("Size"), await shownBy("Size")]).toEqual([["Large", "A", "Medium"], "Medium"]);

  const created = await agent.call("create_node", {
    type: "switch",
    name: "Pick",
    children: ["Large", "Medium"],
  });
  expect(created.notes[0]).toContain("now shows nothing");
  expect([await shownBy("Pick"), await vred.value('node("Size").getChoice()')]).toEqual(["Medium", -1]);

  await agent.call("undo_change", { change_ids: [created, ...moves].map(({ change_id }) => change_id) });
  expect(await vred.state()).toEqual(before);
});

test.each(['fail("setChoice")', 'ignore("setChoice", times=2)'])(
  "a switch shows the same child after a move and its undo, despite %s",
  async (fault) => {
    await vred.py(`sim.${fault}`);
    const { change_id } = await agent.call("move_nodes", { unique_paths: ["A"], parent: "Size", index: 0 });
    expect(await shownBy("Size")).toBe("Medium");
    await vred.py(`sim.${fault}`);
    await agent.call("undo_change", { change_id });
    expect(await vred.state()).toEqual(before);
  },
);

test.each([3, 99])("a move is taken back when the switch ignores its choice %i times", async (times) => {
  await vred.py(`sim.ignore("setChoice", times=${times})`);
  const { message } = await agent.fail("move_nodes", { unique_paths: ["A"], parent: "Size", index: 0 });
  expect(message).toBe("VRED did not keep the choice of Size. Nothing was changed.");
  expect(await vred.state()).toEqual(before);
});

test("an undo that finds a node back in its place records no move", async () => {
  const { change_id } = await agent.call("move_nodes", { unique_paths: ["D"], parent: "Plain", index: 0 });
  await vred.py('node("Plain").children.append(node("D"))');
  const undo = await agent.call("undo_change", { change_id });
  expect([undo.changed, (await agent.call("list_changes", { change_id: undo.change_id })).changed]).toEqual([
    0, 0,
  ]);
  expect(await vred.state()).toEqual(before);
});

test("what cannot be moved safely is refused with its cause", async () => {
  const cases: [object, RegExp][] = [
    [{ unique_paths: ["Plain"], parent: "A" }, /into itself/],
    [{ unique_paths: ["Size"], parent: "Turned" }, /has no transform/],
    [{ unique_paths: ["A"], parent: "5:Seat" }, /has clones/],
    [{ unique_paths: ["5:Seat"], parent: "Turned" }, /clones share its transform/],
    [{ unique_paths: ["A"], parent: "Plain", index: 4 }, /from 0 to 3/],
  ];
  for (const [args, cause] of cases) expect((await agent.fail("move_nodes", args)).message).toMatch(cause);
  expect((await agent.call("move_nodes", { unique_paths: ["A"], parent: "Plain" })).unchanged).toContain(
    "already holds A",
  );
  expect(await vred.state()).toEqual(before);
});

test.each(['fail("append", after=1)', 'ignore("append", after=1)', 'ignore("setRotationAsEuler", times=9)'])(
  "a list that fails half-way, by %s, leaves nothing behind",
  async (fault) => {
    await vred.py(`sim.${fault}`);
    const args = { type: "group", name: "Kit", parent: "Turned", children: ["Medium", "A"] };
    expect((await agent.fail("create_node", args)).message).toContain("Nothing was changed");
    expect(await vred.state()).toEqual(before);
  },
);

test("undo never deletes a group that holds the artist's things", async () => {
  const { change_id } = await agent.call("create_node", { type: "group", name: "Kit", children: ["A"] });
  await vred.py('node("Kit").children.append(node("D"))');
  const artists = await vred.state();
  for (const force of [false, true]) {
    expect((await agent.fail("undo_change", { change_id, force })).message).toMatch(/Kit.* stays.* D\b/);
    expect(await vred.state()).toEqual(artists);
  }
});

test("any series of moves keeps the world, and is undone exactly in any order that is accepted", async () => {
  const names = ["A", "B", "C", "D", "Hinged", "Medium"];
  const placed = await worlds(names);
  const move = fc.record({
    unique_paths: fc.shuffledSubarray(names, { minLength: 1, maxLength: 3 }),
    parent: fc.constantFrom("Plain", "Turned", "Size"),
    index: fc.constantFrom(0, undefined),
  });
  const series = fc.array(fc.tuple(move, fc.nat(9)), { minLength: 2, maxLength: 4 });
  const property = fc.asyncProperty(series, async (steps) => {
    const made: [string, number][] = [];
    for (const [args, turn] of steps) made.push([(await agent.call("move_nodes", args)).change_id, turn]);
    expect(await worlds(names)).toEqual(near(placed));
    for (const [change_id] of made.sort((a, b) => a[1] - b[1])) {
      if ((await agent.call("list_changes", { change_id })).undone) continue;
      const { isError, data } = await agent.raw("undo_change", { change_id });
      if (isError) await agent.run(data.error.next_call);
    }
    expect(await vred.state()).toEqual(before);
  });
  await fc.assert(property, { seed: 7, numRuns: 25, endOnFailure: true });
});
