import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { finished, LAUNCHING, lastJob, pixelsOf, SMALL, tries } from "../support/farm.ts";
import { isInOwnNetwork, startSlurm } from "../support/slurm.ts";
import { connect, startVred, tempFolder } from "../support/studio.ts";

const REVIEW = { ...SMALL, variant_sets: ["Lagoon Blue", "Track Trim"], viewpoints: ["Hero", "left"] };
const ON_SLURM = { ...REVIEW, run_on: "slurm" };

let slurm: Awaited<ReturnType<typeof startSlurm>>;
let vred: Awaited<ReturnType<typeof startVred>>;

beforeAll(async () => {
  if (!isInOwnNetwork()) throw new Error("This starts a Slurm, in a network of its own: run `.ci/run farm`.");
  slurm = await startSlurm(3);
  vred = await startVred({ quirks: "" });
});

async function farm(more: Record<string, string> = {}) {
  const folder = join(tempFolder(), "the farm's 100% $HOME");
  const settings = { VRED_FARM_DIR: folder, VRED_FARM_WORKERS: "200", VRED_SLURM_PARTITION: "render" };
  const env = { ...vred.env, ...slurm.env, ...LAUNCHING, ...settings, VRED_SLURM_TIME: "30", ...more };
  return { env, agent: await connect({ env }), job: () => lastJob(folder) };
}
const queued = () => slurm.run("squeue", "--noheader", "--array", "--format=%P %l");

test("an array within MaxArraySize gives the open VRED's pictures, though its workers crash", async () => {
  const { agent, job } = await farm({ VRED_SIM_FAIL: "crash@2" });
  const here = await agent.call("stage_variant_review", REVIEW);
  const reply = await finished(agent, await agent.call("stage_variant_review", ON_SLURM));
  expect(reply).toMatchObject({ verified: true, total: 4, run_on: "slurm" });
  expect(await pixelsOf(reply)).toEqual(await pixelsOf(here));
  expect(tries(job(), "done")).toHaveLength(4);
  expect(JSON.parse(readFileSync(join(job(), "rounds/1/round.json"), "utf8"))).toEqual({ tasks: 3 });
  await expect.poll(queued).toBe("");
});

test("another server cancels the array, waiting tasks included", async () => {
  const { env, agent, job } = await farm({ VRED_SIM_FAIL: "hang@1", VRED_MCP_WAIT_MS: "0" });
  const { flow_id } = (await agent.call("stage_variant_review", ON_SLURM)).guided_flow_state;
  await expect.poll(() => tries(job(), "claim")).toHaveLength(2);
  expect(queued().split("\n")).toEqual(Array(3).fill("render 30:00"));
  await agent.kill();
  await (await connect({ env })).call("cancel_flow", { flow_id });
  await expect.poll(queued).toBe("");
  expect(tries(job(), "claim")).toHaveLength(2);
});

test("a missing licence, and a request that Slurm refuses, are named", async () => {
  const unlicensed = await farm({ VRED_SIM_FAIL: "licence", VRED_FARM_WORKERS: "1" });
  const started = await unlicensed.agent.raw("stage_variant_review", ON_SLURM);
  const { error } = started.isError ? started.data : await finished(unlicensed.agent, started.data);
  expect(error.message).toContain("no valid licence");
  const { agent } = await farm({ VRED_SLURM_GPUS: "1" });
  expect((await agent.fail("stage_variant_review", ON_SLURM)).message).toMatch(/sbatch failed.*gres/i);
});
