import {
  type Agent,
  cleanUp,
  connect,
  runCommand,
  startVred,
  tempFolder,
} from "../tests/support/processes.ts";
import type { LargeSceneSpec } from "../tests/support/scenes.ts";
import { benchScene, CASES } from "./cases.ts";
import { figure, median, printTable } from "./measure.ts";

const SCENES: [number, LargeSceneSpec["shape"]][] = [
  [100, "balanced"],
  [10_000, "balanced"],
  [100_000, "balanced"],
  [10_000, "chain"],
  [10_000, "flat"],
  [10_000, "clones"],
];
const MAX_RUNS = 5;
const SLOWEST = 15;
/** A tool is timed again until its runs, with their preparation, have taken this long. */
const ENOUGH_MS = 150;
const KEEPS_ITS_CHANGE = /^(undo_change|restore_|save_|load_|new_|import_|export_|optimize_)/;

type Invoke = (tool: string, args: object) => Promise<any>;

function fail(message: string) {
  console.error(message);
  process.exitCode = 1;
}

function commandLine(env: Record<string, string>): Invoke {
  const invoke: Invoke = async (tool, args) => {
    const reply = JSON.parse((await runCommand(["call", tool, JSON.stringify(args)], env)).stdout);
    const confirm_token = reply.error?.details?.confirm_token;
    if (confirm_token) return invoke(tool, { ...args, confirm_token });
    if (reply.error) throw new Error(`${tool} failed: ${JSON.stringify(reply.error)}`);
    return reply;
  };
  return invoke;
}

/** Each edit is undone afterwards, so that every run does the same work. */
async function timeTool(tool: string, invoke: Invoke, helper: Agent, runs: number) {
  const times: number[] = [];
  for (const begun = performance.now(); times.length < runs && performance.now() - begun < ENOUGH_MS; ) {
    const given = CASES[tool]!;
    const args = typeof given === "function" ? await given(helper) : given;
    const start = performance.now();
    const { change_id, verified, not_verified } = await invoke(tool, args);
    times.push(performance.now() - start);
    if (verified === false && tool !== "finish_flow")
      throw new Error(`${tool} did not verify: ${not_verified}`);
    if (change_id && !KEEPS_ITS_CHANGE.test(tool)) await helper.call("undo_change", { change_id });
  }
  return median(times);
}

async function timeScene(nodes: number, shape: LargeSceneSpec["shape"], runs: number, tools: string[]) {
  const settings = {
    VRED_ALLOW_SAVE: "true",
    VRED_ALLOWED_SAVE_DIR: tempFolder(),
    VRED_ALLOW_LAUNCH: "true",
    VRED_EXECUTABLE: "simulator",
    LOG_LEVEL: "warn",
  };
  const { env } = await startVred({ scene: benchScene(nodes, shape), env: settings });
  const agreeing = { env, elicit: () => true };
  const helper = await connect(agreeing);
  const untimed = (await helper.client.listTools()).tools.filter(({ name }: any) => !(name in CASES));
  for (const { name } of untimed) fail(`bench/cases.ts has no case for ${name}.`);
  const interfaces = [
    (await connect(agreeing)).call,
    (await connect({ ...agreeing, transport: "http", era: "2026" })).call,
    commandLine(env),
  ];
  for (const invoke of interfaces) await invoke("set_goal", CASES.set_goal!);
  const times = new Map<string, number[]>();
  for (const tool of tools) {
    try {
      const each: number[] = [];
      for (const invoke of interfaces) each.push(await timeTool(tool, invoke, helper, runs));
      times.set(tool, each);
    } catch (error) {
      fail(`${tool} could not be timed: ${String(error).slice(0, 500)}`);
    }
  }
  return times;
}

/** One run of each tool on 10,000 nodes. `tools:a,b` times only those, and `tools:all` every scene. */
export async function everyTool(named?: string[]) {
  if (named?.includes("all")) return onEveryScene();
  const times = await timeScene(10_000, "balanced", 1, named ?? Object.keys(CASES));
  const slowest = [...times].sort(([, a], [, b]) => b[1]! - a[1]!).slice(0, SLOWEST);
  printTable(
    `The slowest of ${times.size} tools on 10,000 nodes, in ms`,
    ["Tool", "stdio", "HTTP", "Command line"],
    slowest.map(([tool, each]) => [`\`${tool}\``, ...each.map(figure)]),
  );
}

async function onEveryScene() {
  const columns: Map<string, number[]>[] = [];
  for (const [nodes, shape] of SCENES) {
    console.error(`Timing every tool on ${nodes} nodes, ${shape}`);
    columns.push(await timeScene(nodes, shape, MAX_RUNS, Object.keys(CASES)).finally(cleanUp));
  }
  printTable(
    "Every tool, in ms through stdio / HTTP / the command line",
    [
      "Tool",
      ...SCENES.map(
        ([nodes, shape]) => `${nodes.toLocaleString("en")}${shape === "balanced" ? "" : ` ${shape}`}`,
      ),
    ],
    Object.keys(CASES).map((tool) => [
      `\`${tool}\``,
      ...columns.map((cells) => cells.get(tool)?.map(figure).join(" / ") ?? "failed"),
    ]),
  );
}
