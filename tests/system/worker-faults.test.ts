import { existsSync, readFileSync, truncateSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { finished, haveExited, LAUNCHING, lastJob, SMALL, tries } from "../support/farm.ts";
import { confirmed, connect, studio } from "../support/studio.ts";

const REVIEW = {
  ...SMALL,
  variant_sets: ["Lagoon Blue"],
  viewpoints: ["Hero", "left", "rear"],
  run_on: "workers",
};

async function reviewWith(env: Record<string, string>) {
  const { vred, agent } = await studio({ quirks: "" });
  const server = await connect({ env: { ...vred.env, ...LAUNCHING, ...env } });
  return { vred, agent, server, job: () => lastJob(join(vred.home, "jobs")) };
}

test.each(["crash", "hang", "black", "truncated"])(
  "a picture that is a %s costs only itself",
  async (fault) => {
    const { server, job } = await reviewWith({ VRED_SIM_FAIL: `${fault}@3`, VRED_IMAGE_TIMEOUT_MS: "8000" });
    const reply = await finished(server, await server.call("stage_variant_review", REVIEW));
    expect(reply).toMatchObject({ verified: true, total: 3 });
    expect(tries(job(), "claim")).toEqual(["0.1", "1.1", "2.1", "2.2"]);
  },
);

test("an image that always crashes VRED is tried three times and named, and a repeated call takes only it", async () => {
  const { vred, server, job } = await reviewWith({ VRED_WORKERS: "2" });
  const mended = join(vred.home, "mended");
  const script = `import os\nif not os.path.exists(${JSON.stringify(mended)}): crashVred(1)`;
  await vred.py(`vrVariantSets.getVariantSet("Track Trim").addScript(${JSON.stringify(script)})`);
  const args = {
    ...REVIEW,
    variant_sets: ["Lagoon Blue", "Track Trim"],
    viewpoints: ["Hero"],
    run_scripts: true,
  };
  const reply = await finished(server, await confirmed(server, "stage_variant_review", args));
  expect(reply).toMatchObject({ verified: false, total: 2, images: [{ variant_sets: ["Lagoon Blue"] }] });
  expect(reply.warnings[0]).toMatch(/^Not rendered: Track_Trim.*crashed.*3 times/);
  expect(readFileSync(reply.report, "utf8")).toContain("1 image missing");
  expect(tries(job(), "claim")).toEqual(["0.1", "1.1", "1.2", "1.3"]);

  await vred.py(`open(${JSON.stringify(mended)}, "w").close()`);
  const { flow_id } = reply.guided_flow_state;
  const again = await finished(server, await server.call("stage_variant_review", { ...args, flow_id }));
  expect(again).toMatchObject({ verified: true, total: 2 });
  expect(tries(job(), "claim")).toEqual(["0.1", "1.1"]);
});

test("images that stay black are delivered, named and not verified", async () => {
  const { server, job } = await reviewWith({ VRED_SIM_FAIL: "black@all" });
  const reply = await finished(
    server,
    await server.call("stage_variant_review", { ...REVIEW, viewpoints: ["Hero"] }),
  );
  expect(reply).toMatchObject({ verified: false, images: [{ blank: true, verified: false }] });
  expect(tries(job(), "claim")).toEqual(["0.1", "0.2", "0.3"]);
});

test.each([
  [{ VRED_SIM_FAIL: "licence" }, /no valid licence/],
  [{ VRED_SIM_LOAD_SECONDS: "60", VRED_LAUNCH_TIMEOUT_MS: "300" }, /had not loaded the scene/],
])("a VRED that does not come up is ended, and the images are named: %j", async (env, cause) => {
  const { server, job } = await reviewWith(env);
  const { message, details } = await server.fail("stage_variant_review", REVIEW);
  expect(message).toMatch(cause);
  expect(details.missing).toHaveLength(3);
  expect(haveExited(job())).toBe(true);
});

test("another server cancels a job whose server is gone, and a resumed job keeps its images and its scene", async () => {
  const { vred, server, job } = await reviewWith({ VRED_SIM_FAIL: "hang@3", VRED_MCP_WAIT_MS: "0" });
  const { flow_id } = (await server.call("stage_variant_review", REVIEW)).guided_flow_state;
  await expect.poll(() => tries(job(), "claim")).toHaveLength(3);
  await server.kill();
  const next = await connect({ env: { ...vred.env, ...LAUNCHING } });
  expect((await next.call("cancel_flow", { flow_id })).cancelled).toBe(true);
  expect(haveExited(job())).toBe(true);

  // One of the finished files is spoilt on its way.
  const { files } = JSON.parse(readFileSync(join(job(), "tries/1.1.done"), "utf8"));
  truncateSync(join(job(), files.beauty), 200);
  await vred.py('node("Car").setVisibilityFlag(False)');
  const reply = await finished(next, await next.call("stage_variant_review", { ...REVIEW, flow_id }));
  expect(reply).toMatchObject({ verified: true, total: 3 });
  expect(readFileSync(join(job(), "rounds/2/0.claims"), "utf8").split("\n").sort()).toEqual([
    "",
    "1.2",
    "2.1",
  ]);
});

test("the artist can open another scene while a job runs, and two jobs share VRED_WORKERS", async () => {
  const env = { ...LAUNCHING, VRED_SIM_FAIL: "hang@1", VRED_MCP_WAIT_MS: "0", VRED_ALLOW_SAVE: "true" };
  const { vred, agent } = await studio({ env: { ...env, VRED_ALLOWED_SAVE_DIR: "scenes" }, quirks: "" });
  const job = () => lastJob(join(vred.home, "jobs"));
  const first = (await agent.call("stage_variant_review", REVIEW)).guided_flow_state.flow_id;
  await expect.poll(() => tries(job(), "claim")).toHaveLength(1);
  const firstJob = job();
  const second = (await agent.call("stage_variant_review", REVIEW)).guided_flow_state.flow_id;
  await expect.poll(() => job() !== firstJob && existsSync(join(job(), "rounds/1/submitted"))).toBe(true);
  await confirmed(agent, "new_scene");
  await new Promise((resolve) => setTimeout(resolve, 2000));
  expect(existsSync(join(job(), "rounds/1/0-1"))).toBe(false);
  await agent.call("cancel_flow", { flow_id: first });
  await expect.poll(() => tries(job(), "claim")).toHaveLength(1);
  await agent.call("cancel_flow", { flow_id: second });
  expect(haveExited(job())).toBe(true);
});

test("a VRED that takes the copy for the scene's own file, or for a save, is reported, and the file stays", async () => {
  const quirks = "saving-nodes-renames-scene,saving-nodes-clears-modified";
  const { vred, agent } = await studio({
    env: { ...LAUNCHING, VRED_MCP_WAIT_MS: "0" },
    quirks,
    flags: ["--window"],
  });
  await vred.py('from simulator.window import window; window.main.setWindowTitle("car.vpb *")');
  const started = await agent.call("stage_variant_review", REVIEW);
  const { flow_id } = started.guided_flow_state;
  const message = async () => (await agent.call("get_status", { flow_id })).handoff.message;
  await expect.poll(message).toContain("Use Save As");
  const reply = await finished(agent, started);
  const file = await vred.value("vrFileIOService.getFileName()");
  expect(reply.warnings[0]).toContain(basename(file));
  expect(reply.warnings[1]).toContain("may close it without asking");
  expect(existsSync(file)).toBe(true);
});

test("a close-up whose boxes only reach into the view is judged by the worker's meshes", async () => {
  const { server } = await reviewWith({});
  const look = (at: number[]) => ({
    viewpoint: "current",
    setup: [{ tool: "set_camera", arguments: { from: [0, -3000, 600], at, focal_length: 900 } }],
  });
  const args = { ...SMALL, shots: [look([0, 0, 600]), look([-2050, -900, 880])] };
  const verdicts = ({ images }: any) => images.map(({ verified, warnings }: any) => [verified, warnings]);
  const here = await server.call("stage_variant_review", args);
  const there = await finished(
    server,
    await server.call("stage_variant_review", { ...args, run_on: "workers" }),
  );
  expect(verdicts(there)).toEqual(verdicts(here));
  const results = tries(there.job_folder, "done").map((name) =>
    readFileSync(join(there.job_folder, "tries", `${name}.done`), "utf8"),
  );
  expect(results.join()).toContain('"meshes"');
});
