/**
 * Kinds of fault that users have reported against similar products. A closed application, stringified
 * arguments, and stale or blank images are in server.test.ts and review.test.ts.
 */
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { VERSION } from "../src/config/package.ts";
import { BRIDGE, reloadBridge, rpc, showDialog } from "./support/bridge.ts";
import { dropReply, EVERY_TRY, startProxy } from "./support/proxy.ts";
import type { SceneSpec } from "./support/scenes.ts";
import {
  connect,
  onCleanup,
  sceneFile,
  startVred,
  studio,
  tempFolder,
  type VredOptions,
} from "./support/studio.ts";

const MOVE = { unique_path: "Hood", value: [0, 0, 100], relative: true };
const HEIGHT = 'node("Hood").getTranslation().z()';
const SMALL = { width: 160, height: 90 };

async function behindProxy(options: VredOptions = {}, byteByByte = false) {
  const vred = await startVred(options);
  const proxy = await startProxy(vred.port, { byteByByte });
  return { vred, proxy, agent: await connect({ env: { ...vred.env, ...proxy.env } }) };
}

describe("double execution", () => {
  test("a relative move and a !Next set take effect once, whoever sends them again", async () => {
    const scene: SceneSpec = {
      nodes: [
        { name: "Hood", box: [1, 1, 1] },
        { name: "Roof", type: "switch", children: [..."ABCDEFG"].map((name) => ({ name })) },
      ],
      variantSets: [{ name: "Next", states: [{ target: "Roof", state: "!Next" }] }],
    };
    const { vred, proxy, agent } = await behindProxy({ scene: sceneFile(scene) });
    const calls = [
      ["set_node_translation", MOVE, `${HEIGHT} / 100`],
      ["activate_variant", { name: "Next" }, 'node("Roof").getChoice()'],
    ] as const;
    for (const [tool, args, timesApplied] of calls) {
      proxy.intercept(dropReply);
      await agent.call(tool, args);
      expect(await vred.value(timesApplied)).toBe(1);

      proxy.intercept(dropReply, EVERY_TRY);
      const { details } = await agent.fail(tool, args);
      // Any other call may settle the record before the agent tries again.
      await agent.call("list_changes");
      expect((await agent.call(tool, args)).change_id).toBe(details.change_id);
      expect(await vred.value(timesApplied)).toBe(2);

      await agent.call(tool, args);
      expect(await vred.value(timesApplied)).toBe(3);
    }
  });

  test("a retry after the bridge was reloaded, or after the artist stepped in, is not applied either", async () => {
    const { vred, proxy, agent } = await behindProxy();
    proxy.intercept((forward) => forward().then(() => reloadBridge(vred).then(() => undefined)));
    expect((await agent.fail("set_node_translation", MOVE)).details.outcome).toBe("unknown");
    expect((await agent.call("set_node_translation", MOVE)).verified).toBe(true);
    expect(await vred.value(HEIGHT)).toBe(100);

    proxy.intercept(dropReply, EVERY_TRY);
    await agent.fail("set_node_translation", MOVE);
    await vred.py('node("Hood").setTranslation(QVector3D(0, 0, 5))');
    expect((await agent.call("set_node_translation", MOVE)).verified).toBe(false);
    expect(await vred.value(HEIGHT)).toBe(5);
  });

  test("an import that is still at work is not started again", async () => {
    const folder = tempFolder();
    const { vred, proxy, agent } = await behindProxy({
      fps: 4,
      env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: folder },
    });
    await agent.call("export_nodes", { unique_paths: ["Hood"], path: "hood.osb" });
    // Without its signal the import never ends, as a large one seems not to.
    await vred.py("vrFileIOService.importFinished.emit = lambda *_: None");
    proxy.intercept((forward) => forward({ timeout_ms: 1000 }), 1, /import/);
    const { details } = await agent.fail("import_files", { paths: ["hood.osb"] });
    expect(await agent.fail("import_files", { paths: ["hood.osb"] })).toMatchObject({
      code: "CONFLICT",
      details: { change_id: details.change_id },
    });
  });
});

test("late completion: queued work never runs, and started work can be looked up", async () => {
  const { vred, proxy, agent } = await behindProxy();
  proxy.intercept(async (forward) => {
    const answer = await showDialog(vred);
    return forward({ timeout_ms: 20 }).finally(answer);
  });
  expect(await agent.fail("set_node_translation", MOVE)).toMatchObject({
    code: "REQUEST_TIMEOUT",
    details: { outcome: "never_started" },
  });
  await agent.call("vred_ping");
  expect(await vred.value(HEIGHT)).toBe(0);

  await vred.py('sim.stall("setTranslation", 1.5)');
  proxy.intercept((forward) => forward({ timeout_ms: 500 }));
  const late = await agent.fail("set_node_translation", MOVE);
  expect([late.code, late.message]).toEqual(["REQUEST_TIMEOUT", expect.stringContaining("still working")]);
  expect(await vred.value(HEIGHT)).toBe(100);
  expect(await agent.run(late.next_call)).toMatchObject({
    status: "applied",
    changes: [{ after: { translation: [0, 0, 100] } }],
  });
});

test("crossed replies: after a time-out, 50 overlapping calls each get their own", async () => {
  const names = Array.from({ length: 50 }, (_, index) => `Marker_${index}`);
  const vred = await startVred({ scene: sceneFile({ nodes: names.map((name) => ({ name })) }) });
  const proxy = await startProxy(vred.port);
  const agent = await connect({ env: { ...vred.env, ...proxy.env, VRED_TIMEOUT_MS: "1500" } });
  let deliver = () => {};
  proxy.intercept((forward) => new Promise((resolve) => (deliver = () => resolve(forward()))), 1, /read/);
  expect((await agent.fail("find_nodes", { name: "Marker" })).code).toBe("REQUEST_TIMEOUT");
  const replies = Promise.all(names.map((name) => agent.call("find_nodes", { name, match: "exact" })));
  deliver();
  expect((await replies).map(({ nodes }) => nodes.map(({ name }: any) => name).join())).toEqual(names);
});

test("non-ASCII names survive byte-by-byte delivery and a legacy code page", async () => {
  const home = join(tempFolder(), "Jürgen 左");
  mkdirSync(home);
  const legacy = { LC_ALL: "C", PYTHONUTF8: "0", PYTHONCOERCECLOCALE: "0", PYTHONIOENCODING: "cp1252" };
  const scene = sceneFile({ nodes: [{ name: "Tür_außen" }, { name: "ドア左" }] });
  const { vred, agent } = await behindProxy({ scene, env: { ...legacy, VRED_MCP_HOME: home } }, true);
  expect(await vred.value('__import__("sys").flags.utf8_mode')).toBe(0);
  await agent.call("hide_nodes", { unique_paths: ["Tür_außen", "ドア左"] });
  const { change_id } = await agent.call("create_material", { name: "漆 🚗 Grün" });
  expect(await vred.value('[node(n).getVisibilityFlag() for n in ("Tür_außen", "ドア左")]')).toEqual([
    false,
    false,
  ]);
  expect((await vred.state()).materials.at(-1).name).toBe("漆 🚗 Grün");
  expect((await agent.call("list_changes", { change_id })).changes[0].material).toBe("漆 🚗 Grün");
});

test("reload leak: after 20 loads one listener and one timer remain, running the new code", async () => {
  const { vred, agent } = await studio();
  await agent.call("vred_ping");
  await vred.py('import sys\ndel sys.modules["vred_mcp_bridge.operations"].OPERATIONS["apply"]');
  for (let load = 0; load < 20; load++) await reloadBridge(vred, load % 2 === 0);
  const listeners = '[t.name for t in __import__("threading").enumerate()].count("vred-mcp bridge")';
  expect(await vred.value(`[sim.timer_count(), ${listeners}]`)).toEqual([1, 1]);
  await vred.py("sim.open()");
  await agent.call("set_node_translation", MOVE);
  expect(await vred.value(`[sim.timer_count(), ${HEIGHT}]`)).toEqual([1, 100]);
});

test("container networking: the host setting is used and named, proxies are not, and the bridge stays on loopback", async () => {
  let proxied = 0;
  const office = createServer((socket) => socket.destroy()).on("connection", () => proxied++);
  await once(office.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => office.close());
  const url = `http://127.0.0.1:${(office.address() as AddressInfo).port}`;
  const proxies = {
    HTTP_PROXY: url,
    http_proxy: url,
    ALL_PROXY: url,
    NO_PROXY: "",
    no_proxy: "",
    NODE_USE_ENV_PROXY: "1",
  };
  const vred = await startVred({ env: { ...proxies, VRED_HOST: "0.0.0.0" } });
  expect(await vred.value(`${BRIDGE}.listener.server_address[0]`)).toBe("127.0.0.1");

  const agent = await connect({ env: { ...vred.env, VRED_HOST: "localhost" } });
  expect([(await agent.call("vred_ping")).ok, proxied]).toEqual([true, 0]);
  await vred.stop();
  const gone = await connect({ env: { ...vred.env, VRED_HOST: "localhost" } });
  expect(await gone.fail("vred_ping")).toMatchObject({
    message: expect.stringContaining(`localhost:${vred.port}`),
    details: { outcome: "never_started" },
  });
});

test("separate file systems: a picture travels as bytes, and no path of one side reaches the other", async () => {
  const [temp, home] = [tempFolder(), tempFolder()];
  const vred = await startVred({ env: { TMPDIR: temp, TEMP: temp } });
  const proxy = await startProxy(vred.port);
  const agent = await connect({ env: { ...vred.env, ...proxy.env, VRED_MCP_HOME: home } });
  let traffic = "";
  proxy.intercept(
    async (forward, request) => {
      const reply = await forward();
      traffic += JSON.stringify(request) + reply;
      return reply;
    },
    Number.POSITIVE_INFINITY,
    /./,
  );
  const { data, images } = await agent.raw("capture_screenshot", { path: "view.png" });
  expect([images.length, existsSync(data.path), readdirSync(temp)]).toEqual([1, true, []]);
  expect(traffic).toContain("screenshot");
  for (const folder of [temp, home]) expect(traffic).not.toContain(folder);
});

test("modal dialog: status answers while the main thread is blocked, and names the likely cause", async () => {
  const { vred, agent } = await studio();
  const answer = await showDialog(vred);
  const waiting = Promise.all(Array.from({ length: 120 }, () => agent.call("vred_ping")));
  await expect
    .poll(async () => (await agent.call("get_status")).connection, { timeout: 20_000, interval: 250 })
    .toMatchObject({ state: "busy", advice: expect.stringMatching(/^No frame.*dialog/) });
  await answer();
  await waiting;
  expect((await agent.call("get_status")).connection.state).toBe("connected");
});

test("version mismatch: an older bridge is found out before any edit, with both versions and the remedy", async () => {
  const { vred, agent } = await studio();
  await agent.call("set_node_translation", MOVE);
  const before = await vred.state();
  const mismatch = {
    code: "UNSUPPORTED_OPERATION",
    message: expect.stringContaining("vred-mcp install"),
    details: { bridge_version: "0.0.1", server_version: VERSION },
  };
  await vred.py(`${BRIDGE}.identity["version"] = "0.0.1"
import sys
del sys.modules["vred_mcp_bridge.operations"].OPERATIONS["picture"]`);
  const review = { variant_sets: ["Lagoon Blue"], viewpoints: ["Hero"], ...SMALL };
  expect(await agent.fail("stage_variant_review", review)).toMatchObject(mismatch);
  await vred.py(`${BRIDGE}.identity["protocol"] = 0`);
  expect(await agent.fail("restore_transform", { unique_paths: ["Hood"] })).toMatchObject(mismatch);
  expect(await vred.state()).toEqual(before);
});

test("two open instances: only the chosen scene changes, and the other's checkpoint and changes are refused", async () => {
  const env = { VRED_MCP_HOME: tempFolder() };
  const scene = sceneFile({ nodes: [{ name: "Hood", box: [1, 1, 1] }] });
  const [left, right] = await Promise.all([studio({ scene, env }), studio({ scene, env })]);
  const { checkpoint_id } = await left.agent.call("create_checkpoint");
  const { change_id } = await left.agent.call("set_node_translation", MOVE);
  expect([await left.vred.value(HEIGHT), await right.vred.value(HEIGHT)]).toEqual([100, 0]);

  await right.agent.call("set_node_translation", MOVE);
  expect((await right.agent.fail("restore_checkpoint", { checkpoint_id })).code).toBe("CONFLICT");
  expect((await right.agent.fail("undo_change", { change_id })).code).toBe("CONFLICT");
  expect(await right.vred.value(HEIGHT)).toBe(100);
});

test("re-entry: a redraw that runs VRED's timers lets no other job into a staged picture", async () => {
  const { vred, agent } = await studio();
  await vred.py('sim.stall("updateRender", 0.4)');
  let isDrawing = true;
  const picture = agent.call("render_image", { variant_sets: ["Aero Wheels"], ...SMALL }).finally(() => {
    isDrawing = false;
  });
  const seen = new Set<number>();
  while (isDrawing) {
    const { result } = await rpc(vred, "read", {
      wheels: { from: "nodes", refs: ["Wheels"], fields: ["choice"] },
    });
    seen.add(result.wheels.rows[0].choice);
  }
  await picture;
  expect([...seen]).toEqual([0]);
});
