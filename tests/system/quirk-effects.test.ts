/** The quirks that the main paths do not reach: those that are refused, and those that only real work shows. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { finished, LAUNCHING, SMALL } from "../support/farm.ts";
import { probeQuirks, startWithFiles } from "../support/quirks.ts";
import { confirmed, connect, studio, tempFolder } from "../support/studio.ts";

type Call = [tool: string, args: object];
const turn = (z: number): Call => ["set_node_rotation", { unique_path: "Roof", value: [0, 0, z] }];
const ON_WORKERS = { ...SMALL, variant_sets: ["Lagoon Blue"], viewpoints: ["Hero"], run_on: "workers" };
const hide: Call = ["hide_nodes", { unique_paths: ["Hood"] }];
const move: Call = ["move_nodes", { unique_paths: ["Wheels"], parent: "Door_L" }];
const picture = (...[tool, args]: Call): Call => [
  "render_image",
  { ...SMALL, setup: [{ tool, arguments: args }] },
];
const paint: Call = ["set_material_properties", { material: "Clay", color: "#808080" }];
const focus: Call = ["set_camera", { f_stop: 2 }];
const newSet = (state: object): Call => ["edit_variant_set", { name: "New", create: true, set: [state] }];

/** For each quirk: calls that are refused, and one that still works. */
const REFUSED_AT_ONCE: Record<string, [Call[], Call]> = {
  "unit-is-not-millimetres": [[turn(5), ["measure_nodes", { unique_paths: ["Hood"] }]], hide],
  "move-renews-id": [[move], hide],
  "clipping-normal-includes-flip": [
    [["set_clipping_plane", { flipped: true }]],
    ["set_clipping_plane", { normal: [1, 0, 0] }],
  ],
  "state-values-are-indexes": [
    [newSet({ node: "Trim", choice: "Track" })],
    newSet({ node: "Roof", visible: false }),
  ],
};
const REFUSED_AFTER_SELFTEST: typeof REFUSED_AT_ONCE = {
  "ids-are-reused": [[hide], ["render_image", SMALL]],
  "angles-are-normalised": [[turn(270)], turn(-90)],
  "pivots-compose-otherwise": [[["set_node_rotation", { unique_path: "Door_L", value: [0, 0, 9] }]], turn(9)],
  "set-references-unlisted": [
    [
      ["activate_variant", { name: "Lagoon Blue" }],
      ["render_image", { ...SMALL, variant_sets: ["Lagoon Blue"] }],
    ],
    hide,
  ],
  "colors-are-srgb": [
    [paint, picture(...paint), ["create_material", { name: "New", color: "#808080" }]],
    ["set_material_properties", { material: "Clay", roughness: 0.2 }],
  ],
  "environment-turns-in-radians": [
    [["set_environment", { rotation: 90 }]],
    ["set_environment", { exposure: 2 }],
  ],
  "focus-distance-in-metres": [
    [focus, picture(...focus)],
    ["set_camera", { exposure: 2 }],
  ],
};
const TESTED_APART = ["no-gltf-import", "copy-drops-variant-sets", "minimised-stops-timers"];

test("each quirk that is left out of `all` refuses the work that would go wrong, and no other", async () => {
  const { vred, agent } = await studio({ quirks: "" });
  await vred.py('sim.set_quirks("all")');
  const left = Object.entries(await vred.value("sim.quirks()")).flatMap(([name, isOn]) => (isOn ? [] : name));
  const cases = { ...REFUSED_AT_ONCE, ...REFUSED_AFTER_SELFTEST };
  expect(left.sort()).toEqual([...Object.keys(cases), ...TESTED_APART].sort());
  await vred.py('sim.set_quirks("all", False)');
  for (const [quirk, [refused, allowed]] of Object.entries(cases)) {
    await vred.py(
      `sim.set_quirks("${quirk}"); sim.open(); node("Door_L").setRotatePivot(QVector3D(9, 0, 0))`,
    );
    if (quirk in REFUSED_AFTER_SELFTEST) {
      await probeQuirks(vred);
      // What selftest has found outlasts the bridge.
      await vred.py(`import os; os.environ["VRED_PORT"] = "${vred.port}"; sim.reload_plugins()`);
    }
    const before = await vred.state();
    for (const call of refused) {
      expect(await agent.fail(...call), quirk).toMatchObject({
        code: "UNSUPPORTED_OPERATION",
        message: expect.stringContaining("Nothing was changed"),
        details: { feature: quirk },
      });
      expect(await vred.state(), quirk).toEqual(before);
    }
    expect(await agent.call(...allowed), quirk).toMatchObject({ verified: true });
    await vred.py(`sim.set_quirks("${quirk}", False)`);
  }
});

test("a VRED without an importer for glTF says so", async () => {
  const agent = await connect({ env: (await startWithFiles("no-gltf-import")).env });
  await agent.call("export_nodes", { unique_paths: ["Hood"], path: "hood.glb" });
  expect((await agent.fail("import_files", { paths: ["hood.glb"] })).message).toContain(
    "does not import glTF",
  );
});

test("workers render nothing from a copy that has lost the variant sets", async () => {
  const { agent } = await studio({ quirks: "copy-drops-variant-sets", env: LAUNCHING });
  const { data } = await agent.raw("stage_variant_review", ON_WORKERS);
  expect(data.error.message).toContain("The copy lacks, or has changed, the variant set");
});

test("a call that a minimised VRED does not get to is never started", async () => {
  const { vred, agent } = await studio({
    quirks: "minimised-stops-timers",
    env: { VRED_TIMEOUT_MS: "1000" },
  });
  await vred.py("sim.minimise()");
  expect(await agent.fail(...hide)).toMatchObject({
    message: expect.stringContaining("minimised"),
    details: { outcome: "never_started" },
  });
});

test("a save asks first if it may overwrite the file of an edited reference", async () => {
  const folder = tempFolder();
  const file = join(folder, "seat.vpb");
  const scene = { nodes: [{ name: "Seat", reference: { path: file }, children: [{ name: "Cushion" }] }] };
  const env = { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: folder };
  const { agent } = await studio({ scene, env, quirks: "all" });
  await agent.call("save_scene_as", { path: "a.vpb" });
  await agent.call("hide_nodes", { unique_paths: ["Cushion"] });
  const { confirm_token, summary } = (await agent.fail("save_scene_as", { path: "b.vpb" })).details;
  expect([summary, existsSync(file)]).toEqual([expect.stringContaining(file), false]);
  await agent.call("save_scene_as", { path: "b.vpb", confirm_token });
  expect(existsSync(file)).toBe(true);
});

test.each(["", "all"])("selftest reports what real work has shown, with --quirks '%s'", async (quirks) => {
  const vred = await startWithFiles(quirks, ["--window"]);
  const agent = await connect({
    env: { ...vred.env, ...LAUNCHING, VRED_SIM_QUIRKS: quirks, VRED_CONFIRM_VIA: "token" },
  });
  const saved = await agent.call("save_scene_as", { path: "car.vpb" });
  expect([saved.verified, saved.note]).toEqual([
    true,
    quirks
      ? "VRED wrote a copy. The open scene still belongs to no file."
      : "This is now the open scene's file, so save_scene writes to it.",
  ]);
  await confirmed(agent, "load_scene", { path: "car.vpb" });
  await confirmed(agent, "render_film", { ...SMALL, clip: "Open Doors", fps: 2, viewpoint: "Hero" });
  await vred.py('from simulator.window import window; window.main.setWindowTitle("car.vpb *")');
  expect((await finished(agent, await agent.call("stage_variant_review", ON_WORKERS))).verified).toBe(true);

  const { found, truth, notProbed } = await probeQuirks(vred);
  expect(truth).toMatchObject(found);
  for (const reason of Object.values(notProbed)) expect(reason).not.toContain("for an answer");
});

test("a dialog that is cancelled, or left open, never passes for work that was done", async () => {
  const vred = await startWithFiles("all");
  const agent = await connect({ env: vred.env });
  await agent.call("save_scene_as", { path: "car.vpb" });
  const before = await vred.state();
  await vred.py("sim.answer_dialogs(False)");
  for (const [tool, args] of [["new_scene"], ["load_scene", { path: "car.vpb" }]] as const)
    await expect(confirmed(agent, tool, args)).rejects.toThrow(/cancel/i);
  expect((await agent.fail("save_scene_as", { path: "other.vpb" })).message).toContain("did not write");
  expect((await agent.fail("render_image", { ...SMALL, quality: "preview" })).message).toContain("cancelled");

  const impatient = await connect({ env: { ...vred.env, VRED_TIMEOUT_MS: "1000" } });
  await vred.py(
    "from PySide6 import QtWidgets; box = QtWidgets.QMessageBox(None); box.setModal(True); box.show()",
  );
  expect(await impatient.fail(...hide)).toMatchObject({
    message: expect.stringContaining("shows a dialog"),
    details: { outcome: "never_started" },
  });
  expect(await vred.state()).toEqual(before);
  await vred.py("box.hide()");
  expect((await agent.call(...hide)).verified).toBe(true);
});

test("a load that stops all threads for longer than a call may take is settled afterwards", async () => {
  const vred = await startWithFiles("all");
  const agent = await connect({ env: { ...vred.env, VRED_TIMEOUT_MS: "2000" } });
  await agent.call("save_scene_as", { path: "car.vpb" });
  await vred.py("sim.load_seconds = 5");
  await expect(confirmed(agent, "load_scene", { path: "car.vpb" })).rejects.toThrow(/silent.*unknown/);
  await vred.py("pass");
  await expect
    .poll(async () => (await agent.call("list_changes")).changes[0])
    .toMatchObject({ tool: "load_scene", status: "applied" });
});

test.each([false, true])(
  "a picture is judged by the side that the plane keeps (other side: %s)",
  async (other) => {
    const { vred, agent } = await studio({ quirks: other ? "all,clipping-normal-includes-flip" : "" });
    const cut = (y: number, flipped: boolean) =>
      vred.py(
        `setClippingPlane(Pnt3f(0, -5000, 0), Vec3f(0, ${y}, 0), ${+flipped}); enableClippingPlane(True)`,
      );
    await cut(1, false);
    expect(await agent.call("capture_screenshot", { path: "unsure.png" })).toMatchObject({
      verified: false,
      warnings: [expect.stringContaining("one side of the clipping plane")],
    });
    for (const y of [1, -1]) {
      for (const flipped of [false, true]) {
        await cut(y, flipped);
        const before = await vred.state();
        const { verified } = await agent.call("render_image", { ...SMALL, viewpoint: "Hero" });
        expect([verified, await vred.state()]).toEqual([(y < 0 !== flipped) !== other, before]);
      }
    }
  },
);
