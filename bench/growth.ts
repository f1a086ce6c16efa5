import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cleanUp, connect, startVred, tempFolder } from "../tests/support/processes.ts";
import { benchScene } from "./cases.ts";
import { frontBridge } from "./instant-bridge.ts";
import { against, figure, GOAL_HEADER, peakMiB, percentile, printTable, race, timed } from "./measure.ts";

const NUDGE = { unique_path: "Hood", value: [0, 0, 1], relative: true };

type Cost = { ms: number; mib: number };

function growthRow(name: string, small: Cost, large: Cost) {
  const [time, memory] = [large.ms / small.ms, large.mib / small.mib];
  const shown = `${time.toFixed(1)}× the time (${figure(small.ms)} to ${figure(large.ms)} ms), ${memory.toFixed(1)}× the memory`;
  return against(name, shown, Math.max(time, memory), 12, "×");
}

/** The best of three calls on a new server, and that server's peak memory. */
async function cost(env: Record<string, string>, tool: string, args: object): Promise<Cost> {
  const agent = await connect({ env, elicit: () => true });
  const times: number[] = [];
  for (let run = 0; run < 3; run++) times.push(await timed(() => agent.call(tool, args)));
  const mib = peakMiB(agent.pid);
  await agent.client.close();
  return { ms: Math.min(...times), mib };
}

export async function frameRows() {
  const vred = await startVred({ scene: benchScene(100_000, "balanced"), fps: 60 });
  const agent = await connect({ env: vred.env });
  const during = async (work: () => Promise<unknown>) => {
    await vred.py("sim.frame_times()");
    const ms = await timed(work);
    const frames: number[] = await vred.value("sim.frame_times()");
    return { ms, p95: percentile(frames, 0.95), worst: percentile(frames, 1) };
  };
  const idle = await during(() => sleep(2000));
  const busy = await during(() => agent.call("create_checkpoint"));
  const shown = `${figure(busy.p95)} ms, ${(busy.p95 / idle.p95).toFixed(2)}× idle; worst frame ${figure(busy.worst)} ms`;
  return [
    against(
      "A checkpoint of 100,000 nodes at 60 fps",
      `${figure(busy.ms / 1000)} s`,
      busy.ms / 1000,
      10,
      " s",
    ),
    against("Frame time meanwhile, 95th percentile", shown, busy.p95 / idle.p95, 1.5, "×"),
  ];
}

export async function nodeRows() {
  const costs: Cost[] = [];
  const trips: number[][] = [];
  for (const nodes of [10_000, 100_000]) {
    const vred = await startVred({ scene: benchScene(nodes, "balanced") });
    costs.push(await cost(vred.env, "get_scene_health_report", {}));
    const front = await frontBridge(vred.port, false);
    const agent = await connect({ env: { ...vred.env, VRED_PORT: `${front.port}` } });
    await agent.call("get_scene_health_report");
    const reads = front.requests;
    await agent.call("hide_nodes", { where: { name: "Part_1" } });
    trips.push([reads, front.requests - reads]);
    await cleanUp();
  }
  const most = (kind: number) => Math.max(...trips.map((each) => each[kind]!));
  return [
    against("Round trips for a read of every node", `${most(0)}`, most(0), 1),
    against("Round trips for an edit of a ninth of the parts", `${most(1)}`, most(1), 2),
    growthRow("Health report, 10,000 to 100,000 nodes", costs[0]!, costs[1]!),
  ];
}

async function imageRows() {
  const vred = await startVred();
  const review = (variant_groups: string[], viewpoints: string[]) =>
    cost(vred.env, "stage_variant_review", { variant_groups, viewpoints, width: 640, height: 360 });
  const few = await review(["Paint"], ["front", "rear"]);
  const many = await review(["Paint", "Wheels", "Trim"], ["front", "rear", "left", "right", "top"]);
  return [growthRow("Review, 8 to 80 images", few, many)];
}

/** A home folder whose journal has that many records, copied from a real one. */
async function homeWithRecords(env: Record<string, string>, records: number) {
  const filled = { ...env, VRED_MCP_HOME: tempFolder() };
  await (await connect({ env: filled })).call("set_node_translation", { ...NUDGE, unique_path: "Roof" });
  const folder = join(filled.VRED_MCP_HOME, "journal");
  const record = JSON.parse(
    readFileSync(join(folder, readdirSync(folder).find((name) => name.endsWith(".json"))!), "utf8"),
  );
  for (let copy = 1; copy < records; copy++) {
    const id = `chg_${String(copy).padStart(20, "0")}`;
    writeFileSync(join(folder, `${id}.json`), JSON.stringify({ ...record, id }));
  }
  return filled;
}

async function journalRows() {
  const { env } = await startVred();
  const [few, many] = [
    await connect({ env: await homeWithRecords(env, 10) }),
    await connect({ env: await homeWithRecords(env, 10_000) }),
  ];
  const times = await race(100, {
    few: () => few.call("set_node_translation", NUDGE),
    many: () => many.call("set_node_translation", NUDGE),
  });
  const ratio = times.many / times.few;
  const scan = async (records: number) =>
    cost(await homeWithRecords(env, records), "list_changes", { status: "applied" });
  return [
    against(
      "An edit with 10,000 records in the journal, against 10",
      `${figure(times.many)} ms against ${figure(times.few)} ms`,
      ratio,
      1.1,
      "×",
    ),
    growthRow("Reading the whole journal, 1,000 to 10,000 records", await scan(1000), await scan(10_000)),
  ];
}

export async function growth() {
  const rows = [];
  for (const part of [frameRows, nodeRows, imageRows, journalRows])
    rows.push(...(await part().finally(cleanUp)));
  printTable("Frames, round trips and growth", GOAL_HEADER, rows);
}
