/** Many clients of one HTTP server, each reading, moving and putting back a part of its own. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type Agent,
  connect,
  MCP_TOKEN,
  startHttpServer,
  startVred,
  tempFolder,
} from "../support/processes.ts";
import { writeScene } from "../support/scenes.ts";

const CLIENTS = 50;

async function work(agent: Agent, index: number, until: number) {
  const name = `Part_${index}`;
  let calls = 0;
  do {
    const { nodes } = await agent.call("find_nodes", { name, match: "exact" });
    assert.deepEqual(
      nodes.map((node: any) => node.name),
      [name],
    );
    const value = [index + 1, calls, 0];
    const { change_id, changes } = await agent.call("set_node_translation", { unique_path: name, value });
    assert.deepEqual([changes[0].unique_path, changes[0].after.translation], [nodes[0].unique_path, value]);
    const undo = await agent.call("undo_change", { change_id });
    assert.deepEqual(undo.changes[0].before.translation, value);
    calls += 3;
  } while (Date.now() < until);
  return calls;
}

/** Gives the server's memory before, after a warm-up of a sixth of the time, and after the load. */
export async function runLoad(seconds: number) {
  const nodes = Array.from({ length: CLIENTS }, (_, index) => ({ name: `Part_${index}` }));
  const vred = await startVred({ scene: writeScene(join(tempFolder(), "parts.gltf"), { nodes }) });
  const start = await vred.state();
  const collector = pathToFileURL(join(import.meta.dirname, "collect.mjs"));
  const { url } = await startHttpServer({ ...vred.env, NODE_OPTIONS: `--import=${collector}` }, [
    "--profile",
    "manual",
  ]);
  const memory = async () => {
    const reply = await fetch(new URL("/metrics", url), {
      headers: { authorization: `Bearer ${MCP_TOKEN}` },
    });
    const metrics = await reply.text();
    const mib = (name: string) =>
      Math.round(Number(new RegExp(`^${name} (\\d+)`, "m").exec(metrics)![1]) / 2 ** 20);
    return {
      resident_mib: mib("process_resident_memory_bytes"),
      live_heap_mib: mib("nodejs_heap_size_used_bytes"),
    };
  };
  const agents = await Promise.all(
    nodes.map((_, index) => connect({ url, era: index % 2 ? "2025" : "2026" })),
  );
  const load = async (duration: number) => {
    const until = Date.now() + 1000 * duration;
    return (await Promise.all(agents.map((agent, index) => work(agent, index, until)))).reduce(
      (a, b) => a + b,
    );
  };

  const idle = await memory();
  await load(seconds / 6);
  const warm = await memory();
  const calls = await load(seconds);
  const after = await memory();
  assert.deepEqual(await vred.state(), start);
  return { clients: CLIENTS, calls, memory: { idle, warm, after } };
}
