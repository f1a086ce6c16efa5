import { expect, test } from "vitest";
import { studio, VERSIONS } from "./support/studio.ts";

const camera = "vrCameraService.getActiveCamera()";
const selected = "[n.getName() for n in vrScenegraphService.getSelectedNodes()]";
const rounded = (vector: string) => `[round(x, 3) for x in ${vector}.toTuple()]`;

/** A call, then a Python expression and the value that it must have after the call. */
const EDITS: [string, object, string, unknown][] = [
  [
    "hide_nodes",
    { where: { name: "Door_?" } },
    '[node(n).getVisibilityFlag() for n in ("Door_L", "Door_R", "Hood")]',
    [false, false, true],
  ],
  ["show_nodes", { unique_paths: ["licenseplate"] }, 'node("LicensePlate").getVisibilityFlag()', true],
  [
    "rename_nodes",
    { where: { name: "Door_" }, find: "Door", replace: "Tür", prefix: "$&" },
    'node("$&Tür_R").isValid()',
    true,
  ],
  ["set_switch_choice", { unique_path: "Wheels", choice: "aero" }, 'node("Wheels").getChoice()', 1],
  ["set_switch_choice", { unique_path: "Wheels", choice: -1 }, 'node("Wheels").getChoice()', -1],
  [
    "set_node_translation",
    { unique_path: "Hood", value: [1, 2, 3] },
    rounded('node("Hood").getTranslation()'),
    [1, 2, 3],
  ],
  [
    "set_node_rotation",
    { unique_path: "Door_L", value: [0, 0, -40] },
    rounded('node("Door_L").getRotationAsEuler()'),
    [0, 0, -40],
  ],
  [
    "set_node_scale",
    { unique_path: "Hood", value: [2, 1, 0.5], relative: true },
    rounded('node("Hood").getScale()'),
    [2, 1, 0.5],
  ],
  ["select_nodes", { unique_paths: ["Hood"], add: true }, selected, ["Roof", "Hood"]],
  ["clear_selection", {}, selected, []],
  [
    "select_nodes_by_materials",
    { materials: ["Paint"] },
    `"Hood" in ${selected} and "Glass" not in ${selected}`,
    true,
  ],
  ["activate_variant", { name: "Aero Wheels" }, 'node("Wheels").getChoice()', 1],
  ["activate_variant", { name: "Track Trim", defaults: true }, 'node("Trim").getChoice()', 0],
  ["activate_variant", { node: "Wheels", state: "Aero" }, 'node("Wheels").getChoice()', 1],
  [
    "activate_variant",
    { material: "Paint", state: "Lagoon Blue" },
    'vrMaterialService.findMaterial("Paint").getChoice()',
    3,
  ],
  [
    "apply_material_to_nodes",
    { material: "Clay", unique_paths: ["Exterior"] },
    'node("Roof").getMaterial().getName()',
    "Clay",
  ],
  [
    "set_material_properties",
    { material: "Clay", color: [1, 0, 0.5] },
    rounded('vrMaterialService.findMaterial("Clay").getDiffuseColor()'),
    [1, 0, 0.5],
  ],
  [
    "create_material",
    { name: "Gold", type: "Chrome", roughness: 0.25 },
    'vrMaterialService.findMaterial("Gold").getRoughness()',
    0.25,
  ],
  ["activate_camera", { name: "StudioCamera" }, `${camera}.getName()`, "StudioCamera"],
  [
    "set_camera",
    { from: [0, 0, 9000], at: [0, 0, 0], fov: 30 },
    rounded(`${camera}.getFromAtUpWorld().getFrom()`),
    [0, 0, 9000],
  ],
  [
    "frame_nodes",
    { unique_paths: ["Door_R"], view: "right" },
    `${camera}.getFromAtUpWorld().getFrom().y() > 1500`,
    true,
  ],
  ["activate_viewpoint", { name: "Rear Detail" }, `${camera}.getFromAtUpWorld().getFrom().x() > 2000`, true],
  ["create_viewpoint", { name: "Mine", fov: 12 }, 'vrCameraService.getViewpoint("Mine").getFov()', 12],
  [
    "set_light",
    { unique_path: "KeyLight", intensity: 0.25, temperature: 3200 },
    '[node("KeyLight").getIntensity(), node("KeyLight").getUseLightTemperature()]',
    [0.25, true],
  ],
  [
    "set_environment",
    { name: "Night", exposure: 2 },
    'vrMaterialService.findMaterial("Night").getExposure()',
    2,
  ],
  [
    "add_annotation",
    { text: "Gap too wide", unique_path: "Hood" },
    "vrAnnotationService.getAnnotations()[-1].getSceneNode().getName()",
    "Hood",
  ],
  [
    "set_clipping_plane",
    { position: [0, 5, 0], normal: [0, 3, 0] },
    "[getClippingPlaneState(), getClippingPlaneNormal().y()]",
    [true, 1],
  ],
];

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

test("a set with a script or a sceneplate says what it skips, or asks", async () => {
  const scene: any = {
    nodes: [{ name: "Door", box: [9, 9, 9] }],
    variantSets: [
      { name: "Scripted", script: "vrNodeService.findNode('Door').setName('Ran')" },
      { name: "Plated", states: [{ type: "Sceneplate", target: "Logo", state: "!Enable" }] },
    ],
  };
  const { vred, agent } = await studio({ scene });
  expect((await agent.call("activate_variant", { name: "Scripted" })).skipped).toEqual([
    "the script of 'Scripted'",
  ]);
  expect((await agent.fail("activate_variant", { name: "Plated" })).details.summary).toContain(
    "sceneplate 'Logo'",
  );
  const args = { name: "Scripted", run_scripts: true };
  const { confirm_token } = (await agent.fail("activate_variant", args)).details;
  expect(await vred.value('node("Ran").isValid()')).toBe(false);
  await agent.call("activate_variant", { ...args, confirm_token });
  expect(await vred.value('node("Ran").isValid()')).toBe(true);
});

test("show_nodes says when a switch still hides the node", async () => {
  const { agent } = await studio();
  expect((await agent.call("show_nodes", { unique_paths: ["RearWing"] })).notes[0]).toContain(
    "still hides RearWing",
  );
});
