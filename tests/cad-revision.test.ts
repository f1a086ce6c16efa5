import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dropReply, EVERY_TRY, startProxy } from "./support/proxy.ts";
import { type NodeSpec, type SceneSpec, writeScene } from "./support/scenes.ts";
import { connect, sceneFile, startVred, studio, tempFolder } from "./support/studio.ts";

const part = (name: string, x: number, more: Partial<NodeSpec> = {}): NodeSpec => ({
  name,
  box: [80, 40, 60],
  translation: [x, 0, 0],
  ...more,
});
const bolt = (x: number, more: Partial<NodeSpec> = {}) => part("Bolt", x, { box: [9, 9, 30], ...more });
const handles = (revision: string, choice: number): NodeSpec => ({
  name: "Handle",
  type: "switch",
  choice,
  children: [
    part(`Flush_${revision}`, 900, { box: [90, 9, 20] }),
    part(`Bow_${revision}`, 900, { box: [90, 40, 20] }),
  ],
});

const SCENE: SceneSpec = {
  materials: [{ name: "Paint", color: [0, 0.2, 0.7] }, { name: "Chrome" }],
  nodes: [
    {
      name: "Car",
      rotation: [0, 0, 30],
      children: [
        {
          name: "Door_revA",
          translation: [500, 200, 0],
          rotation: [0, 0, 20],
          rotatePivot: [-100, 0, 0],
          transformVariants: { Open: { translation: [500, 200, 0], rotation: [0, 0, 60] } },
          children: [
            part("Skin_revA", 0, { box: [200, 20, 300], material: "Paint", tags: ["exterior"] }),
            part("Mirror", 200, {
              material: "Chrome",
              metadata: { PartNumber: "857" },
              rotatePivot: [5, 0, 0],
            }),
            part("Foam", 300, { box: [50, 50, 50], hidden: true }),
            part("Clip", 400, { box: [5, 70, 5] }),
            bolt(500, { material: "Chrome" }),
            bolt(600),
            bolt(700, { material: "Paint", tags: ["last"] }),
            handles("revA", 1),
          ],
        },
        part("Roof", -500),
      ],
    },
  ],
  variantSets: [
    { name: "Flush", states: [{ target: "Handle", state: "Flush_revA" }] },
    { name: "Bare", states: [{ target: "Skin_revA", state: "!Disable" }] },
    { name: "Open", states: [{ type: "Transform", target: "Door_revA", state: "Open" }] },
  ],
};
const REVISION: NodeSpec = {
  name: "Door_revB",
  children: [
    handles("revB", 0),
    bolt(600),
    bolt(500),
    bolt(-900),
    part("Sensor", 1200, { box: [30, 30, 3] }),
    part("Insulation", 300, { box: [50, 50, 50] }),
    part("Spiegel", 212, { metadata: { PartNumber: "857" } }),
    part("Skin_revB", 5, { box: [210, 20, 300] }),
  ],
};
const UPDATE = { unique_path: "Door_revA", path: "door.gltf" };
const names = (list: { name: string }[]) => list.map(({ name }) => name);

function inputFolder() {
  const folder = tempFolder();
  writeScene(join(folder, UPDATE.path), { nodes: [REVISION] });
  return folder;
}

test("a revision takes over the artist's work, reports what differs, and is undone in one call", async () => {
  const folder = inputFolder();
  const vred = await startVred({
    scene: sceneFile(SCENE),
    version: "2027.2",
    env: { VRED_ALLOWED_INPUT_DIR: folder },
  });
  const proxy = await startProxy(vred.port);
  const agent = await connect({ env: { ...vred.env, ...proxy.env } });
  await agent.call("add_annotation", { text: "Wavy", unique_path: "Skin_revA" });
  await agent.call("set_node_translation", { unique_path: "Foam", value: [300, 0, 70] });
  const before = await vred.state();
  const world = (name: string) =>
    vred.value(`[round(v, 2) + 0 for v in node("${name}").getWorldTransform().data()]`);
  const placed = await world("Door_revA");

  const preview = await agent.call("update_cad_revision", { ...UPDATE, dry_run: true });
  expect([preview.variant_sets, preview.added]).toEqual([["Flush", "Bare", "Open"], undefined]);
  writeFileSync(join(folder, "broken.gltf"), "{ not a model");
  writeScene(join(folder, "empty.gltf"), { nodes: [{ name: "Door" }] });
  writeScene(join(folder, "other.gltf"), { nodes: [part("Seat", 9000, { box: [500, 500, 900] })] });
  for (const [more, cause] of [
    [{ path: "broken.gltf" }, "imported nothing"],
    [{ path: "empty.gltf" }, "no geometry"],
    [{ path: "other.gltf" }, "No part in the file"],
    [{ pairs: [{ old: "Clip", new: "Sensr" }] }, "taken back"],
  ] as const)
    expect((await agent.fail("update_cad_revision", { ...UPDATE, ...more })).message).toContain(cause);
  expect(await vred.state()).toEqual(before);

  const { data: reply, images } = await agent.raw("update_cad_revision", UPDATE);
  expect(reply).toMatchObject({
    verified: false,
    added: [{ name: "Sensor", material: expect.any(String) }],
    materials_carried_over: expect.stringMatching(/^\d+ parts: /),
    removed: [{ name: "Clip" }],
    moved: [{ name: "Spiegel", was: "Mirror", distance: 12, matched_by: "part number" }],
    reshaped: [{ name: "Skin_revB", distance: 10 }],
    unmatched: [{ name: "Bolt", candidates: [{ name: "Bolt", distance: 1600 }] }],
  });
  expect([images.length, reply.warnings]).toEqual([
    1,
    expect.not.arrayContaining([expect.stringContaining("picture")]),
  ]);
  expect(readFileSync(reply.csv, "utf8")).toContain("moved,Spiegel,Mirror,12,");
  expect([await world("Door_revB"), await world("Insulation")]).toEqual([placed, await world("Foam")]);
  const worn =
    '[[c.getName(), c.getMaterial().getName()] for c in node("Door_revB").getChildren() if c.getMaterial().getName() in ("Paint", "Chrome")]';
  expect(await vred.value(worn)).toEqual([
    ["Bolt", "Chrome"],
    ["Spiegel", "Chrome"],
    ["Skin_revB", "Paint"],
  ]);
  expect(
    await vred.value(`[node("Door_revB").getParent().getName(), node("Door_revB").getRotatePivot().x(),
      node("Spiegel").getRotatePivot().x(), node("Insulation").getVisibilityFlag(), node("Bow_revB").getParent().getChoice(),
      vrMetadataService.getTags([node("Skin_revB")]), vrAnnotationService.getAnnotations()[0].getSceneNode().getName(),
      node("Door_revA").getParent().getVisibilityFlag()]`),
  ).toEqual(["Car", -100, 5, false, 1, ["exterior"], "Skin_revB", false]);

  const [{ unique_path: old, candidates }] = reply.unmatched;
  const paired = await agent.call("update_cad_revision", {
    pairs: [{ old, new: candidates[0].unique_path }],
  });
  expect([paired.verified, await vred.value(worn)]).toEqual([
    true,
    expect.arrayContaining([["Bolt", "Paint"]]),
  ]);
  const later = [paired.change_id];
  for (const name of ["Flush", "Bare", "Open"])
    later.push((await agent.call("activate_variant", { name })).change_id);
  expect(
    await vred.value(
      '[node("Bow_revB").getParent().getChoice(), node("Skin_revB").getVisibilityFlag(), round(node("Door_revB").getRotationAsEuler().z())]',
    ),
  ).toEqual([0, false, 60]);
  await agent.call("undo_change", { change_ids: later });
  expect((await agent.call("undo_change", { change_id: reply.change_id })).verified).toBe(true);
  expect(await vred.state()).toEqual(before);

  for (const operation of [/^import$/, /^apply$/]) {
    proxy.intercept(dropReply, EVERY_TRY, operation);
    const { flow_id } = (await agent.raw("update_cad_revision", UPDATE)).data.guided_flow_state;
    const resumed = await agent.call("update_cad_revision", { ...UPDATE, flow_id });
    expect([names(resumed.added), resumed.not_verified.length]).toEqual([["Sensor"], 1]);
    await agent.call("undo_change", { flow_id });
    expect(await vred.state()).toEqual(before);
  }
});

test("without vrVariantService it says so first, and the sets go on working by name", async () => {
  const env = { VRED_ALLOWED_INPUT_DIR: inputFolder() };
  const { vred, agent } = await studio({ scene: SCENE, version: "2025", env });
  // The revision has adopted this move, so it is not made twice.
  await agent.call("set_node_translation", { unique_path: "Mirror", value: [212, 0, 0] });
  const before = await vred.state();
  expect((await agent.call("update_cad_revision", { ...UPDATE, dry_run: true })).warnings[0]).toContain(
    "no vrVariantService",
  );
  const reply = await agent.call("update_cad_revision", UPDATE);
  expect([reply.moved, await vred.value('node("Spiegel").getTranslation().x()')]).toEqual([[], 212]);
  const shown = [];
  for (const name of ["Flush", "Bare"])
    shown.push((await agent.call("activate_variant", { name })).change_id);
  const door = `node(${JSON.stringify(reply.unique_path)})`;
  expect(
    await vred.value(`[${door}.getChild(0).getChoice(), ${door}.getChild(7).getVisibilityFlag()]`),
  ).toEqual([0, false]);
  await agent.call("undo_change", { change_ids: [reply.change_id, ...shown] });
  expect(await vred.state()).toEqual(before);
});

test("an export of a CAD door gets the materials of single surfaces, and the places that the artist gave it and its parts", async () => {
  const env = { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: tempFolder() };
  const { vred, agent } = await studio({ scene: "studio", version: "2027.2", env });
  await agent.call("export_nodes", { unique_paths: ["DOOR_ASM_FL"], path: "door.glb" });
  await vred.py(`node("K7-831051_DOOR_OTR_FL").getChild(1).applyMaterial(vrMaterialService.findMaterial("Tornadorot"))
node("DOOR_ASM_FL").setTranslation(QVector3D(0, -400, 0))`);
  await agent.call("rotate_nodes", {
    unique_paths: ["K7-831051_DOOR_OTR_FL"],
    point: [0, -900, 0],
    axis: [0, 0, 1],
    degrees: 20,
    keep_pivot: true,
  });
  await vred.py('node("K7-831091_HINGE_FL").setTranslation(QVector3D(0, 0, 12))');
  const looks = (path: string) =>
    vred.value(
      `[[n.getName(), n.getMaterial().getObjectId(), [round(v) for v in n.getWorldTransform().data()]] for n in node(${JSON.stringify(path)}).getChildrenRecursive(True, True)]`,
    );
  const [before, old] = [await vred.state(), await looks("DOOR_ASM_FL")];
  const reply = await agent.call("update_cad_revision", { unique_path: "DOOR_ASM_FL", path: "door.glb" });
  expect(reply).toMatchObject({
    verified: true,
    moves_carried_over: expect.stringMatching(/DOOR_OTR_FL.*HINGE_FL/),
    added: [],
    removed: [],
    moved: [],
    reshaped: [],
    unmatched: [],
  });
  expect(await looks(reply.unique_path)).toEqual(old);
  await agent.call("undo_change", { flow_id: reply.guided_flow_state.flow_id });
  expect(await vred.state()).toEqual(before);

  await agent.call("export_nodes", { unique_paths: ["DOOR_ASM_FR"], path: "right.glb" });
  const opposite = await agent.fail("update_cad_revision", { unique_path: "DOOR_ASM_FL", path: "right.glb" });
  expect(opposite.message).toContain("another assembly");
  expect(await vred.state()).toEqual(before);
});
