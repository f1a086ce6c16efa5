/** Paired clients of one HTTP server, spread over several VREDs. Each reads, moves and puts back a part of its own. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BRIDGE, showDialog } from "../support/bridge.ts";
import { pairDevice } from "../support/devices.ts";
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
const INSTANCES = 5;
const [KILLED, STALLED] = [0, 1];

interface Client {
  agent: Agent;
  index: number;
  /** The number of its VRED, which each part there has in its metadata. */
  vred: number;
  instance: string;
  flow_id: string;
}

async function work({ agent, index, vred, instance, flow_id }: Client, until: number) {
  const name = `Part_${index}`;
  let calls = 0;
  do {
    const seen = await agent.call("get_node_metadata", { unique_path: name, instance });
    assert.match(JSON.stringify(seen), new RegExp(`"${name} in VRED ${vred}"`));
    const value = [index + 1, calls, vred];
    const moved = await agent.call("set_node_translation", { unique_path: name, value, flow_id });
    assert.deepEqual([moved.guided_flow_state.flow_id, moved.changes[0].after.translation], [flow_id, value]);
    const undo = await agent.call("undo_change", { change_id: moved.change_id, instance });
    assert.deepEqual(undo.changes[0].before.translation, value);
    const record = await agent.call("list_changes", { change_id: moved.change_id, instance });
    assert.deepEqual([record.device, record.instance], [`device ${index}`, instance]);
    calls += 4;
  } while (Date.now() < until);
  return calls;
}

/** Every VRED has every client's part, so a call that went astray would not fail by itself. */
function startInstance(number: number, home: string) {
  const nodes = Array.from({ length: CLIENTS }, (_, index) => ({
    name: `Part_${index}`,
    metadata: { Place: `Part_${index} in VRED ${number}` },
  }));
  return startVred({
    scene: writeScene(join(tempFolder(), "parts.gltf"), { nodes }),
    fps: 200,
    env: { VRED_MCP_HOME: home },
  });
}

async function memoryOf(url: string) {
  const reply = await fetch(new URL("/metrics", url), { headers: { authorization: `Bearer ${MCP_TOKEN}` } });
  const metrics = await reply.text();
  const mib = (name: string) =>
    Math.round(Number(new RegExp(`^${name} (\\d+)`, "m").exec(metrics)![1]) / 2 ** 20);
  return {
    resident_mib: mib("process_resident_memory_bytes"),
    live_heap_mib: mib("nodejs_heap_size_used_bytes"),
  };
}

/**
 * After a warm-up, half of the time has all VREDs at work. For the other half one is killed under its
 * clients, and one stalls until the clients of the rest have finished.
 */
export async function runLoad(seconds: number) {
  const home = tempFolder();
  const vreds = await Promise.all(
    Array.from({ length: INSTANCES }, (_, number) => startInstance(number, home)),
  );
  const ids: string[] = await Promise.all(vreds.map((vred) => vred.value(`${BRIDGE}.identity["instance"]`)));
  const survivors = vreds.filter((_, number) => number !== KILLED);
  const start = await Promise.all(survivors.map((vred) => vred.state()));
  const { VRED_PORT: _, ...env } = vreds[0]!.env;
  const collector = pathToFileURL(join(import.meta.dirname, "collect.mjs"));
  const patience = { VRED_TIMEOUT_MS: `${Math.round(1000 * seconds) + 30_000}` };
  const { url } = await startHttpServer({ ...env, ...patience, NODE_OPTIONS: `--import=${collector}` }, [
    "--profile",
    "manual",
  ]);
  const clients = await Promise.all(
    Array.from({ length: CLIENTS }, async (_, index): Promise<Client> => {
      const token = await pairDevice(home, url, `device ${index}`);
      const agent = await connect({ url, token, era: index % 2 ? "2025" : "2026" });
      const vred = index % INSTANCES;
      const instance = ids[vred]!;
      const goal = await agent.call("set_goal", { goal: "move a part", macro: "manual", instance });
      return { agent, index, vred, instance, flow_id: goal.guided_flow_state.flow_id };
    }),
  );
  const load = async (some: Client[], duration: number) => {
    const until = Date.now() + 1000 * duration;
    return (await Promise.all(some.map((client) => work(client, until)))).reduce((a, b) => a + b);
  };
  const clientsOf = (number: number) => clients.filter(({ vred }) => vred === number);

  const idle = await memoryOf(url);
  await load(clients, seconds / 6);
  const warm = await memoryOf(url);
  const healthy = await load(clients, seconds / 2);

  const lost = clientsOf(KILLED).map(async (client) => {
    const gone = /BRIDGE_UNREACHABLE|INSTANCE_NOT_FOUND/;
    await assert.rejects(work(client, Number.POSITIVE_INFINITY), gone);
    await assert.rejects(work(client, 0), gone);
  });
  const resume = await showDialog(vreds[STALLED]!);
  const held = load(clientsOf(STALLED), 0);
  const rest = load(
    clients.filter(({ vred }) => vred !== KILLED && vred !== STALLED),
    seconds / 2,
  );
  process.kill(await vreds[KILLED]!.value("__import__('os').getpid()"), "SIGKILL");
  const [disturbed] = await Promise.all([rest, ...lost]);
  await resume();
  await held;

  const after = await memoryOf(url);
  assert.deepEqual(await Promise.all(survivors.map((vred) => vred.state())), start);
  const { instances } = await clients[0]!.agent.call("list_instances");
  assert.deepEqual(instances.map(({ id }: any) => id).sort(), ids.toSpliced(KILLED, 1).sort());
  return {
    clients: CLIENTS,
    instances: INSTANCES,
    calls: { healthy, disturbed },
    memory: { idle, warm, after },
  };
}
