import fc from "fast-check";
import { Matrix4, Vector3 } from "three";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { setQuirk } from "./support/quirks.ts";
import type { SceneSpec } from "./support/scenes.ts";
import { type Agent, HAS_VARIANT_SERVICE, type Simulator, sceneFile, studio } from "./support/studio.ts";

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
    {
      name: "Askew",
      rotation: [-50, 10, 5],
      scale: [1, -1, 2],
      children: [
        {
          name: "Bare",
          type: "group",
          children: [part("Inner"), part("Fixed", { type: "matrix", box: undefined })],
        },
        part("Flap", {
          transformVariants: { Up: { translation: [0, 0, 9] } },
          tags: ["a", "b"],
          metadata: { n: 12345678 },
        }),
      ],
    },
  ],
  variantSets: [
    { name: "Big", states: [{ type: "Scenegraph", target: "Size", state: "Large" }] },
    { name: "Tiny", states: [{ type: "Scenegraph", target: "Size", state: "Small" }] },
    { name: "Raised", states: [{ type: "Transform", target: "Flap", state: "Up" }] },
  ],
};

let vred: Simulator;
let agent: Agent;
let file: string;
let before: unknown;
/** The unique path of the first of two clones. */
let seat: string;
beforeAll(async () => {
  file = sceneFile(SCENE);
  ({ vred, agent } = await studio({ scene: file }));
  before = await vred.state();
  seat = (await agent.call("find_nodes", { name: "Seat" })).nodes[0].unique_path;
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

test("where finds what to move, copy or turn, and a part stays inside an assembly that was found too", async () => {
  const where = { name: "*ed" };
  const turn = { where, point: [0, 0, 0], axis: [0, 0, 1], degrees: 5, dry_run: true };
  expect((await agent.call("rotate_nodes", turn)).summary).toBe("Turn Turned, Fixed by 5 degrees");
  const copy = await agent.call("duplicate_nodes", { where, dry_run: true });
  expect(copy.summary).toBe("Duplicate Turned, Fixed");
  const { change_id } = await agent.call("move_nodes", {
    where: { ...where, except: ["Askew"] },
    parent: "A",
  });
  expect([await childrenOf("A"), await childrenOf("Turned")]).toEqual([["Turned"], ["Hinged"]]);
  await agent.call("undo_change", { change_id });
  expect(await vred.state()).toEqual(before);
});

test("a switch goes on showing the same child, and says when that child leaves", async () => {
  const moves = [
    await agent.call("move_nodes", { unique_paths: ["A"], parent: "Size", index: 0 }),
    await agent.call("move_nodes", { unique_paths: ["Large"], parent: "Size", index: 0 }),
    await agent.call("move_nodes", { unique_paths: ["Small"], parent: "Plain" }),
  ];
  expect(moves[0].notes).toContainEqual(expect.stringContaining("No longer shown"));
  expect([await childrenOf("Size"), await shownBy("Size")]).toEqual([["Large", "A", "Medium"], "Medium"]);

  const created = await agent.call("create_node", {
    type: "switch",
    name: "Pick",
    parent: "Plain",
    children: ["Large", "Medium"],
  });
  expect(created.notes[0]).toContain("now shows nothing");
  expect(created.shows).toBe("Medium");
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
  // Where the choice follows its child, the bridge has no choice to write.
  await setQuirk(vred, "choice-follows-child", false);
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
    [{ unique_paths: ["A"], parent: seat }, /has clones/],
    [{ unique_paths: [seat], parent: "Turned" }, /clones share its transform/],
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
    // Where a move rewrites the angles, there is no way back without their setter, and the error says so.
    if (fault.includes("setRotationAsEuler")) await setQuirk(vred, "move-keeps-world", false);
    await vred.py(`sim.${fault}`);
    const args = { type: "group", name: "Kit", parent: "Turned", children: ["Medium", "A"] };
    expect((await agent.fail("create_node", args)).message).toContain("Nothing was changed");
    expect(await vred.state()).toEqual(before);
  },
);

test("a group is made where its parts are, and a switch shows it in place of the child that it wraps", async () => {
  const { change_id } = await agent.call("create_node", { type: "group", name: "Kit", children: ["Medium"] });
  expect([await shownBy("Size"), await childrenOf("Kit")]).toEqual(["Kit", ["Medium"]]);
  await agent.call("undo_change", { change_id });
  expect(await vred.state()).toEqual(before);
});

test("undo never deletes a group that holds the artist's things", async () => {
  const { change_id } = await agent.call("create_node", { type: "group", name: "Kit", children: ["A"] });
  await vred.py('node("Kit").children.append(node("D"))');
  const artists = await vred.state();
  for (const force of [false, true]) {
    expect((await agent.fail("undo_change", { change_id, force })).message).toMatch(/Kit.* stays.* D\b/);
    expect(await vred.state()).toEqual(artists);
  }
});

test("undo does not take away what the artist has since made a switch show", async () => {
  const { change_id } = await agent.call("create_node", { type: "group", name: "None", parent: "Size" });
  await vred.py('node("Size").setChoice(3)');
  expect((await agent.fail("undo_change", { change_id })).message).toMatch(/None.* stays.* Size/);
  expect(await shownBy("Size")).toBe("None");
});

test("any series of moves keeps the world, and is undone exactly in any order that is accepted", async () => {
  const names = ["A", "B", "C", "Hinged", "Medium", "Bare"];
  const parts = [...names.slice(0, -1), "Inner", "Fixed"];
  const placed = await worlds(parts);
  const move = fc.record({
    unique_paths: fc.shuffledSubarray(names, { minLength: 1, maxLength: 3 }),
    parent: fc.constantFrom("Plain", "Turned", "Size"),
    index: fc.constantFrom(0, undefined),
  });
  const series = fc.array(fc.tuple(move, fc.nat(9)), { minLength: 2, maxLength: 4 });
  const property = fc.asyncProperty(series, async (steps) => {
    const made: [string, number][] = [];
    for (const [args, turn] of steps) made.push([(await agent.call("move_nodes", args)).change_id, turn]);
    expect(await worlds(parts)).toEqual(near(placed));
    for (const [change_id] of made.sort((a, b) => a[1] - b[1])) {
      if ((await agent.call("list_changes", { change_id })).undone) continue;
      const { isError, data } = await agent.raw("undo_change", { change_id });
      if (isError) await agent.run(data.error.next_call);
    }
    expect(await vred.state()).toEqual(before);
  });
  await fc.assert(property, { seed: 7, numRuns: 15, endOnFailure: true });
});

const undo = (...replies: any[]) =>
  agent.call("undo_change", { change_ids: replies.map(({ change_id }) => change_id) });
const broken = ({ breaks_variant_sets = [] }: any) => breaks_variant_sets.map(({ name }: any) => name);

test("undo leaves a node that the artist has reordered since, but not one whose siblings came or went", async () => {
  for (const args of [
    { unique_paths: ["Hinged"], index: 2 },
    { unique_paths: ["D"], index: 2 },
  ]) {
    const { change_id } = await agent.call("move_nodes", { ...args, parent: "Plain" });
    await vred.py('node("Plain").children.move(2, 0)');
    expect((await agent.fail("undo_change", { change_id })).message).toContain("position");
    await agent.call("undo_change", { change_id, force: true });
    expect(await vred.state()).toEqual(before);
  }
  const moved = await agent.call("move_nodes", { unique_paths: ["Hinged"], parent: "Plain", index: 2 });
  await vred.py('vrScenegraphService.deleteNodes([node("B")])');
  expect((await undo(moved)).verified).toBe(true);
});

test("a turn about any world axis is that turn, under any parent, and can become the pivot", async () => {
  const vec = (most: number) =>
    fc.array(fc.integer({ min: -most, max: most }), { minLength: 3, maxLength: 3 });
  const turn = fc.record({
    part: fc.constantFrom(
      ["A", "A"],
      ["Hinged", "Hinged"],
      ["Size", "Large"],
      ["Bare", "Inner"],
      ["Bare", "Fixed"],
    ),
    point: vec(500),
    axis: vec(3).filter((axis) => axis.some(Boolean)),
    degrees: fc.integer({ min: -360, max: 360 }),
    keep_pivot: fc.boolean(),
  });
  const property = fc.asyncProperty(turn, async ({ part: [name, watched], ...args }) => {
    const [point, axis] = [args.point, args.axis].map((each) => new Vector3().fromArray(each));
    const wanted = new Matrix4()
      .makeTranslation(point!)
      .multiply(new Matrix4().makeRotationAxis(axis!.normalize(), (args.degrees * Math.PI) / 180))
      .multiply(new Matrix4().makeTranslation(point!.clone().negate()))
      .multiply(new Matrix4().fromArray(await worlds([watched])));
    const turned = await agent.call("rotate_nodes", { unique_paths: [name], ...args });
    expect(await worlds([watched])).toEqual(near(wanted.toArray()));
    const edits = [turned];
    if (args.keep_pivot && watched !== "Fixed") {
      const fixed = point!.clone().applyMatrix4(wanted.invert());
      edits.push(await agent.call("set_node_rotation", { unique_path: watched, value: [10, 20, 30] }));
      expect(fixed.applyMatrix4(new Matrix4().fromArray(await worlds([watched]))).toArray()).toEqual(
        near(args.point),
      );
    }
    await undo(...edits);
    expect(await vred.state()).toEqual(before);
  });
  await fc.assert(property, { seed: 3, numRuns: 30, endOnFailure: true });
});

test("a preview names the variant sets that an edit would break", async () => {
  const preview = async (tool: string, args: object) =>
    broken(await agent.call(tool, { ...args, dry_run: true }));
  // Where states cannot be read, either set may be the one that chooses a child.
  const choosing = (set: string) => (HAS_VARIANT_SERVICE ? [set] : ["Big", "Tiny"]);
  expect(await preview("move_nodes", { unique_paths: ["Large", "Flap"], parent: "Plain" })).toEqual([
    ...choosing("Big"),
    "Raised",
  ]);
  expect(await preview("move_nodes", { unique_paths: ["Large"], parent: "Size", index: 0 })).toEqual([]);
  expect(
    await preview("create_node", { type: "group", name: "G", parent: "Size", children: ["Small"] }),
  ).toEqual(choosing("Tiny"));
  expect(await preview("discard_nodes", { unique_paths: ["Size"] })).toEqual(["Big", "Tiny"]);
  expect(await preview("discard_nodes", { unique_paths: ["A"] })).toEqual([]);
});

test("discarded nodes stay in place, hidden, are passed over, and come back in any order", async () => {
  const placed = await worlds(["Hinged", "Medium", "Inner"]);
  const first = await agent.call("discard_nodes", {
    unique_paths: ["Hinged", "Medium", "Bare", "Inner", seat],
  });
  const second = await agent.call("discard_nodes", { where: { name: "A", match: "exact" } });
  expect(await worlds(["Hinged", "Medium", "Inner"])).toEqual(near(placed));
  expect(await vred.value('[node(n).isVisible() for n in ("Hinged", "Inner", "A", "B")]')).toEqual([
    false,
    false,
    false,
    true,
  ]);
  expect((await agent.call("find_nodes", { name: "Hinged" })).nodes).toEqual([]);
  expect((await agent.call("get_node_info", { unique_path: "Seat" })).unique_path).toBe(seat);
  expect((await agent.call("discard_nodes", { unique_paths: ["A"] })).unchanged).toContain("already");
  const show = (name: string) => ({
    tool: "show_nodes",
    arguments: { unique_paths: [name] },
  });
  const discardB = { tool: "discard_nodes", arguments: { unique_paths: ["B"] } };
  for (const { tool, arguments: args } of [
    show("A"),
    { tool: "get_node_info", arguments: { unique_path: "Hinged" } },
    { tool: "move_nodes", arguments: { unique_paths: ["B"], parent: "Bare" } },
    { tool: "run_plan", arguments: { steps: [discardB, show("B")] } },
  ])
    expect((await agent.fail(tool, args)).message, tool).toContain("has been discarded");
  const primer = await agent.call("create_material", { name: "Primer" });
  const rows = [{ pattern: "A", material: "Primer" }];
  expect((await agent.fail("assign_materials", { rows })).details.problems[0].problem).toContain(
    "No node matches",
  );
  await undo(primer);
  const [{ unique_path }] = (
    await agent.call("find_nodes", { subtree: "Discarded by vred-mcp", name: "A", match: "exact" })
  ).nodes;
  const byPath = await agent.call("hide_nodes", { unique_paths: [unique_path], dry_run: true });
  expect(byPath.warnings).toEqual([expect.stringContaining("A has been discarded")]);
  await undo(await agent.call("move_nodes", { unique_paths: ["A"], parent: "Size" }));
  const { findings } = await agent.call("audit_scene", { findings: ["hidden_nodes", "discarded_nodes"] });
  expect(findings).toMatchObject([{ finding: "discarded_nodes", total: 5 }]);
  await undo(first);
  await undo(second);
  expect(await vred.state()).toEqual(before);
});

test("copies and clones are mirrored in the world, and undo never deletes work done in them", async () => {
  const boxOf = (path: string): Promise<number[]> =>
    vred.value(
      `[x for b in [node(${JSON.stringify(path)}).getWorldBoundingBox()] for v in (b.getMin(), b.getMax()) for x in v.toTuple()]`,
    );
  for (const clone of [false, true]) {
    for (const name of ["Turned", "Flap", "Bare", "Medium"]) {
      const [x0, y0, z0, x1, y1, z1] = await boxOf(name);
      const copy = await agent.call("duplicate_nodes", {
        unique_paths: [name],
        clone,
        mirror: "Y",
        mirror_at: 7,
      });
      expect(await boxOf(copy.unique_paths[0])).toEqual(near([x0!, 14 - y1!, z0!, x1!, 14 - y0!, z1!]));
      expect(await shownBy("Size")).toBe("Medium");
      await undo(copy);
      expect(await vred.state()).toEqual(before);
    }
  }
  const { change_id } = await agent.call("duplicate_nodes", { unique_paths: ["Plain"], name: "Spare" });
  await vred.py('node("Spare").getChild(1).setTranslation(QVector3D(1, 2, 3))');
  for (const force of [false, true])
    expect((await agent.fail("undo_change", { change_id, force })).message).toContain(
      "would delete that work",
    );
});

test("naming a copy or a namesake among a switch's children takes no variant set along", async ({ skip }) => {
  skip(!HAS_VARIANT_SERVICE, "states cannot be read");
  await setQuirk(vred, "rename-updates-states", true);
  await agent.call("duplicate_nodes", { unique_paths: ["Large"], name: "Huge" });
  const { change_id } = await agent.call("rename_nodes", { unique_paths: ["Huge"], name: "Large" });
  await agent.call("undo_change", { change_id });
  await agent.call("activate_variant", { name: "Big" });
  expect(await shownBy("Size")).toBe("Large");
});

test("tags and entries are added and removed, and come back exactly", async () => {
  const args = { add_tags: ["c"], remove_tags: ["a"], entries: { n: 12345679, id: "x", kind: true } };
  const edits = [await agent.call("set_node_metadata", { unique_paths: ["Flap", "A"], ...args })];
  edits.push(await agent.call("set_node_metadata", { where: { tag: "c" }, remove_entries: ["id"] }));
  expect(await agent.call("get_node_metadata", { unique_path: "Flap" })).toMatchObject({
    tags: ["b", "c"],
    entries: [
      { key: "n", value: 12345679 },
      { key: "kind", value: true },
    ],
  });
  await undo(...edits);
  expect(await vred.state()).toEqual(before);
});

test("a plan builds on what its earlier steps created, and is undone as one", async () => {
  const copy = "$steps.copy.unique_paths";
  const steps = [
    { id: "copy", tool: "duplicate_nodes", arguments: { unique_paths: ["Turned"], name: "Twin" } },
    { tool: "set_node_metadata", arguments: { unique_paths: copy, add_tags: ["new"] } },
    {
      tool: "rotate_nodes",
      arguments: { unique_paths: copy, point: [0, 0, 0], axis: [0, 0, 1], degrees: 9 },
    },
    { tool: "create_node", arguments: { type: "material_group", name: "Coat", children: ["Twin"] } },
    { tool: "move_nodes", arguments: { unique_paths: ["Coat"], parent: "Askew" } },
    { tool: "discard_nodes", arguments: { unique_paths: ["Coat"] } },
  ];
  const { verified, guided_flow_state } = await agent.call("run_plan", { steps });
  expect([verified, await vred.value('node("Twin").isVisible()')]).toEqual([true, false]);
  await agent.call("undo_change", { flow_id: guided_flow_state.flow_id });
  expect(await vred.state()).toEqual(before);
});
