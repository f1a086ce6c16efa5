import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { pairDevice } from "./support/devices.ts";
import { finished, haveExited, LAUNCHING, lastJob, pixelsOf, SMALL, tries } from "./support/farm.ts";
import { saveFeedback } from "./support/feedback.ts";
import {
  connect,
  runCommand,
  sceneFile,
  startHttpServer,
  startVred,
  studio,
  tempFolder,
} from "./support/studio.ts";

const step = (tool: string, args: object) => ({ tool, arguments: args });
const REVIEW = { ...SMALL, variant_sets: ["Lagoon Blue", "Track Trim"], viewpoints: ["Hero", "left"] };

test("workers give the files that the open VRED gives, with unsaved edits and without later ones", async () => {
  const input = tempFolder();
  await sharp({ create: { ...SMALL, channels: 3, background: "#0c0" } }).toFile(join(input, "lawn.png"));
  const { vred, agent } = await studio({
    env: { ...LAUNCHING, VRED_WORKERS: "2", VRED_ALLOWED_INPUT_DIR: input },
    quirks: "",
  });
  await agent.call("duplicate_nodes", { unique_paths: ["Door_L"], name: "Spare" });
  await agent.call("set_node_translation", { unique_path: "Spare", value: [0, 0, 900], relative: true });
  await vred.py('node("Spare").setName("Door_L")');
  const doors = (await agent.call("find_nodes", { name: "Door_L" })).nodes.filter(
    (node: any) => node.name === "Door_L",
  );
  const setup = [
    step("create_material", { name: "It's $(gold)", type: "Plastic", color: [1, 0.7, 0] }),
    step("apply_material_to_nodes", { material: "It's $(gold)", unique_paths: [doors[1].unique_path] }),
    step("set_backplate", { path: "lawn.png" }),
  ];
  const shots = [
    { viewpoint: "Hero", variant_sets: ["Lagoon Blue"] },
    { viewpoint: "current", variant_sets: ["Track Trim"], file: "trim.jpg" },
    { viewpoint: "left", setup },
    { viewpoint: "front", isolate: ["Hood"] },
  ];
  const args = { ...SMALL, shots, deliver: ["pdf"] };
  const here = await agent.call("stage_variant_review", args);
  const before = await vred.state();

  const impatient = await connect({ env: { ...vred.env, VRED_MCP_WAIT_MS: "0" } });
  const started = await impatient.call("stage_variant_review", { ...args, run_on: "workers" });
  await expect.poll(() => existsSync(join(lastJob(join(vred.home, "jobs")), "manifest.json"))).toBe(true);
  expect(await vred.state()).toEqual(before);
  await vred.py('node("Exterior").setVisibilityFlag(False)');
  const reply = await finished(agent, started);

  expect(reply).toMatchObject({ verified: true, total: 4, run_on: "workers" });
  expect(await pixelsOf(reply)).toEqual(await pixelsOf(here));
  const filesOf = ({ report }: any) => readdirSync(join(report, ".."));
  expect(filesOf(reply)).toEqual(filesOf(here));
  expect(reply.images.map(({ warnings }: any) => warnings)).toEqual(
    here.images.map(({ warnings }: any) => warnings),
  );
  expect(tries(reply.job_folder, "claim")).toEqual(["0.1", "1.1", "2.1", "3.1"]);
  expect(haveExited(reply.job_folder)).toBe(true);
  expect(existsSync(join(reply.job_folder, "scene.vpb"))).toBe(false);
  const log = readFileSync(join(reply.job_folder, "rounds/1/0-1/output.log"), "utf8");
  expect(log).not.toContain("listening on");
  await vred.py('node("Exterior").setVisibilityFlag(True)');
  saveFeedback(reply.report, "design", {}, input);
  expect(await agent.call("collect_feedback", { annotate: true })).toMatchObject({
    changed: 1,
    verified: true,
  });

  const locked = await connect({ env: { ...vred.env, VRED_ALLOW_LAUNCH: "false" } });
  for (const run_on of ["workers", "slurm", "deadline"])
    expect((await locked.fail("stage_variant_review", { ...REVIEW, run_on })).code).toBe("LAUNCH_DISABLED");
  expect((await agent.fail("render_film", { run_on: "slurm" })).message).toContain("VRED_FARM_DIR");
});

test("a film goes on with no server, and another server finishes it with VRED closed", async () => {
  const env = {
    ...LAUNCHING,
    VRED_MCP_WAIT_MS: "0",
    VRED_SIM_RENDER_SECONDS: "0.1",
    VRED_SIM_FAIL: "crash@4",
  };
  const { vred, agent } = await studio({ env, quirks: "" });
  const started = await agent.call("render_film", { ...SMALL, frames: 4, run_on: "workers" });
  const job = () => lastJob(join(vred.home, "jobs"));
  await expect.poll(() => tries(job(), "claim").length).toBeGreaterThan(0);
  await agent.kill();
  await vred.stop();
  await expect.poll(() => haveExited(job())).toBe(true);
  expect(tries(job(), "done")).toEqual(["0.1", "1.1", "2.1", "3.2"]);

  const next = await connect({ env: vred.env });
  const reply = await finished(next, started);
  expect(reply).toMatchObject({ verified: true, frames: 4, run_on: "workers" });
  expect(basename(reply.path)).toBe("film.webp");
  expect(tries(job(), "claim")).toHaveLength(5);
});

test("missing textures are confirmed before a job is sent, and revoking its device ends its workers", async () => {
  const scene = sceneFile({
    materials: [{ name: "Cloth", textures: ["gone.png"] }],
    nodes: [{ name: "Seat", box: [90, 90, 90], material: "Cloth" }],
  });
  const env = { ...LAUNCHING, VRED_SIM_RENDER_SECONDS: "600" };
  const vred = await startVred({ scene, env, quirks: "" });
  const { url } = await startHttpServer(vred.env, ["--profile", "manual"]);
  const desk = await connect({ url, token: await pairDevice(vred.home, url, "desk", "files") });
  const args = { ...SMALL, variant_sets: [], viewpoints: ["left", "top"], run_on: "workers" };
  const job = () => lastJob(join(vred.home, "jobs"));

  const { summary, confirm_token } = (await desk.fail("stage_variant_review", args)).details;
  expect([summary, existsSync(job())]).toEqual([expect.stringContaining("gone.png (Cloth)"), false]);
  // Revoking cuts this call off.
  desk.raw("stage_variant_review", { ...args, confirm_token }).catch(() => {});
  await expect.poll(() => tries(job(), "claim")).toEqual(["0.1"]);
  await runCommand(["revoke", "desk"], vred.env);
  await expect.poll(() => haveExited(job())).toBe(true);
  expect(tries(job(), "claim")).toEqual(["0.1"]);
});
