import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSettings } from "../src/config/settings.ts";
import { Route } from "../src/router/route.ts";
import { Vred } from "../src/vred/client.ts";
import { Instances } from "../src/vred/instances.ts";
import { BRIDGE, reloadBridge } from "./support/bridge.ts";
import {
  confirmed,
  connect,
  onCleanup,
  runCommand,
  type Simulator,
  sceneFile,
  startVred,
  tempFolder,
} from "./support/studio.ts";

const lift = (height: number) => ({ unique_path: "Hood", value: [0, 0, height] });
const heightIn = (vred: Simulator) => vred.value('node("Hood").getTranslation().z()');
const idOf = (vred: Simulator): Promise<string> => vred.value(`${BRIDGE}.identity["instance"]`);

/** Two VREDs that were given one port and one file. `env` names no default. */
async function twoVreds() {
  const scene = sceneFile({ nodes: [{ name: "Hood", box: [1, 1, 1] }] });
  const options = { scene, env: { VRED_MCP_HOME: tempFolder() } };
  const first = await startVred(options);
  const second = await startVred({ ...options, port: first.port });
  const { VRED_PORT: _, ...env } = first.env;
  return { first, second, a: await idOf(first), b: await idOf(second), env, options };
}

test("calls ask which VRED, flows and records stay with theirs, and a restarted one inherits", async () => {
  const { first, second, a, b, env, options } = await twoVreds();
  const agent = await connect({ env, profile: "llm-guided" });
  const through = (name: string, args: object, more: object = {}) => ({ name, arguments: args, ...more });
  const { instances } = await agent.call("read_tool", { name: "list_instances" });
  expect(instances).toHaveLength(2);
  expect(instances).toContainEqual({
    id: b,
    port: second.port,
    scene: options.scene,
    version: expect.any(String),
  });

  const asked = { code: "INSTANCE_REQUIRED", details: { instances } };
  expect(await agent.fail("set_goal", { goal: "lift the hood" })).toMatchObject(asked);
  expect(await agent.fail("scene_scope_graph", { instance: "" })).toMatchObject(asked);
  expect((await agent.call("get_status")).connection).toMatchObject({ state: "several", instances });
  expect((await agent.call("get_status", { instance: second.port })).connection.instance).toBe(b);
  expect((await agent.fail("set_goal", { goal: "lift", instance: "nope" })).code).toBe("INSTANCE_NOT_FOUND");

  // The refusal's next_call keeps the instance, and the flow then leads by itself.
  const { next_call } = await agent.fail(
    "call_tool",
    through("set_node_translation", lift(5), { instance: a }),
  );
  const { flow_id } = (await agent.run(next_call)).guided_flow_state;
  const { checkpoint_id } = await agent.call("call_tool", through("create_checkpoint", {}, { instance: a }));
  const inFlow = through("set_node_translation", lift(5), { flow_id });
  const { change_id } = await agent.call("call_tool", inFlow);
  expect((await agent.fail("call_tool", { ...inFlow, instance: b })).code).toBe("CONFLICT");
  expect([await heightIn(first), await heightIn(second)]).toEqual([5, 0]);

  // The second VRED takes over the port of the first, with the same file open.
  await first.stop();
  await reloadBridge({ ...second, port: first.port });
  await second.py('node("Hood").setTranslation(QVector3D(0, 0, 5))');
  expect((await agent.fail("call_tool", inFlow)).code).toBe("INSTANCE_NOT_FOUND");
  for (const call of [
    through("undo_change", { change_id, force: true }),
    through("restore_checkpoint", { checkpoint_id, force: true }),
  ])
    expect((await agent.fail("call_tool", call)).message).toContain("another VRED");
  expect(await heightIn(second)).toBe(5);

  await reloadBridge(second);
  const restarted = await startVred({ ...options, port: first.port });
  await restarted.py('node("Hood").setTranslation(QVector3D(0, 0, 5))');
  await confirmed(agent, "call_tool", through("undo_change", { flow_id }));
  expect([await heightIn(restarted), await heightIn(second)]).toEqual([0, 5]);
  expect(readdirSync(join(first.home, "instances")).sort()).toEqual(
    [`${b}.json`, `${await idOf(restarted)}.json`].sort(),
  );
});

test("VRED_PORT names the default, a worker is no instance, and a server needs no shared home folder", async () => {
  const { first, second, a, b, env, options } = await twoVreds();
  await startVred({ ...options, env: { ...options.env, VRED_MCP_SCRIPT: "render.py" } });
  const call = (args: object, settings: Record<string, string>) =>
    runCommand(["call", "set_node_translation", JSON.stringify(args)], settings);
  await call(lift(1), first.env);
  await call({ ...lift(2), instance: b }, first.env);
  expect((await call(lift(3), env)).stdout).toContain("INSTANCE_REQUIRED");
  expect([await heightIn(first), await heightIn(second)]).toEqual([1, 2]);

  // As in a container. The first VRED's port stands in for 8765, which a test must not touch.
  const settings = loadSettings({ ...first.env, VRED_MCP_HOME: tempFolder() });
  const instances = new Instances({ ...settings, hasDefaultInstance: false });
  onCleanup(() => instances.close());
  const reach = async (named?: string) => {
    const vred = new Vred(Object.assign(new Route(instances), { named }));
    await vred.read({});
    return vred.scene.instance;
  };
  await expect(reach()).rejects.toMatchObject({
    code: "INSTANCE_REQUIRED",
    details: { instances: { length: 2 } },
  });
  expect([await reach(a), await reach(b)]).toEqual([a, b]);

  await first.py("import os, threading\nthreading.Timer(0.05, os._exit, [1]).start()");
  // A dying process closes its port a moment before it lets go of its entry.
  const found = async () => [
    (await instances.discover()).map(({ id }) => id),
    readdirSync(join(first.home, "instances")),
  ];
  await expect.poll(found).toEqual([[b], [`${b}.json`]]);
  const before = instances.roundTrips;
  expect(await reach()).toBe(b);
  expect(instances.roundTrips - before).toBe(1);
});
