import { expect, test } from "vitest";
import { EDITS } from "./support/edits.ts";
import { HAS_VARIANT_SERVICE, studio, VERSIONS } from "./support/studio.ts";

test.each(VERSIONS)("every edit previews, takes effect and is undone exactly (%s)", async (version) => {
  const { vred, agent } = await studio({ version });
  await vred.py('vrScenegraphService.setSelection([node("Roof")])\nnode("Trim").setChoice(1)');
  const before = await vred.state();
  for (const [tool, args, expression, expected] of EDITS) {
    const label = `${tool} ${JSON.stringify(args)}`;
    expect((await agent.call(tool, { ...args, dry_run: true })).change_id, label).toBeUndefined();
    expect(await vred.state(), label).toEqual(before);

    const { change_id, changed } = await agent.call(tool, args);
    expect(changed, label).toBeGreaterThan(0);
    expect(await vred.value(expression), label).toEqual(expected);

    await agent.call("undo_change", { change_id });
    expect(await vred.state(), label).toEqual(before);
  }
});

test("a world move is right under a rotated, scaled and mirrored parent, for a matrix node too", async () => {
  const children = [
    { name: "Plain", box: [10, 10, 10], translation: [5, 6, 7] },
    { name: "Matrix", type: "matrix", matrix: [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1] },
  ];
  const scene: any = { nodes: [{ name: "Parent", rotation: [20, 30, 40], scale: [-2, 3, 0.5], children }] };
  const { vred, agent } = await studio({ scene });
  for (const name of ["Plain", "Matrix"]) {
    await agent.call("set_node_translation", { unique_path: name, value: [100, -50, 25], space: "world" });
    const moved = await agent.call("set_node_translation", {
      unique_path: name,
      value: [0, 0, 10],
      space: "world",
      relative: true,
    });
    expect(moved.world_offset).toEqual([0, 0, 10]);
    expect(
      await vred.value(`[round(x, 2) for x in node("${name}").getWorldTransform().data()[12:15]]`),
    ).toEqual([100, -50, 35]);
  }
  await agent.call("set_node_rotation", { unique_path: "Matrix", value: [10, 20, 30] });
  await vred.py('node("Plain").setRotationAsEuler(QVector3D(10, 20, 30))');
  const axes = (name: string) =>
    vred.value(`[round(x, 4) for x in node("${name}").getWorldTransform().data()[:12]]`);
  expect(await axes("Matrix")).toEqual(await axes("Plain"));
});

test("a material goes on a geometry alone, says when a group hides it, and needs an id if its name is shared", async () => {
  const scene: any = {
    materials: [{ name: "Old" }, { name: "New" }, { name: "Twin" }, { name: "Twin" }],
    nodes: [
      { name: "Door", box: [9, 9, 9], material: "Old", children: [{ name: "Handle", box: [1, 1, 1] }] },
      { name: "Seats", type: "material", material: "Old", children: [{ name: "Seat", box: [1, 1, 1] }] },
    ],
  };
  const { vred, agent } = await studio({ scene });
  const before = await vred.state();
  const materials = () =>
    vred.value(
      '[node(n).getMaterial().isValid() and node(n).getMaterial().getName() for n in ("Door", "Handle")]',
    );
  const apply = (args: object) =>
    agent.call("apply_material_to_nodes", { material: "New", unique_paths: ["Door"], ...args });

  const alone = await apply({});
  expect(await materials()).toEqual(["New", false]);
  const deep = await apply({ recursive: true });
  expect(await materials()).toEqual(["New", "New"]);
  for (const { change_id } of [deep, alone]) await agent.call("undo_change", { change_id });
  expect(await vred.state()).toEqual(before);

  expect((await apply({ unique_paths: ["Seat"] })).notes[0]).toContain("material group 3:Seats");
  const { code, details } = await agent.fail("apply_material_to_nodes", {
    material: "Twin",
    unique_paths: ["Door"],
  });
  expect(code).toBe("AMBIGUOUS_NAME");
  await apply({ material: details.candidates[1] });
  expect((await vred.state()).nodes["2:Door"].material).toBe("Twin#2");
});

test.each(VERSIONS)(
  "a variant set's every target is recorded, through references too (%s)",
  async (version) => {
    const scene: any = {
      nodes: [
        { name: "Door", box: [9, 9, 9], transformVariants: { Open: { rotation: [0, 0, 40] } } },
        { name: "Badge", box: [1, 1, 1] },
        { name: "Badge", box: [1, 1, 1], hidden: true },
        { name: "Lamp", light: { on: true } },
      ],
      variantSets: [
        {
          name: "Inner",
          states: [
            { type: "Transform", target: "Door", state: "Open" },
            { type: "Light", target: "Lamp", state: "!Disable" },
          ],
        },
        { name: "Outer", states: [{ target: "Badge", state: "!Toggle" }], references: ["Inner"] },
      ],
    };
    const { vred, agent } = await studio({ scene, version });
    const before = await vred.state();
    const { change_id, changed } = await agent.call("activate_variant", { name: "Outer" });
    expect(changed).toBe(4);
    await agent.call("undo_change", { change_id });
    expect(await vred.state()).toEqual(before);
  },
);

test("a set with a script says what it skips, or asks", async () => {
  const scene: any = {
    nodes: [{ name: "Door", box: [9, 9, 9] }],
    variantSets: [
      { name: "Scripted", script: "vrNodeService.findNode('Door').setName('Ran')" },
      { name: "Layered", states: [{ type: "RenderLayer", target: "Matte", state: "!Enable" }] },
    ],
  };
  const { vred, agent } = await studio({ scene });
  const question = async (name: string) => (await agent.fail("activate_variant", { name })).details.summary;
  if (HAS_VARIANT_SERVICE) {
    const { skipped } = await agent.call("activate_variant", { name: "Scripted" });
    expect(skipped).toEqual(["the script of 'Scripted'"]);
    expect(await question("Layered")).toContain("renderlayer 'Matte'");
  } else expect(await question("Scripted")).toContain("the script of 'Scripted'");
  const args = { name: "Scripted", run_scripts: true };
  const { confirm_token } = (await agent.fail("activate_variant", args)).details;
  expect(await vred.value('node("Ran").isValid()')).toBe(false);
  await agent.call("activate_variant", { ...args, confirm_token });
  expect(await vred.value('node("Ran").isValid()')).toBe(true);
});

test("selecting the same nodes in another order is no edit", async () => {
  const { vred, agent } = await studio();
  await agent.call("select_nodes", { unique_paths: ["Hood", "Roof"] });
  const before = await vred.state();
  expect((await agent.call("select_nodes", { unique_paths: ["Roof", "Hood"] })).changed).toBe(0);
  expect(await vred.state()).toEqual(before);
  expect((await agent.call("select_nodes", { unique_paths: ["Roof", "Body"] })).changed).toBe(1);
});

test("replies claim no more than is so", async () => {
  const { agent } = await studio();
  const preview = await agent.call("activate_variant", { name: "Carmine Candy", dry_run: true });
  expect(preview.states).toEqual([
    { target: "Paint", state: HAS_VARIANT_SERVICE ? "Carmine Candy" : undefined },
  ]);
  // An older release does not list the sets that one refers to, so all that any set can change is at stake.
  expect(preview.may_change).toEqual(HAS_VARIANT_SERVICE ? 1 : expect.toSatisfy((count) => count > 1));
  expect(preview.changed).toBeUndefined();

  const { notes } = await agent.call("get_used_materials", { unique_paths: ["Seat_L"] });
  expect(notes).toEqual([expect.stringContaining("shows Tan Leather")]);

  const { data } = await agent.raw("isolate_parts", { unique_paths: ["No such part"] });
  expect(data.guided_flow_state.current_step).toBe("failed");
  expect(data.handoff.undo_call).toBeUndefined();
});

test("show_nodes says when a switch still hides the node", async () => {
  const { agent } = await studio();
  expect((await agent.call("show_nodes", { unique_paths: ["RearWing"] })).notes[0]).toContain(
    "still hides RearWing",
  );
});
