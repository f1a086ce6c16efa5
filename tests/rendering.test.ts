import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { BRIDGE, rpc } from "./support/bridge.ts";
import { connect, type Simulator, startVred, studio, tempFolder } from "./support/studio.ts";

const SMALL = { width: 160, height: 90 };
const REVIEW = { variant_sets: ["Lagoon Blue", "Track Trim"], viewpoints: ["Hero"], ...SMALL };

/** Has the simulator note the settings that each image is rendered with. */
async function watchRenders(vred: Simulator) {
  await vred.py(`import builtins, json
builtins.renders, start = [], vrRenderSettings.startRenderToFile
vrRenderSettings.startRenderToFile = lambda force, start=start: (renders.append(json.loads(sim.state())["render_settings"]), start(force))`);
  return () => vred.value("renders");
}

const meanOf = async (image: string | Buffer) => (await sharp(image).stats()).channels[2]!.mean;

test("each quality and format is delivered as asked, whatever the scene stores, and all is put back", async () => {
  const home = tempFolder();
  const VRED_QUALITIES = { Print: { renderer: "cpu_raytracing", samples: 1024 } };
  writeFileSync(join(home, "settings.json"), JSON.stringify({ VRED_QUALITIES }));
  const { vred, agent } = await studio({ env: { VRED_MCP_HOME: home } });
  const artistsFile = join(tempFolder(), "hero.png");
  writeFileSync(artistsFile, "the artist's render");
  await vred.py(`setRenderFilename(${JSON.stringify(artistsFile)})
setRenderView("Rear Detail")
setRenderPasses(["beauty", "occlusion"])
setRenderSupersampling(0)
for on in (setRenderAnimation, setUseRenderVariantSets, setUseRenderRegion, setUseRenderPasses, setUseInfiniteRenderInViewport, setUseRenderTimeLimit): on(True)
if "vrRenderSettingsService" in dir(__import__("builtins")):
    settings = vrRenderSettingsService.getSettings()
    for on in (settings.setUseTimeStamp, settings.setKeepUndenoisedImage, settings.setExportMultiLayerImageForRenderpasses): on(True)`);
  const [before, renders] = [await vred.state(), await watchRenders(vred)];

  const passes = ["Depth", "normal", "camera normal", "material_id"];
  const board = { ...REVIEW, quality: "final", format: "tif", alpha: true, dpi: 300, passes };
  const review = await agent.call("stage_variant_review", board);
  expect(review).toMatchObject({ verified: true, render: { renderer: "gpu_raytracing", samples: 256 } });
  const [image] = review.images;
  expect(await sharp(image.path).metadata()).toMatchObject({ ...SMALL, format: "tiff", density: 300 });
  expect((await sharp(image.path).stats()).channels[3]).toMatchObject({ min: 0, max: 255 });
  expect(Object.keys(image.passes).sort()).toEqual(["camera_normal", "depth", "material_id", "normal"]);
  expect(await meanOf(image.passes.normal)).not.toBe(await meanOf(image.passes.camera_normal));
  expect(readdirSync(dirname(image.path)).filter((name) => /\.(tif|tmp)$/.test(name))).toHaveLength(10);

  const hero = { viewpoint: "Hero", ...SMALL };
  const print = await agent.call("render_image", { ...hero, quality: "print", format: "jpg", dpi: 240 });
  expect(await sharp(print.path).metadata()).toMatchObject({ format: "jpeg", density: 240 });
  const draft = await agent.call("render_image", { ...hero, dpi: 150 });
  expect(await sharp(draft.path).metadata()).toMatchObject({ format: "png", density: 150, hasAlpha: false });

  const exr = await agent.raw("render_image", { ...hero, path: "hero.exr", render: { time_limit_s: 5 } });
  expect(exr.data).toMatchObject({ verified: true, ...SMALL });
  expect(readFileSync(exr.data.path).toString("hex", 0, 4)).toBe("762f3101");
  expect(await meanOf(exr.images[0])).toBeCloseTo(await meanOf(draft.path), -0.5);

  writeFileSync(join(dirname(draft.path), "side_depth.png"), "taken");
  const side = await agent.call("render_image", {
    ...hero,
    path: "side.png",
    quality: "preview",
    passes: ["depth"],
  });
  expect([side.path, side.passes.depth].map((path) => basename(path))).toEqual([
    "side-2.png",
    "side-2_depth.png",
  ]);
  expect(existsSync(join(dirname(draft.path), "side.png"))).toBe(false);

  expect(await renders()).toMatchObject([
    ...Array(2).fill({
      raytracing: true,
      raytracer: 1,
      samples: 256,
      use_time_limit: false,
      denoise_filter: 2,
    }),
    { raytracing: true, raytracer: 0, samples: 1024, view: "Current" },
    { raytracing: false, use_time_limit: true, seconds: 5 },
    { samples: 32 },
  ]);

  for (const fault of [
    'fail("startRenderToFile")',
    'ignore("startRenderToFile")',
    'ignore("setRaytracingImageSamples")',
  ]) {
    await vred.py(`sim.${fault}`);
    expect((await agent.fail("render_image", { ...hero, quality: "final", alpha: true })).code).toBe(
      "VRED_ERROR",
    );
  }
  expect(await vred.state()).toEqual(before);
  expect(readdirSync(dirname(artistsFile))).toEqual(["hero.png"]);
  expect(readFileSync(artistsFile, "utf8")).toBe("the artist's render");
  expect(await vred.value(`len(${BRIDGE}.pictures._jobs)`)).toBe(0);

  await vred.py('sim.fail("setRenderAnimation", after=1, times=9)');
  const stuck = await agent.fail("render_image", { ...hero, quality: "preview" });
  expect(stuck.details.not_restored).toEqual(["the render setting 'animation'"]);
});

test("what a release, a graphics card or a format cannot do is refused before the first image", async () => {
  const { vred, agent } = await studio({ version: "2025" });
  await vred.py('sim.set_gpu_raytracing(False)\nsetRenderView("Hero")');
  const [before, renders] = [await vred.state(), await watchRenders(vred)];
  const refusals: [object, RegExp][] = [
    [{ render: { renderer: "gpu_raytracing" } }, /graphics card.*cpu_raytracing\.$/],
    [{ format: "jpg", file_name: "{index}.png" }, /format is jpg, but '.*\.png' ends in \.png/],
    [{ render: { renderer: "vulkan" } }, /release.*Vulkan/],
    [{ passes: ["depth"] }, /Passes need ray tracing/],
    [{ quality: "final", render: { renderer: "opengl", denoise: true } }, /denoiser needs ray tracing/],
    [{ quality: "final", passes: ["dept"] }, /no pass 'dept'.*depth/],
    [{ quality: "best" }, /draft, preview, final/],
    [{ render: { samples: 8, time_limit_s: 8 } }, /not both/],
    [{ format: "jpg", alpha: true }, /JPEG has none/],
    [{ format: "exr", dpi: 300 }, /dpi/],
    [{ width: 16_385 }, /width/],
  ];
  for (const [args, cause] of refusals)
    expect((await agent.fail("stage_variant_review", { ...REVIEW, ...args })).message).toMatch(cause);
  expect((await agent.fail("render_image", { format: "tif", path: "a.png" })).message).toMatch(/agree/);
  await vred.py("sim.set_stereo(True)");
  expect((await agent.fail("render_image", { quality: "final" })).message).toMatch(/2 files.*stereo/);
  expect(await renders()).toEqual([]);

  await vred.py("sim.set_stereo(False)");
  const still = await agent.call("render_image", {
    quality: "final",
    width: 16_384,
    height: 16,
    alpha: true,
  });
  expect(still).toMatchObject({ width: 16_384, transparent: true, render: { renderer: "cpu_raytracing" } });
  expect(await vred.state()).toEqual(before);
});

test("a long render outlasts the time limits and the server, and is rendered once", async () => {
  const vred = await startVred({ env: { VRED_SIM_RENDER_SECONDS: "2" } });
  const [before, renders] = [await vred.state(), await watchRenders(vred)];
  // Where a render stops Python's threads, the bridge cannot say why a read waits.
  await vred.py('sim.set_quirks("long-calls-stop-threads", False)');
  const hurried = { env: { ...vred.env, VRED_TIMEOUT_MS: "700", VRED_MCP_WAIT_MS: "100" } };
  const [first, second] = await Promise.all([
    connect(hurried),
    connect({ env: { ...hurried.env, VRED_MCP_WAIT_MS: "" } }),
  ]);
  const isRendering = async () => (await rpc(vred, "settle", { id: "none" })).rendering !== null;

  const still = { viewpoint: "Hero", quality: "final", ...SMALL };
  await first.call("render_image", still);
  await expect.poll(isRendering).toBe(true);
  await first.kill();
  expect(await second.call("render_image", still)).toMatchObject({ verified: true });
  expect(await renders()).toHaveLength(1);

  await vred.py('sim.set_quirks("long-calls-stop-threads")');
  const third = await connect(hurried);
  const preview = await third.call("stage_variant_review", { ...REVIEW, quality: "final", dry_run: true });
  expect(preview).toMatchObject({ total: 2, blocks_vred: expect.stringContaining("blocked for about") });
  expect(preview.estimated_seconds).toBeGreaterThanOrEqual(4);
  const { flow_id } = preview.guided_flow_state;
  await third.call("stage_variant_review", { flow_id });
  const status = async () => (await third.call("get_status", { flow_id })).guided_flow_state;
  await expect.poll(async () => (await status()).progress?.seconds_left).toBeGreaterThan(0);
  await third.call("cancel_flow", { flow_id });
  expect((await status()).current_step).toBe("cancelled");

  await vred.py("sim.render_seconds = 0");
  expect(await second.call("stage_variant_review", { flow_id })).toMatchObject({ verified: true, total: 2 });
  expect(await renders()).toHaveLength(3);
  expect(await vred.state()).toEqual(before);
});
