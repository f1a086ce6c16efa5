import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { SceneSpec } from "./support/scenes.ts";
import { confirmed, connect, sceneFile, studio, tempFolder } from "./support/studio.ts";

const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const bolt = (material: number) => ({ name: "Bolt", box: [1, 1, 4] as const, material });
const SCENE: SceneSpec = {
  materials: [{ name: "Steel" }, { name: "Steel" }],
  nodes: [
    { name: "Bolts", children: [bolt(0), bolt(1), { name: "Layer", children: [{ name: "Nothing" }] }] },
    { name: "Locator", tags: ["keep"] },
    { name: "Wing", type: "switch", children: [{ name: "High", box: [9, 9, 1] }, { name: "Without" }] },
  ],
  variantSets: ["High", "Without"].map((state) => ({
    name: `Wing ${state}`,
    states: [{ type: "Scenegraph", target: "Wing", state }],
  })),
};

async function withSaving(version?: "2025") {
  const folder = tempFolder();
  const env = { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: folder };
  return { folder, ...(await studio({ scene: sceneFile(SCENE), env, version })) };
}

test("an import is undone with its materials, but never with the artist's work in it", async () => {
  const { vred, agent } = await withSaving();
  await agent.call("export_nodes", { unique_paths: ["Bolts"], path: "bolts.osb" });
  const before = await vred.state();
  const first = await agent.call("import_files", { paths: ["bolts.osb"], parent: "Wing" });
  expect([first.verified, first.created]).toEqual([true, undefined]);
  const moved = await agent.call("set_node_translation", { unique_path: "bolts.osb", value: [1, 2, 3] });
  await agent.call("undo_change", { change_ids: [first.change_id, moved.change_id] });
  expect(await vred.state()).toEqual(before);

  const steps = [
    { id: "new", tool: "import_files", arguments: { paths: ["bolts.osb"] } },
    {
      tool: "move_nodes",
      arguments: { unique_paths: ["$steps.new.imported[0].unique_path"], parent: "Wing" },
    },
  ];
  const { flow_id } = (await agent.call("run_plan", { steps })).guided_flow_state;
  await agent.call("undo_change", { flow_id });
  expect(await vred.state()).toEqual(before);

  const { change_id } = await agent.call("import_files", { paths: ["bolts.osb"] });
  const part = 'node("bolts.osb").getChild(0).getChild(0)';
  await vred.py(`vrMetadataService.addTags([${part}], ["mine"])`);
  const artists = await vred.state();
  for (const force of [false, true])
    expect((await agent.fail("undo_change", { change_id, force })).message).toContain(
      "would delete that work",
    );
  expect(await vred.state()).toEqual(artists);

  await vred.py(`vrMetadataService.removeTags([${part}], ["mine"])`);
  const { path } = await agent.call("save_scene_as", { path: "with.vpb" });
  await confirmed(agent, "load_scene", { path });
  // After a reload its two materials cannot be told from their equals, so they stay.
  await confirmed(agent, "undo_change", { change_id, force: true });
  expect(await vred.value('node("bolts.osb").isValid()')).toBe(false);
});

test("an import comes from the input folder, also one that VRED's machine cannot see", async () => {
  const { vred, agent } = await studio({ scene: sceneFile(SCENE) });
  const [near, far] = [join(vred.home, "input"), tempFolder()];
  mkdirSync(near, { recursive: true });
  for (const name of ["near.obj", "project.vpb", "code.py"]) writeFileSync(join(near, name), TRIANGLE);
  const { imported } = await agent.call("import_files", { paths: ["near.obj"] });
  expect(imported[0].file).toBe(join(near, "near.obj"));
  for (const name of ["project.vpb", "code.py"])
    expect((await agent.fail("import_files", { paths: [name] })).code).toBe("PATH_NOT_ALLOWED");

  writeFileSync(join(far, "Tür.obj"), "# padding\n".repeat(30_000) + TRIANGLE);
  const env = { ...vred.env, VRED_ALLOWED_INPUT_DIR: far, VRED_MAX_REQUEST_BYTES: "200000" };
  const remote = await connect({ env });
  await remote.call("import_files", { paths: ["Tür.obj"], dry_run: true });
  expect(readdirSync(vred.home)).not.toContain("uploads");
  expect((await remote.call("import_files", { paths: ["Tür.obj"] })).verified).toBe(true);
  expect(await vred.value('node("Tür").getPrimitiveCount()')).toBe(1);
});

test.each([undefined, "2025"] as const)(
  "optimising asks, keeps a copy and spares what sets need (%s)",
  async (version) => {
    const { vred, agent, folder } = await withSaving(version);
    await vred.py('sim.set_quirks("saving-nodes-renames-scene", False)');
    const [before, file] = [await vred.state(), await vred.value("vrFileIOService.getFileName()")];
    const breaking = await agent.call("discard_nodes", { unique_paths: ["Without"], dry_run: true });
    // Without vrVariantService it is not known which child a set chooses.
    expect(breaking.breaks_variant_sets).toHaveLength(version ? 2 : 1);

    const preview = await agent.call("optimize_scene", { dry_run: true, tessellation: "coarse" });
    expect(preview.summary).toMatch(/2 empty groups.*1 duplicate material.*1 repeated part/);
    expect(preview.not_verified).toEqual([expect.stringContaining("no NURBS")]);
    expect([await vred.state(), readdirSync(folder)]).toEqual([before, []]);

    await vred.py('sim.ignore("saveNodes")');
    const question = (await agent.raw("optimize_scene")).data;
    expect(question.handoff.undo_call).toBeUndefined();
    const { confirm_token } = question.error.details;
    expect((await agent.fail("optimize_scene", { confirm_token })).message).toContain("did not write");
    await vred.py(
      "import shutil; usage = shutil.disk_usage; shutil.disk_usage = lambda path: usage(path)._replace(free=0)",
    );
    await expect(confirmed(agent, "optimize_scene")).rejects.toThrow("The disk is full");
    await vred.py("shutil.disk_usage = usage");
    rmSync(join(folder, readdirSync(folder)[0]!));
    expect(await vred.state()).toEqual(before);

    const done = await confirmed(agent, "optimize_scene");
    const { triangles, nodes, materials } = done.before;
    expect(done).toMatchObject({
      verified: true,
      not_checked: expect.stringContaining("which meshes"),
      after: { triangles, nodes: nodes - 2, materials: materials - 1 },
      variant_sets: { working: 2, broken: [] },
    });
    expect(await vred.value('[node(n).isValid() for n in ("Layer", "Locator", "Without")]')).toEqual([
      false,
      true,
      true,
    ]);
    expect(await vred.value("vrFileIOService.getFileName()")).toBe(file);
    await confirmed(agent, "load_scene", { path: done.safety_copy.path });
    expect(await vred.state()).toEqual(before);

    await vred.py('node("Bolts")._item.props.is_shell = True\nsim.fail("applyTessellation")');
    const coarse = { tessellation: "coarse", remove_empty_groups: false, merge_materials: false };
    const asked = (await agent.fail("optimize_scene", coarse)).details;
    const failed = await agent.fail("optimize_scene", { ...coarse, confirm_token: asked.confirm_token });
    expect(failed.message).toMatch(/applyTessellation.*before-optimizing-1.vpb holds it as it was/);
    await confirmed(agent, "load_scene", { path: done.safety_copy.path });

    await vred.py('sim.set_quirks("saving-nodes-renames-scene")\nsim.ignore("deleteNodes")');
    await vred.py('sim.ignore("mergeDuplicateMaterials")');
    const odd = await confirmed(agent, "optimize_scene");
    expect([odd.verified, odd.warnings.length]).toEqual([false, 3]);
    expect(await vred.value("vrFileIOService.getFileName()")).not.toBe(odd.safety_copy.path);
  },
);
