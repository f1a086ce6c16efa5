/** The figures that the manual and the README quote, in one table and a few minutes. */
import { setTimeout as sleep } from "node:timers/promises";
import { cleanUp, connect, startVred } from "../tests/support/processes.ts";
import type { LargeSceneSpec } from "../tests/support/scenes.ts";
import { benchScene } from "./cases.ts";
import { frameRows, nodeRows } from "./growth.ts";
import { GOAL, headlineGoals, READ } from "./headline.ts";
import {
  against,
  completed,
  figure,
  GOAL_HEADER,
  printTable,
  type Row,
  residentMiB,
  timed,
} from "./measure.ts";

const NODES = 10_000;
/** Each with half the calls a node that version 0.1.0 made. */
const WHOLE_READS = [
  ["checkpoint", "create_checkpoint", {}, 12.5],
  ["health report", "get_scene_health_report", {}, 9],
  ["scope graph", "scene_scope_graph", { unique_paths: ["Model"] }, 8.5],
] as const;
const CHAINS = { chain: "groups", nested: "parts" } as const;

const TURN_ALL =
  "from PySide6.QtGui import QVector3D\n" +
  "for each in node('Model').getChildrenRecursive(): each.setRotationAsEuler(QVector3D(10, 20, 30))";

async function wholeReads(nodes: number, shape: LargeSceneSpec["shape"], preparation = "") {
  const vred = await startVred({ scene: benchScene(nodes, shape) });
  await vred.py(preparation);
  const agent = await connect({ env: vred.env });
  const costs = [];
  for (const [, tool, args] of WHOLE_READS) {
    await vred.value("sim.api_calls()");
    const times = [await timed(() => agent.call(tool, args))];
    const calls = await vred.value("sim.api_calls()");
    while (times.length < 5) times.push(await timed(() => agent.call(tool, args)));
    costs.push({ calls, ms: Math.min(...times) });
  }
  await cleanUp();
  return costs;
}

/** The scene of a tenth of the size has the same materials and variant sets, so their calls cancel out. */
function perNode(large: { calls: number }, small: { calls: number }) {
  return Number(((large.calls - small.calls) / (0.9 * NODES)).toFixed(1));
}

async function readRows(): Promise<Row[]> {
  const [flat, few] = [await wholeReads(NODES, "flat"), await wholeReads(NODES / 10, "flat")];
  const rows = WHOLE_READS.map(([name, , , most], index) => {
    const each = perNode(flat[index]!, few[index]!);
    return against(`VRED API calls a node: ${name}`, `${each}`, each, most);
  });
  const turned = [
    await wholeReads(NODES, "balanced", TURN_ALL),
    await wholeReads(NODES / 10, "balanced", TURN_ALL),
  ];
  const each = perNode(turned[0]![0]!, turned[1]![0]!);
  rows.push(
    against("… a checkpoint of a tree in which every node is rotated", `${each}`, each, WHOLE_READS[0][3]),
  );
  for (const [shape, links] of Object.entries(CHAINS)) {
    const deep = await wholeReads(NODES, shape as keyof typeof CHAINS);
    const ratios = deep.map(({ ms }, index) => ms / flat[index]!.ms);
    const shown = ratios.map((ratio) => `${ratio.toFixed(2)}×`).join(" / ");
    const name = `Those three on one chain of 10,000 ${links}, against flat`;
    rows.push(against(name, shown, Math.max(...ratios), 1.5, "×"));
  }
  return rows;
}

async function reviewRows(): Promise<Row[]> {
  const vred = await startVred();
  const agent = await connect({ env: vred.env, elicit: () => true });
  const size = { width: 320, height: 180 };
  // A bare render includes the simulator's drawing, which stands for VRED's own work.
  await vred.py(
    "import time; spent = []; draw = vrMovieExport.createSnapshotFast; sim.render_seconds = 1; " +
      "vrMovieExport.createSnapshotFast = lambda path: " +
      "(spent.append(-time.perf_counter()), draw(path), spent.append(time.perf_counter()))[1]",
  );
  const viewpoints = ["front", "rear", "left", "right", "top"];
  const ms = await timed(() =>
    completed(agent, "stage_variant_review", { variant_groups: ["Paint"], viewpoints, ...size }),
  );
  const ratio = ms / 1000 / (await vred.value("sum(spent)"));
  return [
    against(
      "A review of 20 images against its bare renders, at 1 s each",
      `${ratio.toFixed(3)}×`,
      ratio,
      1.05,
      "×",
    ),
  ];
}

async function previewRows(): Promise<Row[]> {
  const agent = await connect({ env: (await startVred({ scene: benchScene(NODES, "flat") })).env });
  const ways = {
    "`isolate`": (isolate: string[]) => ({ isolate }),
    "a `setup` step": (unique_paths: string[]) => ({
      setup: [{ tool: "isolate_parts", arguments: { unique_paths } }],
    }),
  };
  const rows = [];
  for (const [way, shot] of Object.entries(ways)) {
    const shots = Array.from({ length: 1000 }, (_, index) => ({
      viewpoint: "front",
      ...shot([`Part_${index}`]),
    }));
    const seconds = (await timed(() => agent.call("stage_variant_review", { shots, dry_run: true }))) / 1000;
    rows.push(
      against(
        `Preview of 1,000 shots on 10,000 nodes, isolated by ${way}`,
        `${figure(seconds)} s`,
        seconds,
        5,
        " s",
      ),
    );
  }
  return rows;
}

async function memoryRows(): Promise<Row[]> {
  const agent = await connect({ profile: "llm-guided", env: (await startVred()).env });
  for (let round = 0; round < 200; round++) {
    await agent.call("call_tool", READ);
    await agent.call("search_tools", { query: "make the roof invisible" });
    await agent.call("set_goal", { goal: GOAL });
  }
  await sleep(200);
  const mib = residentMiB(agent.pid);
  return [against("Memory after 600 guided calls", `${figure(mib)} MiB`, mib, 80, " MiB")];
}

const GROUPS = {
  reads: readRows,
  frames: frameRows,
  review: reviewRows,
  preview: previewRows,
  memory: memoryRows,
  start: headlineGoals,
  nodes: nodeRows,
};

/** `only` names some of the groups, as in `goals:memory,start`. */
export async function goals(only?: string[]) {
  const rows: Row[] = [];
  for (const [name, measure] of Object.entries(GROUPS))
    if (only?.includes(name) ?? true) rows.push(...(await measure().finally(cleanUp)));
  printTable("Goals", GOAL_HEADER, rows);
}
