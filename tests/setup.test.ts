import { copyFileSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import sharp from "sharp";
import { beforeAll, expect, test } from "vitest";
import { digest } from "../src/changes/tokens.ts";
import { confirmed, connect, studio, tempFolder } from "./support/studio.ts";

const SMALL = { width: 96, height: 54 };
const step = (tool: string, args: object) => ({ tool, arguments: args });
const pixels = async (path: string) => digest((await sharp(path).raw().toBuffer()).toString("base64"));
const NIGHT = step("set_environment", { name: "Night", rotation: 70 });
const LIFT = step("set_node_translation", { unique_path: "Hood", value: [0, 0, 300], relative: true });
const OPEN = step("rotate_nodes", {
  unique_paths: ["Door_L"],
  point: [-700, -900, 0],
  axis: [0, 0, 1],
  degrees: -30,
});

let vred: Awaited<ReturnType<typeof studio>>["vred"];
let agent: Awaited<ReturnType<typeof studio>>["agent"];
let start: unknown;

let folder: string;

beforeAll(async () => {
  folder = tempFolder();
  ({ vred, agent } = await studio({ env: { VRED_ALLOWED_INPUT_DIR: folder } }));
  const background = { r: 0, g: 200, b: 0 };
  await sharp({ create: { ...SMALL, channels: 3, background } }).toFile(join(folder, "lawn.png"));
  start = await vred.state();
});

test.each([
  ["steps on one target", "three_quarter", [LIFT, LIFT, OPEN, OPEN, NIGHT]],
  [
    "new things that later steps use",
    "left",
    [
      step("create_material", { name: "Gold", type: "Plastic", color: [1, 0.7, 0] }),
      step("duplicate_nodes", { unique_paths: ["Door_L"], name: "Spare" }),
      step("set_node_translation", { unique_path: "Spare", value: [0, 0, 1500], relative: true }),
      step("apply_material_to_nodes", { material: "Gold", unique_paths: ["Spare"] }),
      step("create_node", { type: "group", name: "Top", parent: "Car", children: ["Roof", "Hood"] }),
      step("hide_nodes", { unique_paths: ["Top"] }),
    ],
  ],
  [
    "macros, a section and a backplate",
    "rear_three_quarter",
    [
      step("activate_variant", { name: "Track Trim" }),
      step("explode_assembly", { unique_paths: ["Exterior"], distance: 600 }),
      step("isolate_parts", { unique_paths: ["Exterior", "Trim"] }),
      step("set_clipping_plane", { position: [0, 0, 0], normal: [0, 1, 0] }),
      step("set_backplate", { path: "lawn.png" }),
    ],
  ],
  [
    "a lens",
    "current",
    [
      step("activate_viewpoint", { name: "Hero" }),
      step("set_camera", { focal_length: 85, exposure: 2, f_stop: 1.4 }),
    ],
  ],
])(
  "a setup of %s gives the picture that the edits themselves give, and leaves nothing",
  async (_, viewpoint, setup) => {
    const shot = { ...SMALL, viewpoint, variant_sets: ["Lagoon Blue"] };
    const undoSteps = await vred.value("len(sim.undo_steps())");
    const staged = await agent.call("render_image", { ...shot, setup });
    expect([staged.verified, await vred.state(), await vred.value("len(sim.undo_steps())")]).toEqual([
      true,
      start,
      undoSteps,
    ]);
    expect(await pixels(staged.path)).not.toBe(await pixels((await agent.call("render_image", shot)).path));

    const plan = await agent.call("run_plan", { steps: setup });
    expect(await pixels((await agent.call("render_image", shot)).path)).toBe(await pixels(staged.path));
    await agent.call("undo_change", { flow_id: plan.guided_flow_state.flow_id });
    expect(await vred.state()).toEqual(start);
  },
);

test("a reply tells what the setup did, and a retake replaces only the flow's own, unchanged file", async () => {
  const cut = (cut_away: string, more: object = {}) => {
    const setup = [step("set_clipping_plane", { position: [0, 0, 0], cut_away })];
    return agent.call("render_image", { ...SMALL, viewpoint: "Hero", path: "cut.png", setup, ...more });
  };
  const wrong = await cut("+y");
  expect(wrong.setup_did).toBe("Turn the clipping plane on, cutting away y > 0");
  const { flow_id } = wrong.guided_flow_state;
  const second = await cut("-y", { flow_id });
  expect([basename(second.path), second.warnings.join()]).toEqual([
    "cut-2.png",
    expect.stringContaining("retake: true"),
  ]);
  expect(await pixels(wrong.path)).not.toBe(await pixels(second.path));
  const retaken = await cut("-y", { flow_id, retake: true });
  expect([retaken.path, await pixels(wrong.path)]).toEqual([wrong.path, await pixels(second.path)]);

  expect(basename((await cut("+y", { flow_id })).path)).toBe("cut-3.png");

  copyFileSync(join(folder, "lawn.png"), wrong.path);
  expect(basename((await cut("-y", { flow_id, retake: true })).path)).toBe("cut-4.png");
  expect(await pixels(wrong.path)).toBe(await pixels(join(folder, "lawn.png")));

  const view = { name: "Level", from: [3000, 2000, 1500], at: [0, 0, 0], dry_run: true };
  expect(await agent.call("create_viewpoint", view)).not.toHaveProperty("up");
  expect(await agent.call("create_viewpoint", { ...view, up: [1, 0, 1] })).toHaveProperty("up");
});

test("a backplate is seen, can be cleared, and is undone", async () => {
  const corner = async () => {
    const { path } = await agent.call("render_image", { ...SMALL, viewpoint: "Hero" });
    return [...(await sharp(path).raw().toBuffer()).subarray(0, 3)];
  };
  const before = await corner();
  const shown = await agent.call("set_backplate", { path: "lawn.png" });
  expect(await corner()).toEqual([0, expect.closeTo(200, -1), 0]);
  const cleared = await agent.call("set_backplate", { clear: true });
  expect(await corner()).toEqual(before);
  await agent.call("undo_change", { change_ids: [shown.change_id, cleared.change_id] });
  expect(await vred.state()).toEqual(start);
});

test("a backplate that VRED cannot see is sent to it for a setup", async () => {
  const elsewhere = tempFolder();
  copyFileSync(join(folder, "lawn.png"), join(elsewhere, "far.png"));
  const remote = await connect({ env: { ...vred.env, VRED_ALLOWED_INPUT_DIR: elsewhere } });
  const { path } = await remote.call("render_image", {
    ...SMALL,
    setup: [step("set_backplate", { path: "far.png" })],
  });
  expect([(await sharp(path).raw().toBuffer())[0], await vred.state()]).toEqual([0, start]);
});

test("a step builds on the shot's sets, and a lens on its viewpoint", async () => {
  await vred.py(`vrCameraService.getViewpoint("Hero").getTonemapper().setExposure(0.5)`);
  const lens = step("set_camera", { focal_length: 120 });
  const shot = { ...SMALL, viewpoint: "Hero", variant_sets: ["Aero Wheels"] };
  const staged = await agent.call("render_image", { ...shot, setup: [lens] });
  await vred.py(`hero = vrCameraService.getViewpoint("Hero"); fov = hero.getFov(); hero.setFocalLength(120)`);
  expect(await pixels((await agent.call("render_image", shot)).path)).toBe(await pixels(staged.path));
  await vred.py("hero.setFov(fov); hero.getTonemapper().setExposure(1)");

  // The aero wheels are hidden until the set shows them.
  const closeUp = { ...SMALL, viewpoint: "left", frame: ["Aero"] };
  expect((await agent.call("render_image", { ...closeUp, variant_sets: ["Aero Wheels"] })).verified).toBe(
    true,
  );
  expect(await agent.call("render_image", closeUp)).toMatchObject({
    verified: false,
    warnings: [expect.stringContaining("hidden")],
  });
});

test("a review is named by its template, and its list replays to the same pictures", async () => {
  const review = await agent.call("stage_variant_review", {
    ...SMALL,
    base_sets: ["Lagoon Blue"],
    shots: [
      { viewpoint: "front", environment: "Sunset", frame: ["Headlamp_L"] },
      { viewpoint: "bottom", setup: [LIFT] },
      { viewpoint: "Hero", file: "../../out/side" },
    ],
    setup: [NIGHT, step("set_camera", { focal_length: 85 })],
    file_name: "{paint}/{index} {view}",
  });
  const paths = (reply: any): string[] => reply.images.map(({ path }: any) => path);
  const names = (reply: any) =>
    paths(reply).map((path) => relative(dirname(reply.csv), path).replaceAll("\\", "/"));
  expect(names(review)).toEqual([
    "Lagoon Blue/01 front.png",
    "Lagoon Blue/02 bottom.png",
    "__/__/out/side.png",
  ]);
  const replay = await agent.call("stage_variant_review", { ...SMALL, table_path: review.csv });
  expect([review.verified, replay.verified, names(replay)]).toEqual([true, true, names(review)]);
  expect(await Promise.all(paths(replay).map(pixels))).toEqual(await Promise.all(paths(review).map(pixels)));
  expect(readFileSync(review.csv, "utf8")).toContain('"Sunset"');
});

test("what cannot be done is refused by name, and a preview touches nothing", async () => {
  const review = { ...SMALL, variant_groups: ["Paint"], viewpoints: ["front", "rear"] };
  const refusals: [object, string][] = [
    [{ setup: [LIFT, step("save_scene", {})] }, "Setup step 2 (save_scene): save_scene cannot be part"],
    [{ setup: [step("run_plan", { steps: [LIFT] })] }, "run_plan cannot be part"],
    [{ setup: [step("get_lights", {})] }, "get_lights cannot be part"],
    [{ setup: [step("set_camera", { focal: 85 })] }, "Setup step 1 (set_camera)"],
    [{ setup: [LIFT, step("hide_nodes", { unique_paths: ["Hod"] })] }, "Setup step 2 (hide_nodes)"],
    [{ setup: [step("set_backplate", { path: "../lawn.png" })] }, "a file in the input folder"],
    [{ frame: ["Headlamp"] }, "Headlamp"],
    [{ file_name: "{Paint}" }, "is taken by image 1"],
    [{ file_name: "{Colour}_{view}" }, "{Colour}"],
    [{ file_name: "{Wheels}_{index}" }, "no set of that group"],
  ];
  for (const [args, message] of refusals)
    expect(
      (await agent.fail("stage_variant_review", { ...review, ...args, dry_run: true })).message,
    ).toContain(message);

  await vred.py('sim.fail("setTranslation")');
  await agent.call("stage_variant_review", {
    ...review,
    setup: [LIFT, LIFT],
    frame: ["Hood"],
    dry_run: true,
  });
  expect(await vred.value("sim.faults_left()")).toBe(1);
  const failed = await agent.fail("render_image", {
    ...SMALL,
    setup: [NIGHT, step("create_node", { type: "group", name: "New" }), LIFT],
  });
  expect([failed.message, await vred.state()]).toEqual([
    expect.stringContaining("Nothing was changed"),
    start,
  ]);
});

test("the camera's look, a rotation and a backplate each make a review's images stale", async () => {
  const args = { ...SMALL, variant_sets: [], viewpoints: ["current", "Hero", "top"] };
  const edits = [
    step("set_camera", { exposure: 2 }),
    step("set_environment", { rotation: 90 }),
    step("set_backplate", { path: "lawn.png" }),
  ];
  for (const edit of edits) {
    await vred.py('sim.fail("createSnapshotFast", after=2)');
    const { data } = await agent.raw("stage_variant_review", args);
    const { flow_id } = data.guided_flow_state;
    const { change_id } = await agent.call(edit.tool, edit.arguments);
    const resumed = await agent.call("stage_variant_review", { ...args, flow_id });
    expect(await pixels(resumed.images[0].path)).toBe(
      await pixels((await agent.call("render_image", SMALL)).path),
    );
    await agent.call("undo_change", { change_id });
  }
  expect(await vred.state()).toEqual(start);
});

test("a film has every frame, resumes by frame, and puts a clip back", async () => {
  const args = {
    ...SMALL,
    frames: 6,
    setup: [step("create_node", { type: "group", name: "New" })],
    path: "spin.webp",
  };
  await vred.py('sim.fail("createSnapshotFast", after=3)');
  const { data } = await agent.raw("render_film", args);
  await vred.py('sim.fail("createSnapshotFast", after=3)');
  const film = await agent.call("render_film", { ...args, flow_id: data.guided_flow_state.flow_id });
  expect([data.error.code, await vred.value("sim.faults_left()")]).toEqual(["VRED_ERROR", 1]);
  await vred.py("sim.heal()");
  expect(film).toMatchObject({
    verified: true,
    frames: 6,
    seconds: 0.25,
    path: expect.stringMatching(/spin\.webp$/),
  });
  expect(await sharp(film.path).metadata()).toMatchObject({
    ...SMALL,
    pages: 6,
    delay: [42, 41, 42, 42, 41, 42],
  });

  expect((await agent.call("get_animations")).clips).toEqual([
    { name: "Open Doors", start_s: 0, end_s: 1.5 },
  ]);
  await vred.py('sim.set_quirks("clip-reset-keeps-pose")');
  const clip = await confirmed(agent, "render_film", {
    ...SMALL,
    clip: "open doors",
    fps: 2,
    viewpoint: "Hero",
  });
  expect([clip.verified, clip.frames, await vred.state()]).toEqual([true, 4, start]);
  const open = [-55, 55].map((z, side) =>
    step("set_node_rotation", { unique_path: `Door_${"LR"[side]}`, value: [0, 0, z] }),
  );
  const last = await agent.call("render_image", { ...SMALL, viewpoint: "Hero", setup: open });
  expect(await pixels(join(clip.frames_folder, "00004.png"))).toBe(await pixels(last.path));
  const cutOut = await agent.call("render_film", { ...SMALL, frames: 2, quality: "preview", alpha: true });
  expect([cutOut.verified, cutOut.quality, (await sharp(cutOut.path).stats()).isOpaque]).toEqual([
    true,
    "preview",
    false,
  ]);
  expect((await agent.fail("render_film", { format: "mp4", width: 101, height: 54 })).message).toContain(
    "102 × 54",
  );
});

test("a picture whose set the setup overrides is not verified", async () => {
  for (const override of [{ name: "Lagoon Blue" }, { material: "Paint", state: "Lagoon Blue" }]) {
    const { images } = await agent.call("stage_variant_review", {
      variant_sets: ["Glacier White", "Lagoon Blue", "Aero Wheels"],
      viewpoints: ["left"],
      setup: [step("activate_variant", override)],
      ...SMALL,
    });
    expect(images.map(({ verified }: any) => verified)).toEqual([false, undefined, undefined]);
    expect(images[0].warnings[0]).toContain("The setup overrides all that 'Glacier White' sets");
  }
});
