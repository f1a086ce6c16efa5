import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type SceneSpec, writeLargeScene } from "./support/scenes.ts";
import { publicScene, studio, tempFolder, VERSIONS } from "./support/studio.ts";

const has = (items: unknown[]) => expect.arrayContaining(items);
const like = (fields: object) => expect.objectContaining(fields);

const READS: [string, object, object][] = [
  ["vred_ping", {}, { ok: true }],
  ["get_vred_version", {}, { year: expect.stringContaining("2027") }],
  [
    "vred_diagnose",
    {},
    { connection: { state: "connected" }, permissions: { mutations: false, save: false } },
  ],
  [
    "get_scene_summary",
    {},
    {
      variant_sets: 8,
      viewpoints: 3,
      lights: 3,
      selected: 1,
      size: [expect.closeTo(4500, -3), expect.any(Number), expect.any(Number)],
    },
  ],
  ["get_current_scene_path", {}, { path: null }],
  ["get_current_scene_name", {}, { name: "Untitled" }],
  [
    "get_scene_tree",
    { unique_path: "Car", depth: 1 },
    {
      total: 10,
      nodes: has([like({ name: "Wheels", choice: "Sport" }), like({ name: "LicensePlate", hidden: true })]),
    },
  ],
  ["get_references", {}, { total: 0 }],
  ["find_nodes", { name: "wheel_f?", subtree: "Aero" }, { total: 2 }],
  ["find_nodes", { type: "light" }, { total: 3 }],
  ["get_node_info", { unique_path: "RearWing" }, { visible: true, shown: false }],
  ["get_node_metadata", { unique_path: "Roof" }, { total: 0 }],
  ["get_selected_nodes", {}, { nodes: [like({ name: "Roof" })] }],
  [
    "get_variant_sets",
    { group: "wheels" },
    {
      variant_sets: [
        { name: "Sport Wheels", group: "Wheels" },
        { name: "Aero Wheels", group: "Wheels" },
      ],
    },
  ],
  ["get_variant_set_details", { name: "Aero Wheels" }, { states: [like({ target: "Wheels" })] }],
  [
    "get_materials",
    { name: "black plastic" },
    { materials: [like({ name: expect.stringMatching(/#\d+$/) }), like({ type: "Plastic" })] },
  ],
  ["get_selected_materials", {}, { materials: [like({ name: "Clay" })] }],
  [
    "get_used_materials",
    { unique_paths: ["Hood"] },
    { materials: has([like({ name: "Paint", choice: "Carmine Candy" })]) },
  ],
  ["get_cameras", {}, { cameras: [like({ name: "Perspective", active: true }), like({ active: false })] }],
  ["get_active_camera", {}, { name: "Perspective", projection: "perspective" }],
  ["get_viewpoints", {}, { total: 3 }],
  ["get_lights", {}, { total: 3, environment: "Studio" }],
  ["get_lights", {}, { lights: ["directional", "point", "spot"].map((light_kind) => ({ light_kind })) }],
  ["get_node_info", { unique_path: "RimLight" }, { light_kind: "spot" }],
  ["get_annotations", {}, { total: 0 }],
  ["capture_screenshot", {}, { width: 1280, height: 720 }],
  ["capture_scene_snapshot", {}, { snapshot_id: expect.any(String) }],
  ["get_scene_health_report", {}, { uncovered_switches: { total: 1 } }],
  ["list_changes", {}, { total: 0 }],
];

test.each(VERSIONS)("every read is right, needs no permission and changes nothing (%s)", async (version) => {
  const { vred, agent } = await studio({ version, env: { VRED_ALLOW_MUTATIONS: "false" } });
  await vred.py(
    'vrScenegraphService.setSelection([node("Roof")])\nvrMaterialService.setMaterialSelection([vrMaterialService.findMaterial("Clay")])',
  );
  const before = await vred.state();
  for (const [tool, args, expected] of READS)
    expect(await agent.call(tool, args), tool).toMatchObject(expected);
  expect([await vred.state(), await vred.value("sim.undo_steps()")]).toEqual([before, []]);
});

const UNTIDY: SceneSpec = {
  materials: [
    { name: "Used", color: [1, 0, 0], textures: ["/nowhere/grain.png"] },
    { name: "Spare", color: [0, 1, 0] },
    { name: "Spare copy", color: [0, 1, 0] },
  ],
  nodes: [
    {
      name: "Hidden",
      box: [1, 1, 1],
      material: "Used",
      hidden: true,
      tags: ["old"],
      metadata: { PartNumber: "5G0-807", Mass: 2.5 },
    },
    { name: "Bare", box: [1, 1, 1] },
    { name: "Group", type: "material", material: "Used", children: [{ name: "Covered", box: [1, 1, 1] }] },
    { name: "Flipped", box: [1, 1, 1], material: "Used", scale: [1, -1, 1] },
    { name: "Linked", reference: { path: "/nowhere/door.jt" } },
    { name: "Loose", type: "switch", children: [{ name: "A" }, { name: "B", hidden: true }] },
    { name: "Wired", type: "switch", children: [{ name: "C" }, { name: "D" }] },
  ],
  variantSets: [
    { name: "Good", states: [{ target: "Wired", state: "D" }] },
    { name: "Broken", states: [{ target: "Gone", state: "!Enable" }] },
    { name: "Empty" },
  ],
};

test.each(VERSIONS)("the health report finds each planted fault, and nothing else (%s)", async (version) => {
  const { agent } = await studio({ scene: UNTIDY, version });
  const { heaviest_parts, ...report } = await agent.call("get_scene_health_report");
  const examples = Object.fromEntries(
    Object.entries<any>(report).map(([kind, finding]) => [kind, finding.examples]),
  );
  expect(examples).toEqual({
    hidden_nodes: [{ unique_path: "2:Hidden" }],
    geometry_without_material: [{ unique_path: "3:Bare" }],
    unused_materials: [{ material: "Spare" }, { material: "Spare copy" }],
    duplicate_materials: [like({ materials: ["Spare", "Spare copy"] })],
    missing_textures: [{ material: "Used", file: expect.stringContaining("grain.png") }],
    missing_references: [like({ unique_path: "6:Linked" })],
    broken_variant_sets: [{ variant_set: "Broken", targets: ["Gone"] }],
    empty_variant_sets: [{ variant_set: "Empty" }],
    ineffective_variant_sets: [{ variant_set: "Good", targets: ["Wired"] }],
    active_clipping_plane: [],
    discarded_nodes: [],
    uncovered_switches: [{ unique_path: "7:Loose" }],
    mirrored_transforms: [{ unique_path: "5:Flipped" }],
  });
  expect(heaviest_parts.examples[0].triangles).toBe(12);
  expect(await agent.call("get_node_metadata", { unique_path: "Hidden" })).toMatchObject({
    tags: ["old"],
    entries: [like({ key: "PartNumber", value: "5G0-807" }), like({ key: "Mass", value: 2.5 })],
  });
  expect((await agent.call("find_nodes", { tag: "old", material: "used" })).total).toBe(1);
  expect((await agent.call("get_references")).references).toEqual([like({ state: "Missing" })]);
});

test("any name works as a name, in a path and in a search", async () => {
  const odd = fc.string({ unit: fc.constantFrom(..."aü ド/:*?[]\\.'\"#$(+^0"), minLength: 1, maxLength: 6 });
  const names = [
    ...new Set([
      "Tür_außen",
      "ドア左",
      "",
      "a/b",
      "1:x",
      "*",
      "Rim [v2]",
      ...fc.sample(odd, { seed: 3, numRuns: 25 }),
    ]),
  ];
  const { vred, agent } = await studio({
    scene: { nodes: [{ name: "Top", children: names.map((name) => ({ name, box: [1, 1, 1] as const })) }] },
  });
  const before = await vred.state();
  for (const [index, name] of names.entries()) {
    const label = JSON.stringify(name);
    const { nodes } = await agent.call("find_nodes", { name, match: "exact", subtree: "Top" });
    expect(nodes, label).toEqual([like({ name })]);
    if (name !== "") {
      const containing = await agent.call("find_nodes", {
        name,
        match: "contains",
        subtree: "Top",
        type: "Geometry",
      });
      expect(containing.total, label).toBe(names.filter((other) => other.includes(name)).length);
      expect((await agent.call("get_node_info", { unique_path: name })).unique_path, label).toBe(
        nodes[0].unique_path,
      );
    }

    const { change_id } = await agent.call("hide_nodes", { unique_paths: [nodes[0].unique_path] });
    expect(await vred.value(`node("Top").getChild(${index}).getVisibilityFlag()`), label).toBe(false);
    await agent.call("undo_change", { change_id });
  }
  expect(await vred.state()).toEqual(before);
});

test.for(["CarConcept.structure.gltf", "CesiumMilkTruck.gltf", "OrientationTest.glb"])(
  "%s loads, in millimetres",
  async (name, { skip }) => {
    const scene = publicScene(name);
    if (!scene) return skip();
    const { agent } = await studio({ scene });
    const { size, name: opened } = await agent.call("get_scene_summary");
    expect(opened).toBe(name);
    expect(Math.max(...size)).toBeGreaterThan(4000);
    expect(Math.max(...size)).toBeLessThan(12_000);
  },
);

test("on 100,000 nodes no default reply passes 8 kB, pages leave no gaps, and frames go on", async () => {
  const scene = writeLargeScene(join(tempFolder(), "large.gltf"), {
    nodes: 100_000,
    materials: 300,
    variantSets: 200,
  });
  const { vred, agent } = await studio({ scene, env: { VRED_TIMEOUT_MS: "110000" } });
  await vred.py(
    'vrScenegraphService.setSelection([n for n in vrScenegraphService.getAllNodes() if n.getName().startswith("Part_1")])',
  );
  const calls: [string, object][] = [
    ...[
      "get_scene_summary",
      "get_selected_nodes",
      "get_variant_sets",
      "get_materials",
      "get_used_materials",
    ].map((tool): [string, object] => [tool, {}]),
    ["get_scene_tree", { depth: 50 }],
    ["find_nodes", { name: "Part" }],
    ["get_variant_set_details", { name: "Variant_199" }],
    ["get_node_info", { unique_path: "Model" }],
    ["get_node_info", { unique_path: "Prat_5" }],
    ["clear_selection", {}],
    ["hide_nodes", { where: { name: "Part_2" } }],
    ["list_changes", {}],
    ["stage_variant_review", {}],
  ];
  for (const [tool, args] of calls) {
    expect(Buffer.byteLength((await agent.raw(tool, args)).content[0].text), tool).toBeLessThanOrEqual(8000);
  }

  const paths = new Set<string>();
  let page: any = {};
  do {
    page = await agent.call("find_nodes", { name: "Part_777", cursor: page.next_cursor });
    for (const node of page.nodes) paths.add(node.unique_path);
  } while (page.next_cursor);
  expect([paths.size, page.total]).toEqual([111, 111]);

  await vred.py("sim.frame_times()");
  const report = await agent.raw("get_scene_health_report");
  expect([report.data.hidden_nodes.total, report.content[0].text.length < 8000]).toEqual([11_111, true]);
  expect(await vred.value("len(sim.frame_times())")).toBeGreaterThan(20);
});

test("the size of a turned part is its true size, or is marked as an estimate", async () => {
  const { vred, agent } = await studio();
  const sizes = async () => {
    const replies = [
      await agent.call("get_node_info", { unique_path: "Car" }),
      await agent.call("get_scene_summary"),
      await agent.call("scene_scope_graph"),
    ];
    return replies.map(({ size, estimated }) => ({ size, estimated }));
  };
  await vred.py('node("Car").setRotationAsEuler(QVector3D(20, 30, 40))');
  const { size } = (await agent.call("measure_nodes", { unique_paths: ["Car"] })).nodes[0];
  const near = size.map((length: number) => expect.closeTo(length, 1));
  expect(await sizes()).toEqual(Array(3).fill({ size: near }));

  await vred.py("import vred_mcp_bridge.extents as extents; extents.MAX_TRIANGLES = 0");
  for (const each of await sizes()) expect([each.estimated, each.size[2] > size[2]]).toEqual([true, true]);
});
