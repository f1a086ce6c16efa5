import { expect, test } from "vitest";
import { confirmed, studio } from "./support/studio.ts";

const ARTIST_WORKS = `
node("Hood").setVisibilityFlag(False)
node("Door_L").setRotatePivot(QVector3D(1, 2, 3))
node("Wheels").setChoice(1)
node("Roof").applyMaterial(vrMaterialService.findMaterial("Clay"))
node("KeyLight").setIntensity(0.125)
node("Seat").setScale(QVector3D(2, 2, 2))
vrMaterialService.findMaterial("Paint").setChoice(2)
vrCameraService.getViewpoint("Rear Detail").activate(True)
vrCameraService.getCamera("StudioCamera").activate()`;

test("a checkpoint brings back all that it stores, and restoring it can be undone", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const { restore_call } = await agent.call("create_checkpoint", { name: "start" });
  await vred.py(ARTIST_WORKS);
  const artists = await vred.state();
  const { change_id } = await agent.run(restore_call);
  expect(await vred.state()).toEqual(before);
  await agent.call("undo_change", { change_id });
  expect(await vred.state()).toEqual(artists);
});

test("restoring a checkpoint names the later edits that it does not take back", async () => {
  const { vred, agent } = await studio();
  await agent.call("add_annotation", { unique_path: "Hood", text: "Earlier" });
  const before = await vred.state();
  const { restore_call } = await agent.call("create_checkpoint");
  await agent.call("hide_nodes", { unique_paths: ["Hood"] });
  await agent.call("set_clipping_plane", { normal: [0, 1, 0] });
  await agent.call("create_viewpoint", { name: "Later" });
  const { not_taken_back } = await agent.run(restore_call);
  expect(not_taken_back).toHaveLength(2);
  for (const { change_id } of not_taken_back) await agent.call("undo_change", { change_id });
  expect(await vred.state()).toEqual(before);
  const again = await agent.run(restore_call);
  expect([again.not_taken_back, again.notes]).toEqual([undefined, undefined]);
  await vred.py('node("Hood").setName("Bonnet")');
  const { notes, changed } = await agent.run(restore_call);
  expect([notes, changed]).toEqual([[expect.stringMatching(/restores no names.*Bonnet/)], 0]);
});

test("a subtree's checkpoint leaves the rest alone, and names what is gone", async () => {
  const { vred, agent } = await studio();
  await agent.call("create_checkpoint", { name: "skin", subtree: "Exterior" });
  await vred.py(`${ARTIST_WORKS}\nvrScenegraphService.deleteNodes([node("Body")])`);
  const { notes, verified } = await agent.call("restore_checkpoint", { checkpoint_id: "skin" });
  expect(notes).toContainEqual(expect.stringContaining("Body"));
  expect(verified).toBe(false);
  const facts =
    '[node("Hood").getVisibilityFlag(), node("Roof").getMaterial().getName() == "Clay", node("Wheels").getChoice(), vrCameraService.getActiveCamera().getName()]';
  expect(await vred.value(facts)).toEqual([true, false, 1, "StudioCamera"]);
});

test("a checkpoint asks before it is used on a new load of its file, and refuses another scene", async () => {
  const { vred, agent } = await studio();
  const file = JSON.stringify(`${vred.home}/car.vpb`);
  await vred.py(`vrFileIOService.saveFile(${file})`);
  const before = await vred.state();
  const { checkpoint_id } = await agent.call("create_checkpoint");
  await agent.call("create_checkpoint", { name: "skin", subtree: "Exterior" });
  await vred.py(`sim.open(${file})\n${ARTIST_WORKS}`);
  expect(await confirmed(agent, "restore_checkpoint", { checkpoint_id: "skin" })).toMatchObject({
    verified: true,
  });
  await confirmed(agent, "restore_checkpoint", { checkpoint_id });
  expect(await vred.state()).toEqual(before);
  await vred.py("sim.open()");
  expect((await agent.fail("restore_checkpoint", { checkpoint_id, force: true })).code).toBe("CONFLICT");
});

test("snapshots compare by id, so a shifted path is no difference", async () => {
  const { vred, agent } = await studio();
  const before = (await agent.call("capture_scene_snapshot")).snapshot_id;
  expect((await agent.call("compare_scene_snapshots", { before })).identical).toBe(true);
  await vred.py(`${ARTIST_WORKS}
vrScenegraphService.deleteNodes([node("Body")])
vrScenegraphService.createNode(vrScenegraphTypes.NodeType.TransformNode, node("Car"), "New")
vrScenegraphService.setSelection([node("Roof")])`);
  const after = (await agent.call("capture_scene_snapshot")).snapshot_id;
  const { counts, differences } = await agent.call("compare_scene_snapshots", { before, after });
  expect(counts).toEqual({
    added: 1,
    removed: 1,
    moved: 3,
    visibility: 1,
    switch: 2,
    material: 1,
    light: 1,
    selection: 1,
    camera: 2,
  });
  expect(differences).toContainEqual(expect.objectContaining({ kind: "material", after: "Clay" }));
});
