import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { confirmed, studio, tempFolder } from "./support/studio.ts";

async function withSaving() {
  const folder = tempFolder();
  return { folder, ...(await studio({ env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: folder } })) };
}

test("file operations are off by default", async () => {
  const { agent } = await studio();
  const calls = {
    save_scene: {},
    save_scene_as: { path: "a.vpb" },
    load_scene: { path: "a.vpb" },
    new_scene: {},
    import_files: { paths: ["a.obj"] },
    export_nodes: { path: "a.obj", unique_paths: ["Hood"] },
  };
  for (const [tool, args] of Object.entries(calls))
    expect((await agent.fail(tool, args)).code, tool).toBe("SAVE_DISABLED");
});

test("saving to a new file needs no confirmation; overwriting, a new scene and loading do", async () => {
  const { vred, agent, folder } = await withSaving();
  // Otherwise the scene would still have no file of its own to overwrite, which the reply says.
  await vred.py('sim.set_quirks("save-keeps-file-name", False)');
  const before = await vred.state();
  expect((await agent.fail("save_scene")).message).toContain("save_scene_as");
  await agent.call("save_scene_as", { path: "v1/車.vpb", dry_run: true });
  expect(existsSync(join(folder, "v1"))).toBe(false);
  const saved = await agent.call("save_scene_as", { path: "v1/車.vpb" });
  expect(saved.bytes).toBe(readFileSync(join(folder, "v1/車.vpb")).length);
  expect([saved.note, saved.changed]).toEqual([
    expect.stringContaining("now the open scene's file"),
    undefined,
  ]);
  expect((await agent.fail("undo_change", { change_id: saved.change_id })).code).toBe(
    "UNSUPPORTED_OPERATION",
  );
  await confirmed(agent, "save_scene");

  await confirmed(agent, "new_scene");
  expect(await vred.value('node("Car").isValid()')).toBe(false);
  await confirmed(agent, "load_scene", { path: saved.path });
  expect(await vred.state()).toEqual(before);
  expect((await agent.call("get_current_scene_name")).name).toBe("車.vpb");
});

test("a save that VRED does not carry out is an error", async () => {
  const { vred, agent } = await withSaving();
  await vred.py('sim.ignore("saveFile")');
  expect((await agent.fail("save_scene_as", { path: "a.vpb" })).code).toBe("VRED_ERROR");
});

test("an import reports each file's real outcome, and an export its file", async () => {
  const { vred, agent, folder } = await withSaving();
  writeFileSync(join(folder, "good.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  writeFileSync(join(folder, "bad.jt"), "not a model");
  writeFileSync(join(folder, "code.py"), "print('ran')");

  const { imported, failed, verified } = await agent.call("import_files", {
    paths: ["good.obj", "bad.jt"],
    parent: "Car",
  });
  expect([imported.length, failed.length, verified]).toEqual([1, 1, false]);
  expect(await vred.value(`node(${JSON.stringify(imported[0].unique_path)}).getParent().getName()`)).toBe(
    "Car",
  );
  expect((await agent.fail("import_files", { paths: ["bad.jt"] })).code).toBe("VRED_ERROR");
  expect((await agent.fail("import_files", { paths: ["absent.obj"] })).code).toBe("NOT_FOUND");
  for (const path of ["code.py", "*.obj", "../good.obj"]) {
    expect((await agent.fail("import_files", { paths: [path] })).code, path).toBe("PATH_NOT_ALLOWED");
  }

  const args = { unique_paths: ["Hood"], path: "hood.obj" };
  const { bytes, exported } = await agent.call("export_nodes", args);
  expect([bytes, exported]).toEqual([readFileSync(join(folder, "hood.obj")).length, "Hood"]);
  const trim = await agent.call("export_nodes", { unique_paths: ["Trim"], path: "trim.obj", dry_run: true });
  expect(trim.hidden_parts).toContain("with the rest: Track.");
  expect((await agent.fail("export_nodes", args)).code).toBe("CONFIRMATION_REQUIRED");
});

test("pictures are saved in the size and format asked for, and shown within a client's limits", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const args = {
    viewpoint: "three_quarter",
    variant_sets: ["Lagoon Blue"],
    isolate: ["Door_L"],
    width: 2000,
    height: 1000,
    path: "door.jpg",
  };
  const { data, images } = await agent.raw("render_image", args);
  expect(await sharp(data.path).metadata()).toMatchObject({ format: "jpeg", width: 2000, height: 1000 });
  expect((await sharp(images[0]).metadata()).width).toBe(1500);
  expect(await vred.state()).toEqual(before);
  expect((await agent.call("capture_screenshot", { path: "door.jpg" })).path).toMatch(/door-2\.jpg$/);
});
