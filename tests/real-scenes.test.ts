/** What real scenes hold and a real VRED may do, with every quirk on. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { type Agent, confirmed, runCommand, type Simulator, studio, tempFolder } from "./support/studio.ts";

const box = [100, 100, 100] as const;
const at = (x: number) => ({ box, translation: [x, 0, 0] as const });

const ADD_SHELL = `
from simulator.model import Mesh, new_shell
from simulator.session import session
def add_shell(name, materials, parent, y=0):
    boxes = [Mesh.of_box((10 * n, y, 500, 10 * n + 10, y + 10, 510)) for n in range(len(materials))]
    worn = [vrMaterialService.findMaterial(each)._item for each in materials]
    session.scene.attach(node(parent)._item, new_shell(name, list(zip(boxes, worn))))
add_shell("Fender", ["Paint", "Chrome", "Paint"], "Body")`;

let vred: Simulator;
let agent: Agent;
let folder: string;

beforeAll(async () => {
  folder = tempFolder();
  ({ vred, agent } = await studio({
    quirks: "all",
    env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: folder },
    scene: {
      materials: ["Paint", "Chrome", "Red"].map((name) => ({ name })),
      nodes: [
        { name: "Body", type: "material", children: [{ name: "Roof", box, material: "Paint" }] },
        { name: "Axle", ...at(-1000), children: [{ name: "Hub", ...at(-200) }] },
        { name: "Gear", ...at(1000) },
        { name: "Spare", ...at(3000) },
      ],
      variantSets: [{ name: "Solo", states: [{ target: "Gear", state: "!Isolate" }] }],
    },
  }));
});

const surfaces = () => vred.value("[each.getMaterial().getName() for each in node('Fender').getChildren()]");
const undo = async (reply: any) =>
  expect(await agent.call("undo_change", { change_id: reply.change_id })).toMatchObject({ verified: true });
const worldX = (name: string) => vred.value(`node("${name}").getWorldTransform().data()[12]`);

test("a shell's surfaces keep their materials through undo, replacement and a reloaded checkpoint", async () => {
  await vred.py(ADD_SHELL);
  const mixed = ["Paint", "Chrome", "Paint"];
  const strips = await agent.call("find_nodes", { name: "Surface", match: "exact", material: "Chrome" });
  expect(strips.total).toBe(1);
  await agent.call("create_checkpoint", { name: "mixed" });
  const painted = await agent.call("apply_material_to_nodes", {
    unique_paths: ["Fender"],
    material: "Paint",
  });
  expect(await surfaces()).toEqual(["Paint", "Paint", "Paint"]);
  expect(painted.warnings).toEqual([expect.stringMatching(/Fender that wear Chrome.*where: \{material/)]);
  await undo(painted);
  expect(await surfaces()).toEqual(mixed);

  const listed = [
    await agent.call("get_node_info", { unique_path: "Fender" }),
    (await agent.call("get_scene_tree", { unique_path: "Fender" })).nodes[0],
    (await agent.call("find_nodes", { name: "Fender", material: "Paint" })).nodes[0],
  ];
  for (const node of listed) expect(node).toMatchObject({ material: "Paint", on_some_surfaces: "Chrome" });

  for (const material of ["Paint", "Chrome"]) {
    for (const selection of [
      { where: { material, name: "Fender" } },
      { where: { material, subtree: "Fender" }, recursive: true },
      { where: { material }, unique_paths: ["Fender", "Gear"] },
    ]) {
      const reply = await agent.call("apply_material_to_nodes", { material: "Red", ...selection });
      expect(await surfaces()).toEqual(mixed.map((each) => (each === material ? "Red" : each)));
      expect([reply.changed, reply.warnings]).toEqual([1, undefined]);
      await undo(reply);
    }
  }

  for (const unique_paths of [undefined, ["Body"]]) {
    for (const replace of ["Paint", "Chrome"]) {
      const reply = await agent.call("assign_materials", { replace, material: "Red", unique_paths });
      expect(await surfaces()).toEqual(mixed.map((each) => (each === replace ? "Red" : each)));
      await undo(reply);
      expect(await surfaces()).toEqual(mixed);
    }
  }

  const path = join(folder, "shells.vpb");
  await vred.py(`node("Fender").applyMaterial(vrMaterialService.findMaterial("Red"))`);
  await agent.call("save_scene_as", { path });
  await confirmed(agent, "load_scene", { path });
  expect(await confirmed(agent, "restore_checkpoint", { checkpoint_id: "mixed" })).toMatchObject({
    verified: true,
  });
  expect(await surfaces()).toEqual(mixed);

  await vred.py(`sim.set_quirks("material-stays-on-group", False)`);
  await undo(await agent.call("apply_material_to_nodes", { unique_paths: ["Body"], material: "Red" }));
  expect(await surfaces()).toEqual(mixed);
  expect((await runCommand(["selftest"], { ...vred.env, VRED_ALLOW_MUTATIONS: "false" })).stdout).toMatch(
    /ok +A shell's/,
  );
});

test("a disabled material group is painted through", async () => {
  await vred.py(`node("Body").setEnabled(False)`);
  const reply = await agent.call("apply_material_to_nodes", { unique_paths: ["Body"], material: "Red" });
  expect(await vred.value(`node("Roof").getMaterial().getName()`)).toBe("Red");
  await undo(reply);
});

test("a deleted object counts as gone, although it stays valid", async () => {
  await undo(await agent.call("create_material", { name: "Brief" }));
  const moved = await agent.call("set_node_translation", { unique_path: "Spare", value: [0, 0, 9] });
  await vred.py(`gone = node("Spare"); vrScenegraphService.deleteNodes([gone]); assert gone.isValid()`);
  expect(await agent.fail("undo_change", { change_id: moved.change_id })).toMatchObject({ code: "CONFLICT" });
});

test("a part inside another moves once, and a clip plane's children move by themselves", async () => {
  await vred.py(`
plane = vrScenegraphService.createNode(vrScenegraphTypes.NodeType.ClipPlaneNode, vrNodeService.getRootNode(), "Cut")
plane.children.append(node("Gear"))
plane.setTranslation(QVector3D(77, 0, 0))`);
  const reply = await agent.call("explode_assembly", { unique_paths: ["Axle", "Hub", "Cut"] });
  expect(reply.verified).toBe(true);
  expect((await worldX("Hub")) - (await worldX("Axle"))).toBeCloseTo(-200);
  expect(await worldX("Gear")).toBeGreaterThan(1000);
  await undo(reply);
});

test("a unique path of another format works in a shot list, and as a clue once it has shifted", async () => {
  const path: string = await vred.value(`node("Hub").getUniquePath()`);
  const shots = [{ viewpoint: "front", isolate: [path] }];
  const { images } = await agent.call("stage_variant_review", { shots, width: 64, height: 64 });
  expect(images[0].path).toMatch(/__Hub\.png$/);
  const { details } = await agent.fail("hide_nodes", { unique_paths: [path.replace("[1]", "[7]")] });
  expect(details.near[0]).toBe(path);
});

test("a set's isolation is put back, and one that would replace the artist's is asked about", async () => {
  const isIsolated = () => vred.value("vrScenegraphService.isIsolateViewActive()");
  const reply = await agent.call("activate_variant", { name: "Solo" });
  expect(await isIsolated()).toBe(true);
  await undo(reply);
  await agent.call("render_image", { variant_sets: ["Solo"], width: 64, height: 64 });
  expect(await isIsolated()).toBe(false);
  await vred.py(`vrScenegraphService.setIsolateView([node("Hub")])`);
  expect((await agent.fail("activate_variant", { name: "Solo" })).code).toBe("CONFIRMATION_REQUIRED");
});

test("an incomplete import is not verified, and names what arrived", async () => {
  const path = join(folder, "part.obj");
  writeFileSync(path, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  await vred.py(`sim.end_imports_as("kIncomplete")`);
  const reply = await agent.call("import_files", { paths: [path] });
  expect(reply).toMatchObject({
    verified: false,
    failed: [{ reason: expect.stringContaining("incomplete") }],
  });
  expect(reply.imported).toMatchObject([
    { unique_path: await vred.value(`node("part.obj").getUniquePath()`) },
  ]);
});

test("shells of more than 10,000 surfaces are measured by their meshes, while VRED is minimised", async () => {
  await vred.py(`${ADD_SHELL}\nadd_shell("Sill", ["Paint"] * 10_001, "Root", 40)\nsim.minimise()`);
  const reply = await agent.call("measure_nodes", { unique_paths: ["Sill", "Roof"] });
  expect(reply).toMatchObject({ from: "meshes", gap: 450 });
});
