import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import type { Agent } from "./processes.ts";

export const LAUNCHING = { VRED_ALLOW_LAUNCH: "true", VRED_EXECUTABLE: "simulator" };
export const SMALL = { width: 96, height: 64 };

/** Follows a reply's flow until it rests. */
export async function finished(agent: Agent, started: any) {
  const { flow_id } = started.guided_flow_state;
  let reply = started;
  while (reply.guided_flow_state.current_step === "running")
    reply = await agent.call("get_status", { flow_id });
  return reply;
}

export function pixelsOf({ images }: { images: { path: string }[] }) {
  return Promise.all(images.map(async ({ path }) => (await sharp(path).raw().toBuffer()).toString("base64")));
}

/** The newest job in a folder of jobs. */
export function lastJob(jobs: string) {
  return join(jobs, (existsSync(jobs) && readdirSync(jobs).sort().at(-1)) || "none");
}

/** The tries that have come so far, such as "3.1" for the first of image 3. */
export function tries(job: string, ending: "claim" | "done" | "failed") {
  const names = existsSync(join(job, "tries")) ? readdirSync(join(job, "tries")) : [];
  return names
    .flatMap((name) => (name.endsWith(`.${ending}`) ? name.slice(0, -ending.length - 1) : []))
    .sort();
}

export function haveExited(job: string, round = 1) {
  const folder = join(job, "rounds", `${round}`);
  const { tasks } = JSON.parse(readFileSync(join(folder, "round.json"), "utf8"));
  return readdirSync(folder).filter((name) => name.endsWith(".exited")).length === tasks;
}
