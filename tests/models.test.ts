import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { NodeIO } from "@gltf-transform/core";
import sharp from "sharp";
import { Box3, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { beforeAll, expect, test } from "vitest";
import { COMPRESSIONS, writeModel } from "./support/gltf.ts";
import {
  type Agent,
  HAS_VARIANT_SERVICE,
  publicScene,
  ROOT,
  type Simulator,
  studio,
  tempFolder,
} from "./support/studio.ts";

let vred: Simulator;
let agent: Agent;
beforeAll(async () => {
  ({ vred, agent } = await studio({ scene: "studio" }));
});

/** Opens a file as the artist would, and gives what the simulator said about it. */
const open = (file: string) =>
  vred.py(
    `import contextlib, sys\nwith contextlib.redirect_stderr(sys.stdout): sim.open(${JSON.stringify(file)})`,
  );
const measure = (...unique_paths: string[]) => agent.call("measure_nodes", { unique_paths });
const near = (values: number[]) =>
  values.map((value) => expect.toSatisfy((found) => Math.abs(found - value) < 1));

let pictures = 0;
async function picture() {
  const path = join(vred.home, "output", `${pictures++}.png`);
  await agent.call("render_image", { width: 160, height: 90, path });
  return sharp(path).removeAlpha().raw().toBuffer();
}

function shareOf(pixels: Buffer, channel: number) {
  const others = (i: number) => pixels[i]! + pixels[i + 1]! + pixels[i + 2]! - pixels[i + channel]!;
  const starts = Array.from({ length: pixels.length / 3 }, (_, i) => 3 * i);
  return starts.filter((i) => pixels[i + channel]! > others(i) + 20).length / starts.length;
}

/** The size that three.js finds, in VRED's axes and millimetres. It cannot load images here. */
async function sizeInThree(file: string) {
  const { json, resources } = await new NodeIO().readAsJSON(file);
  const bytes = resources[json.buffers![0]!.uri ?? "@glb.bin"];
  const loader = new GLTFLoader().register((parser) => {
    Object.assign(parser, {
      loadBuffer: async () => new Uint8Array(bytes!).buffer,
      assignTexture: async () => null,
    });
    return { name: "from memory" };
  });
  const { scene } = await loader.parseAsync(JSON.stringify(json), "");
  const { x, y, z } = new Box3().setFromObject(scene, true).getSize(new Vector3()).multiplyScalar(1000);
  return [x, z, y];
}

test("the studio scene has shells, pivots at the origin, real seams, namesakes and coded sets", async () => {
  await open("studio");
  expect(
    await vred.value(
      '[node("K7-831051_DOOR_OTR_FL").isShell(), node("DOOR_ASM_FL").getRotatePivot().toTuple()]',
    ),
  ).toEqual([true, [0, 0, 0]]);
  for (const pair of [
    ["K7-831051_DOOR_OTR_FL", "K7-833051_DOOR_OTR_RL"],
    ["K7-823031_HOOD_OTR", "K7-821101_FENDER_LH"],
  ]) {
    const { gap, relation, from } = await measure(...pair);
    expect([relation, from, gap > 2 && gap < 4.1], `${pair}: ${gap}`).toEqual(["apart", "meshes", true]);
  }
  expect((await agent.call("find_nodes", { name: "BOLT_M8x25" })).total).toBe(10);
  expect(shareOf(await picture(), 0)).toBeLessThan(0.01);
  expect(await agent.call("activate_variant", { name: "M_EXT_Paint_03" })).toMatchObject({ verified: true });
  expect(JSON.stringify(await agent.call("get_variant_set_details", { name: "M_EXT_Paint_03" }))).toContain(
    HAS_VARIANT_SERVICE ? "Tornadorot" : "Lack",
  );
  const red = await picture();
  expect(shareOf(red, 0)).toBeGreaterThan(0.05);

  const [saved, state] = [join(tempFolder(), "studio.vpb"), await vred.state()];
  await vred.py(`vrFileIOService.saveFile(${JSON.stringify(saved)})`);
  await open(saved);
  expect(await vred.state()).toEqual(state);
  expect((await picture()).equals(red)).toBe(true);
});

test("the studio scene's twins, included sets and corners take one call each", async () => {
  await open("studio");
  const mirror = (unique_path: string) => agent.call("mirror_pair", { unique_path, dry_run: true });
  expect(JSON.stringify(await mirror("K7-857501_MIRROR_LH"))).toContain("onto K7-857502_MIRROR_RH");
  expect(JSON.stringify(await mirror("K7-601027_RIM_FL"))).toContain("onto K7-601028_RIM_FR");
  await vred.py('node("K7-857502_MIRROR_RH").setName("MIRROR_PASSENGER")');
  expect((await mirror("K7-857501_MIRROR_LH")).handoff.questions).toMatchObject([
    { input: "target", options: [expect.stringContaining("MIRROR_PASSENGER")] },
  ]);

  const { references_switch } = await agent.call("get_variant_set_details", { name: "P_L3" });
  // The older variant API does not tell which sets a set includes.
  if (HAS_VARIANT_SERVICE) expect(references_switch.M_EXT_Paint_03).toContain("Tornadorot");
  else expect(references_switch).toBeUndefined();
  const [{ min, max, size, lowest_z }] = (await measure("K7-857501_MIRROR_LH")).nodes;
  expect([size, lowest_z]).toEqual([
    near(max.map((value: number, axis: number) => value - min[axis])),
    min[2],
  ]);
});

test("a setup replaces one material of a shell, and says nothing of what only a lasting edit would do", async () => {
  await open("studio");
  const render = (args: object) =>
    agent.call("render_image", {
      width: 64,
      height: 36,
      setup: [{ tool: "apply_material_to_nodes", arguments: args }],
    });
  const before = await vred.state();
  const repaint = { material: "Gummi", unique_paths: ["K7-823031_HOOD_OTR"] };
  expect((await agent.call("apply_material_to_nodes", { ...repaint, dry_run: true })).notes[0]).toContain(
    "taken off",
  );
  expect(JSON.stringify(await render(repaint))).not.toContain("taken off");
  const rim = { material: "Gummi", unique_paths: ["K7-601027_RIM_FL"] };
  const rows = [{ pattern: "K7-601027_RIM_FL", material: "Gummi" }];
  expect((await agent.call("assign_materials", { rows, dry_run: true })).warnings[0]).toContain(
    "also covers",
  );
  expect(JSON.stringify(await render(rim))).toContain("also covers");
  expect(JSON.stringify(await render({ ...rim, where: { material: "Alu_anthrazit" } }))).not.toContain(
    "also covers",
  );
  expect(await vred.state()).toEqual(before);
});

test("a model has the size that three.js finds, whether plain, Draco or meshopt", async () => {
  const size = await sizeInThree(await writeModel("plain"));
  for (const compression of COMPRESSIONS) {
    expect(await open(await writeModel(compression)), compression).toBe("");
    expect(await measure("model"), compression).toMatchObject({
      from: "meshes",
      nodes: [{ size: near(size) }],
    });
    expect(await measure("Bolts_0", "Bolts_1")).toMatchObject({ gap: expect.closeTo(800, 0) });
    expect(await vred.value('node("Ball").getPrimitiveCount()')).toBe(16_128);
    expect(shareOf(await picture(), 1)).toBeGreaterThan(0.01);
  }
  expect((await agent.call("get_scene_health_report")).duplicate_materials?.count ?? 0).toBe(0);
});

test.for([
  ["CesiumMilkTruck.glb", "CesiumMilkTruck.glb"],
  ["CesiumMilkTruck-Draco/CesiumMilkTruck.gltf", "CesiumMilkTruck.glb"],
  ["OrientationTest.glb", "OrientationTest.glb"],
  ["SimpleSparseAccessor.gltf", "SimpleSparseAccessor.gltf"],
])("%s has the size that three.js finds for %s", async ([name, plain], { skip }) => {
  const file = publicScene(name!);
  if (!file) return skip();
  await open(file);
  const size = near(await sizeInThree(publicScene(plain!)!));
  expect(await measure(plain!.split(".")[0]!)).toMatchObject({ from: "meshes", nodes: [{ size }] });
});

test("a damaged mesh is named at load and in replies, is drawn as a box, and leaves the others whole", async () => {
  const file = await writeModel("draco", "model.gltf");
  const json = JSON.parse(readFileSync(file, "utf8"));
  json.bufferViews[
    json.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression.bufferView
  ].byteOffset += 3;
  writeFileSync(file, JSON.stringify(json));
  expect(await open(file)).toMatch(
    /^model.gltf: cannot read the mesh of "Ball", because its data is damaged/,
  );
  expect(await measure("Ball", "Tent")).toMatchObject({
    from: "boxes",
    without_mesh: { count: 1, examples: [await vred.value('node("Ball").getUniquePath()')] },
  });
  expect(await measure("Bolts", "Tent")).toMatchObject({ from: "meshes" });
  expect(shareOf(await picture(), 1)).toBe(0);
  const small = { width: 96, height: 64 };
  const named = expect.stringContaining("No mesh could be read for Ball,");
  for (const [tool, args] of [
    ["capture_screenshot", {}],
    ["render_image", small],
    ["render_film", { ...small, frames: 2 }],
    ["stage_variant_review", { ...small, variant_sets: [], viewpoints: ["current"] }],
  ] as const) {
    const { warnings, stamp } = await agent.call(tool, args);
    expect(warnings, tool).toContainEqual(named);
    expect(stamp, tool).toContain("SIMULATED");
  }
  expect((await measure("Tent")).stamp).toBeUndefined();
  expect((await agent.call("render_image", { ...small, isolate: ["Tent"] })).warnings).toBeUndefined();

  json.buffers[0].uri = "gone.bin";
  writeFileSync(file, JSON.stringify(json));
  expect(await open(file)).toContain('"Tent", because gone.bin cannot be opened');
  expect(await agent.call("scene_scope_graph", { unique_paths: ["Tent"] })).toMatchObject({ from: "boxes" });
  writeFileSync(file, "{ not JSON");
  await expect(open(file)).rejects.toThrow("it is not valid glTF");
});

test("a scene that the released simulator saved opens whole, and is drawn", async () => {
  const fixture = (name: string) => gunzipSync(readFileSync(join(ROOT, "tests/fixtures/v1-simulator", name)));
  const file = join(tempFolder(), "car.vpb");
  writeFileSync(file, fixture("car.vpb.gz"));
  await open(file);
  expect(await vred.state()).toMatchObject(JSON.parse(fixture("car.json.gz").toString()));
  expect(await measure("Body")).toMatchObject({
    from: "meshes",
    nodes: [{ size: [4490, 2000, expect.any(Number)] }],
  });
  expect(shareOf(await picture(), 0)).toBeGreaterThan(0.05);
});

const materialOn = (part: string) => vred.value(`node("${part}").getMaterial().getName()`);
const undo = async (...replies: { change_id: string }[]) =>
  agent.call("undo_change", { change_ids: replies.map(({ change_id }) => change_id) });

test("a material is named by a part that wears it, copied, and assigned by part number", async () => {
  await open("studio");
  const before = await vred.state();
  const hood = { unique_paths: ["K7-823031_HOOD_OTR"] };
  const mixed = await agent.fail("apply_material_to_nodes", { material: "of:K7-857501_MIRROR_LH", ...hood });
  expect(mixed.details.candidates).toEqual(expect.arrayContaining(["Lack", "Kunststoff_schwarz"]));
  const namesakes = await agent.call("apply_material_to_nodes", {
    material: "of:BOLT_M8x25",
    ...hood,
    dry_run: true,
  });
  const steel = await agent.call("apply_material_to_nodes", { material: "of:BOLT*", ...hood });
  expect([namesakes.summary, await materialOn("K7-823031_HOOD_OTR")]).toEqual([
    steel.summary,
    "Stahl_verzinkt",
  ]);

  const copy = await agent.call("create_material", {
    name: "Gold",
    like: "of:K7-817111_ROOF_OTR",
    color: "#FFD200",
  });
  expect(copy).toMatchObject({ verified: true, color_srgb: "#FFD200", clearcoat: { roughness: 0.2 } });
  expect(copy.summary).toBe("Create the MetallicCarpaint material Gold as a copy of Atlantikblau");
  expect((await agent.fail("create_material", { name: "Sky", like: "Sunset" })).message).toContain(
    "cannot be copied",
  );
  const rows = [{ name: "Bordeaux", color: "#6B1F2A" }];
  const leather = await agent.call("build_colorways", { switch_material: "Leder", rows });
  expect(await vred.value('vrMaterialService.findMaterial("Bordeaux").getRoughness()')).toBeCloseTo(0.6);

  const labelled = await agent.call("set_node_metadata", {
    unique_paths: ["SPL_01"],
    entries: { "Part No": "X-4711" },
  });
  expect(labelled.now).toMatchObject([{ name: "SPL_01", entries: { "Part No": "X-4711" } }]);
  const table_text = "Part,Material\nK7-857003,Gummi\nx-4711,Gummi\nK7-419091,Gummi\nK7-85700,Gummi";
  const assign = (Part: string[]) => agent.raw("assign_materials", { table_text, except_rows: { Part } });
  expect((await assign(["K7-419091"])).data.error.details.rows).toEqual([5]);
  const { data: assigned } = await assign(["K7-419091", "K7-85700"]);
  expect(assigned.notes[0]).toBe(
    "Found by part number: K7-857003 is K7-857003_IP_CARRIER, x-4711 is SPL_01.",
  );
  expect(await materialOn("K7-857003_IP_CARRIER")).toBe("Gummi");
  expect(await materialOn("K7-419091_STRG_WHEEL")).not.toBe("Gummi");
  await undo(steel, copy, leather, labelled, assigned);
  expect(await vred.state()).toEqual(before);
});

test("parts are found by metadata, spared, measured, levelled and renamed in one call each", async () => {
  await open("studio");
  const seats = ["K7-881105_SEAT_FL", "K7-881106_SEAT_FR"];
  await agent.call("set_node_metadata", { unique_paths: seats, entries: { Source: "Nordsitz" } });
  await agent.call("create_checkpoint", { name: "Lunch" });
  const found = async (metadata: string) => (await agent.call("find_nodes", { metadata })).nodes;
  expect(await found("source = nord*")).toMatchObject(
    seats.map((name) => ({ name, metadata: { Source: "Nordsitz" } })),
  );
  expect([(await found("Nordsitz")).length, await found("Nordsitz=")]).toEqual([2, []]);

  await agent.call("hide_nodes", { where: { subtree: "INTERIOR", except: [seats[0]] } });
  const flags = `[node(name).getVisibilityFlag() for name in ${JSON.stringify(["INTERIOR", ...seats])}]`;
  expect(await vred.value(flags)).toEqual([true, true, false]);
  expect((await agent.fail("hide_nodes", { where: { except: seats } })).code).toBe("INVALID_ARGUMENTS");
  expect((await agent.call("list_changes", { since: "lunch" })).changes).toMatchObject([
    { status: "refused" },
    { tool: "hide_nodes" },
  ]);

  const trims = await agent.call("find_nodes", { material: "Chrom", name: "QTR_GLASS_LH" });
  expect(trims.nodes).toMatchObject([{ name: "Surface", part_of: "K7-845041_QTR_GLASS_LH" }]);
  const chrome = { material: "Chrom", metadata: "PartNumber=K7-84504?", except: ["K7-845042_QTR_GLASS_RH"] };
  expect((await agent.call("find_nodes", chrome)).nodes).toMatchObject(trims.nodes);
  const doors = { name: "DOOR_ASM", except: ["K7-831081_HANDLE_FL"] };
  expect((await agent.fail("hide_nodes", { where: doors })).message).toContain("All of DOOR_ASM_FL");
  expect((await agent.fail("hide_nodes", { where: { metadata: "=" } })).message).toContain("is empty");
  expect((await agent.fail("list_changes", { tool: "hide_node" })).details.near).toContain("hide_nodes");

  const axles = await agent.call("measure_nodes", { where: { subtree: "WHL_19_A", name: "WHEEL_ASM_?L" } });
  expect([axles.center_offset, axles.overall.size]).toEqual([
    [2700, 0, 0],
    [3370, 233, 670],
  ]);
  const pair = ["K7-857501_MIRROR_LH", "K7-817111_ROOF_OTR"] as const;
  const [mirror, roof] = (await measure(...pair)).nodes;
  const { moved } = await agent.call("align_parts", {
    unique_paths: [pair[0]],
    target: pair[1],
    mode: "top",
    gap: 50,
  });
  expect(moved[0].world_offset).toEqual(near([0, 0, roof.max[2] + 50 - mirror.max[2]]));

  expect((await agent.call("rename_nodes", { unique_paths: seats, find: "?" })).changed).toBe(0);
  await agent.call("rename_nodes", { unique_paths: seats, find_pattern: "K7-??????_" });
  expect(await vred.value('node("SEAT_FR").getName()')).toBe("SEAT_FR");
});

test.runIf(HAS_VARIANT_SERVICE)(
  "an included set is replaced in its place, and sets say what they come to",
  async () => {
    await open("studio");
    const details = (name: string) => agent.call("get_variant_set_details", { name });
    const { references } = await details("P_L3");
    const edited = await agent.call("edit_variant_set", {
      name: "P_L3",
      replace: { M_EXT_Paint_03: "M_EXT_Paint_05" },
    });
    expect(edited).toMatchObject({ verified: true, includes: { M_EXT_Paint_05: "Lack: Reflexsilber" } });
    expect((await details("P_L3")).references).toEqual(
      references.map((name: string) => name.replace("Paint_03", "Paint_05")),
    );
    await agent.call("edit_variant_set", { name: "Launch", create: true, include: ["P_L3"] });
    expect((await details("Launch")).references_switch.P_L3).toContain("Lack: Reflexsilber");
  },
);
