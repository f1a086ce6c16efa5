import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { loadSettings } from "../../../config/settings.ts";
import { messageOf } from "../../../lib/errors.ts";
import { makeCrashesReadable } from "../../../lib/stacks.ts";
import { VredProcess } from "../../../vred/launch/process.ts";
import { Round } from "./job-folder.ts";
import { HEARTBEAT_MS } from "./workers.ts";

/**
 * A program that runs one round on this machine. It starts each task's VRED, ends one that has no licence
 * or does not come up, and starts it again after a crash. On a farm, vred_mcp_task.sh does that.
 */

const MAX_FAILED_STARTS = 3;
const POLL_MS = 100;
const RETRY_MS = 500;

makeCrashesReadable();
const settings = loadSettings();
const round = new Round(process.argv[2] ?? "");
// The folder goes if its user deletes the job.
const isStopped = () => round.has("stopped") || !round.has("round.json");

/** VRED_WORKERS holds for all jobs together, since each VRED may take a licence. */
async function takeSlot(): Promise<(() => Promise<void>) | undefined> {
  const slots = join(settings.VRED_MCP_HOME, "worker-slots");
  mkdirSync(slots, { recursive: true });
  while (!isStopped() && !round.has("drained")) {
    for (let slot = 0; slot < settings.VRED_WORKERS; slot++) {
      const options = { realpath: false, stale: 6 * HEARTBEAT_MS, onCompromised() {} };
      const release = await lock(join(slots, `${slot}`), options).catch(() => undefined);
      if (release) return release;
    }
    await sleep(RETRY_MS);
  }
  return undefined;
}

/** Throws if VRED does not get as far as an image. */
async function runVred(task: number, start: number): Promise<void> {
  const claimsBefore = round.read(`${task}.claims`);
  const hasBegun = () =>
    round.read(`${task}.claims`) !== claimsBefore || round.has(`${task}.ended`) || isStopped() || undefined;
  const vred = new VredProcess(settings, {
    scene: round.job.scene,
    script: round.job.file("vred_mcp_worker.py"),
    hidden: true,
    folder: round.file(`${task}-${start}`),
    env: {
      VRED_MCP_ROUND: round.folder,
      VRED_MCP_TASK: `${task}`,
      VRED_DISABLE_WEBINTERFACE: "1",
    },
  });
  try {
    if (!(await vred.waitFor(hasBegun, settings.VRED_LAUNCH_TIMEOUT_MS)))
      throw vred.failure("timeout", "VRED had not loaded the scene within VRED_LAUNCH_TIMEOUT_MS.");
    while (vred.isRunning && !isStopped()) await sleep(POLL_MS);
  } finally {
    await vred.stop();
  }
}

async function runTask(task: number): Promise<void> {
  const release = await takeSlot();
  if (!release) return;
  for (let start = 1, failedStarts = 0; !isStopped() && !round.has(`${task}.ended`); start++) {
    await runVred(task, start).catch(async (error) => {
      if (++failedStarts < MAX_FAILED_STARTS) await sleep(failedStarts * RETRY_MS);
      else round.write(`${task}.ended`, messageOf(error));
    });
  }
  await release().catch(() => {});
}

const beat = () => isStopped() || utimesSync(round.file("supervisor.txt"), new Date(), new Date());
setInterval(beat, HEARTBEAT_MS).unref();
await Promise.all(
  Array.from({ length: round.tasks }, (_, task) =>
    runTask(task).finally(() => round.write(`${task}.exited`)),
  ),
);
