import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { finished, LAUNCHING, lastJob, pixelsOf, SMALL } from "../support/farm.ts";
import { tasksOf } from "../support/open-job.ts";
import { cleanEnv, connect, startVred, tempFolder } from "../support/studio.ts";

const REVIEW = { ...SMALL, variant_sets: ["Lagoon Blue", "Track Trim"], viewpoints: ["Hero"] };
const ON_DEADLINE = { ...REVIEW, run_on: "deadline" };
const JOB_ID = `job-${"0123456789abcdef".repeat(2)}`;

/** The server's PATH has no real deadline command: only the one that a test puts in `programs`. */
async function farm(more: Record<string, string> = {}) {
  const vred = await startVred({ quirks: "" });
  const [folder, programs] = [join(tempFolder(), "a farm"), tempFolder()];
  const settings = { VRED_FARM_DIR: folder, VRED_FARM_WORKERS: "2", PATH: programs };
  const agent = await connect({ env: { ...vred.env, ...LAUNCHING, ...settings, ...more } });
  return { vred, agent, folder, programs };
}

/** As a farm's machine would, which has none of the server's settings. Gives the exit codes. */
async function runTasks(bundle: string) {
  const env = cleanEnv({ VRED_MCP_HOME: tempFolder() });
  const codes = [];
  for (const [command, ...args] of tasksOf(bundle)) {
    const ended = promisify(execFile)(command!, args, { env });
    codes.push(await ended.then(() => 0).catch(({ code }) => code));
  }
  return codes;
}

test("without the deadline command the reply gives the bundle, whose tasks render the review", async () => {
  const { agent } = await farm();
  const here = await agent.call("stage_variant_review", REVIEW);
  const { bundle, command, verified, handoff } = await agent.call("stage_variant_review", ON_DEADLINE);
  expect([verified, command]).toEqual([undefined, `deadline bundle submit '${bundle}'`]);
  expect(await agent.run(handoff.next_call)).toMatchObject({ submitted: false, bundle });
  expect(JSON.stringify(tasksOf(bundle))).not.toMatch(/Lagoon|Hero/);

  expect(await runTasks(bundle)).toEqual([0, 0]);
  // The second task found nothing left, and started no VRED.
  expect(readFileSync(join(bundle, "../1.log"), "utf8")).toBe("");
  const reply = await finished(agent, await agent.run(handoff.next_call));
  expect(reply).toMatchObject({ verified: true, total: 2, run_on: "deadline" });
  expect(await pixelsOf(reply)).toEqual(await pixelsOf(here));
});

test.each([
  ["a variant set", 'vrVariantSets.deleteVariantSet("Track Trim")', /lacks.*variant set 'Track Trim'/],
  ["a node's name", 'node("Door_L").setName("Door_R")', /differs.*nodes/],
])("a worker refuses a copy that has lost %s", async (_, spoil, cause) => {
  const { vred, agent, folder } = await farm({ VRED_FARM_WORKERS: "1" });
  const { bundle, handoff } = await agent.call("stage_variant_review", ON_DEADLINE);
  await vred.py(`${spoil}\nvrFileIOService.saveFile(${JSON.stringify(join(lastJob(folder), "scene.vpb"))})`);
  expect(await runTasks(bundle)).toEqual([1]);
  expect((await agent.fail("get_status", handoff.next_call.arguments)).message).toMatch(cause);
});

test("the deadline command submits, is asked, and cancels; it is given no token", async () => {
  const { agent, programs, folder } = await farm({ VRED_MCP_WAIT_MS: "0" });
  const calls = join(programs, "calls.txt");
  const script = `#!/bin/sh\necho "$*$VRED_BRIDGE_TOKEN" >>'${calls}'\necho "${JOB_ID}"\necho "taskRunStatus: READY"\n`;
  writeFileSync(join(programs, "deadline"), script, { mode: 0o755 });
  writeFileSync(calls, "");
  const { flow_id } = (await agent.call("stage_variant_review", ON_DEADLINE)).guided_flow_state;
  await expect.poll(() => readFileSync(calls, "utf8")).toContain("job get");
  await agent.call("cancel_flow", { flow_id });
  expect([...new Set(readFileSync(calls, "utf8").trim().split("\n"))]).toEqual([
    `bundle submit --yes ${join(lastJob(folder), "rounds/1/bundle")}`,
    `job get --job-id ${JOB_ID}`,
    `job cancel --job-id ${JOB_ID} --yes`,
  ]);
});
