import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Agent } from "../tests/support/processes.ts";

export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))]!;
}

export const median = (values: number[]) => percentile(values, 0.5);

export async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Calls a macro, and waits for its verified end. */
export async function completed(agent: Agent, tool: string, args: object) {
  let reply = await agent.call(tool, args);
  const { flow_id } = reply.guided_flow_state;
  while (reply.guided_flow_state.current_step === "running")
    reply = await agent.call("get_status", { flow_id });
  if (!reply.verified) throw new Error(`${tool} was not verified: ${JSON.stringify(reply).slice(0, 600)}`);
}

/** Median times of several kinds of work. They take turns, so that a busy moment hits all alike. */
export async function race<K extends string>(rounds: number, kinds: Record<K, () => Promise<unknown>>) {
  const times = Object.fromEntries(Object.keys(kinds).map((kind) => [kind, [] as number[]]));
  const BURST = 10;
  for (let round = -rounds; round < rounds; round += BURST) {
    for (const [kind, work] of Object.entries<() => Promise<unknown>>(kinds)) {
      for (let call = 0; call < BURST; call++) {
        const ms = await timed(work);
        // The first half warms up.
        if (round >= 0) times[kind]!.push(ms);
      }
    }
  }
  return Object.fromEntries(Object.entries(times).map(([kind, all]) => [kind, median(all)])) as Record<
    K,
    number
  >;
}

export function residentMiB(pid: number) {
  if (process.platform === "win32") {
    return (
      Number(
        execFileSync("powershell", ["-c", `(Get-Process -Id ${pid}).WorkingSet64`], { encoding: "utf8" }),
      ) /
      2 ** 20
    );
  }
  return Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`], { encoding: "utf8" })) / 1024;
}

/** The most that the process has held; where the system does not tell, what it holds now. */
export function peakMiB(pid: number) {
  if (process.platform !== "linux") return residentMiB(pid);
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024;
}

export function figure(value: number) {
  return value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(value >= 10 ? 3 : 2);
}

export function printTable(title: string, header: string[], rows: (string | number)[][]) {
  const line = (cells: (string | number)[]) => `| ${cells.join(" | ")} |`;
  console.log(
    [`\n### ${title}\n`, line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n"),
  );
}

export type Row = string[];

/** A row for a figure that has a goal. */
export function against(name: string, shown: string, value: number, most: number, unit = "") {
  return [name, shown, `${most.toLocaleString("en")}${unit}`, value <= most ? "met" : "**missed**"];
}

export const GOAL_HEADER = ["Figure", "Measured", "Goal", ""];
