import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { type Agent, connect, startVred, tempFolder } from "../tests/support/processes.ts";
import { frontBridge } from "./instant-bridge.ts";
import { against, figure, GOAL_HEADER, median, printTable, race, residentMiB, timed } from "./measure.ts";

const STARTS = 11;
const CALLS = 500;
const TRANSPORTS = [
  ["stdio", "2025"],
  ["http", "2026"],
] as const;
export const GOAL = "review Carmine Candy and Torched Graphite from the rear";
export const READ = { name: "get_node_info", arguments: { unique_path: "Door_L" } };

async function buildBareServer() {
  const outdir = tempFolder();
  const entryPoints = [join(import.meta.dirname, "bare-server.ts")];
  const bundling = { bundle: true, splitting: true, minify: true, format: "esm", platform: "node" } as const;
  await build({ entryPoints, outdir, outExtension: { ".js": ".mjs" }, ...bundling });
  return join(outdir, "bare-server.mjs");
}

/** Spawn to the first tool list, and memory a moment later. */
async function startUp(options: Parameters<typeof connect>[0]) {
  const start = performance.now();
  const agent = await connect(options);
  await agent.client.listTools();
  const ms = performance.now() - start;
  await sleep(200);
  const mib = residentMiB(agent.pid);
  await agent.client.close();
  return { ms, mib };
}

/** The router and its search index load with the first call that needs them. */
async function firstCallRow(options: Parameters<typeof connect>[0]) {
  const [times, sizes] = [[] as number[], [] as number[]];
  for (let run = 0; run < 5; run++) {
    const agent = await connect(options);
    times.push(await timed(() => agent.call("set_goal", { goal: GOAL })));
    sizes.push(residentMiB(agent.pid));
    await agent.client.close();
  }
  return [
    "The first `set_goal`, and memory after it",
    `${figure(median(times))} ms, ${figure(median(sizes))} MiB`,
    "",
    "",
  ];
}

async function tokenRows(agent: Agent) {
  const { tools } = await agent.client.listTools();
  const reply = async (name: string, args: object) => (await agent.raw(name, args)).content[0].text;
  const ready = await reply("set_goal", { goal: GOAL });
  const others = [
    await reply("set_goal", { goal: "do a variant review" }),
    await reply("set_goal", { goal: "raise the hood by 20 mm" }),
  ];
  const statuses = [
    await reply("get_status", {}),
    await reply("get_status", { flow_id: JSON.parse(ready).guided_flow_state.flow_id }),
  ];
  const row = (name: string, texts: string[], most: number) => {
    const counts = texts.map((text) => countTokens(text));
    return against(
      name,
      counts.map((count) => count.toLocaleString("en")).join(" / "),
      Math.max(...counts),
      most,
    );
  };
  return [
    row(
      "Tool list, tokens",
      [
        JSON.stringify(
          tools.map(({ name, description, inputSchema }: any) => ({ name, description, inputSchema })),
        ),
      ],
      1150,
    ),
    row("Instructions, tokens", [agent.client.getInstructions()], 250),
    row("`set_goal` reply, tokens: ready", [ready], 400),
    row("`set_goal` reply with a brief, tokens: needs input / no macro", others, 1400),
    row("`get_status` reply, tokens: without / with a flow", statuses, 400),
  ];
}

async function callsForReview(agent: Agent) {
  const inputs = { width: 320, height: 180 };
  let reply = await agent.call("set_goal", {
    goal: "review all paints from the front, the rear and the top",
    inputs,
  });
  let calls = 1;
  for (; reply.guided_flow_state.current_step !== "completed"; calls++)
    reply = await agent.run(reply.handoff.next_call);
  return against(`Calls for a review of ${reply.total} images`, `${calls}`, calls, 2);
}

async function callTimes(bare: Agent, ours: Agent) {
  const bareCall = (agent: Agent, name: string, args: object) => () =>
    agent.client.callTool({ name, arguments: args });
  await ours.call("call_tool", READ);
  return race(CALLS, {
    empty: bareCall(bare, "empty_0", {}),
    relay: bareCall(bare, "relay", {}),
    read: bareCall(ours, "call_tool", READ),
    search: bareCall(ours, "search_tools", { query: "make the roof invisible" }),
    goal: bareCall(ours, "set_goal", { goal: GOAL }),
  });
}

async function measureHeadline(transports: readonly (typeof TRANSPORTS)[number][]) {
  const command = await buildBareServer();
  const vred = await startVred();
  const instant = await frontBridge(vred.port, true);
  const guided = { profile: "llm-guided", env: { ...vred.env, VRED_PORT: `${instant.port}` } } as const;

  const starts = { bare: [] as { ms: number; mib: number }[], ours: [] as { ms: number; mib: number }[] };
  for (let run = 0; run < STARTS; run++) {
    starts.bare.push(await startUp({ command }));
    starts.ours.push(await startUp(guided));
  }
  const ratio = (name: string, ours: number, bare: number, unit: string, most: number) =>
    against(
      name,
      `${figure(ours)} ${unit}, ${(ours / bare).toFixed(2)}× the bare ${figure(bare)}`,
      ours / bare,
      most,
      "×",
    );
  const startRow = (name: string, key: "ms" | "mib", unit: string, most: number) =>
    ratio(
      name,
      median(starts.ours.map((each) => each[key])),
      median(starts.bare.map((each) => each[key])),
      unit,
      most,
    );

  const real = await connect({ profile: "llm-guided", env: vred.env });
  const rows = [...(await tokenRows(real)), await callsForReview(real)];
  rows.push(startRow("Start to tool list", "ms", "ms", 1.5), startRow("Idle memory", "mib", "MiB", 1.2));
  rows.push(await firstCallRow(guided));
  for (const [transport, era] of transports) {
    const times = await callTimes(
      await connect({ command, transport, era, env: guided.env }),
      await connect({ ...guided, transport, era }),
    );
    rows.push(
      ratio(`A routed read with an instant bridge, ${transport}`, times.read, times.empty, "ms", 2),
      [
        "… the bare server making one such request",
        `${figure(times.relay)} ms, ${(times.relay / times.empty).toFixed(2)}×`,
        "",
        "",
      ],
      ratio(`\`search_tools\`, ${transport}`, times.search, times.empty, "ms", 4),
      ratio(`\`set_goal\`, ${transport}`, times.goal, times.empty, "ms", 20),
    );
  }
  return rows;
}

export async function headline() {
  printTable("Beside a bare SDK server", GOAL_HEADER, await measureHeadline(TRANSPORTS));
}

/** The rows that the README quotes. */
export async function headlineGoals() {
  const rows = await measureHeadline([TRANSPORTS[0]]);
  return rows.filter(([name]) => /^(Tool list|Start|Idle|The first|A routed|…)/.test(name!));
}
