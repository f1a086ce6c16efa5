import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { packageFile } from "../../../config/package.ts";
import { hasDied, SELF } from "../../../lib/storage/owner.ts";
import { executableOf } from "../../../vred/launch/process.ts";
import type { Queue } from "./queue.ts";

/** Headless VREDs on this machine, under a supervisor that outlives the server. */

export const HEARTBEAT_MS = 5000;
const SILENCE_MS = 24 * HEARTBEAT_MS;
const ENDING_MS = 12_000;
const POLL_MS = 50;

export const workers: Queue = {
  askEveryMs: 0,
  async check(settings) {
    executableOf(settings);
    return settings.VRED_WORKERS;
  },
  async submit(round, { VRED_MCP_HOME }) {
    const log = openSync(round.file("supervisor.txt"), "a");
    // Some desktop clients run the server in Electron, whose program is Node only with this.
    const env = { ...process.env, VRED_MCP_HOME, ELECTRON_RUN_AS_NODE: "1" };
    const child = spawn(process.execPath, [packageFile("dist", "supervisor.js"), round.folder], {
      env,
      stdio: ["ignore", log, log],
      detached: true,
      windowsHide: true,
    });
    closeSync(log);
    await once(child, "spawn");
    child.unref();
    return JSON.stringify({ ...SELF, pid: child.pid });
  },
  async isActive(round) {
    const owner = round.read("submitted");
    if (!owner || round.hasEnded || hasDied(JSON.parse(owner))) return false;
    // After a restart of the machine, its process id may be another program's.
    return Date.now() - statSync(round.file("supervisor.txt")).mtimeMs < SILENCE_MS;
  },
  async cancel(round) {
    const deadline = Date.now() + ENDING_MS;
    while (Date.now() < deadline && (await workers.isActive(round))) await sleep(POLL_MS);
  },
};
