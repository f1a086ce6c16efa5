import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { connect as openSocket } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BRIDGE, post, rpc, showDialog } from "./support/bridge.ts";
import { BRIDGE_TOKEN, connect, startVred, studio, tempFolder } from "./support/studio.ts";

test("the bridge refuses a wrong token, a foreign Host, a web page and a malformed body", async () => {
  const vred = await startVred({ env: { VRED_MAX_REQUEST_BYTES: "500000" } });
  const read = JSON.stringify({ id: "a", op: "read", args: {}, timeout_ms: 10_000 });
  const cases: [string | Buffer, object, number][] = [
    [read, { authorization: "" }, 401],
    [read, { authorization: "Bearer " }, 401],
    [read, { authorization: `Bearer ${BRIDGE_TOKEN.slice(0, -1)}` }, 401],
    [read, { authorization: `Bearer ${BRIDGE_TOKEN}ü` }, 401],
    [read, { host: "studio.example" }, 403],
    [read, { host: "127.0.0.1.example" }, 403],
    [read, { origin: "http://localhost" }, 403],
    [read, { "transfer-encoding": "chunked" }, 411],
    // The body never comes, so an answer shows that it was refused unread.
    ["", { "content-length": "500001" }, 413],
    [Buffer.alloc(8 * 2 ** 20), {}, 413],
    ["[".repeat(400_000), {}, 400],
    [Buffer.of(0xff, 0xfe, 0xfd), {}, 400],
    [read.replace("{}", '{"x": NaN}'), {}, 400],
    ["[]", {}, 400],
    [read, {}, 200],
  ];
  for (const [body, headers, status] of cases) {
    expect((await post(vred, body, headers)).status, `${body.slice(0, 60)} ${JSON.stringify(headers)}`).toBe(
      status,
    );
  }
  expect((await rpc(vred, "exec", { code: "1" })).error.code).toBe("UNSUPPORTED_OPERATION");

  const agent = await connect({ env: { ...vred.env, VRED_MAX_REQUEST_BYTES: "" } });
  const unique_paths = Array.from({ length: 900 }, (_, index) => `${index}`.padEnd(900, "x"));
  expect((await agent.fail("hide_nodes", { unique_paths })).message).toContain("VRED_MAX_REQUEST_BYTES");
});

test("the bridge will not start with a missing, short or placeholder token", async () => {
  const vred = await startVred();
  for (const token of ["", "short", "change-me-to-something-long", "x".repeat(32)]) {
    const reload = vred.py(`import os\nos.environ["VRED_BRIDGE_TOKEN"] = "${token}"\nsim.reload_plugins()`);
    await expect(reload).rejects.toThrow("VRED_BRIDGE_TOKEN must be a secret");
    expect(await vred.value("sim.timer_count()")).toBe(0);
  }
});

test("a slow sender is cut off and a full queue refuses, while others are served", async () => {
  const vred = await startVred();
  await vred.py('import sys\nsys.modules["vred_mcp_bridge.listener"].SENDING_S = 0.5');
  const slow = openSocket(vred.port, "127.0.0.1").on("error", () => {});
  slow.resume().write("POST /rpc HTTP/1.1\r\nX-Slow: ");
  const drip = setInterval(() => slow.write("a"), 50);
  const cutOff = new Promise((resolve) => slow.on("close", resolve));
  await once(slow, "connect");
  await vred.py("pass");
  await cutOff;
  clearInterval(drip);
  await vred.py('sys.modules["vred_mcp_bridge.listener"].SENDING_S = 10');

  const answer = await showDialog(vred);
  const requests = Array.from({ length: 201 }, () => rpc(vred, "read"));
  expect((await Promise.race(requests)).error.code).toBe("LIMIT_EXCEEDED");
  await answer();
  expect((await Promise.all(requests)).filter(({ result }) => result)).toHaveLength(200);
  expect(await vred.value(`${BRIDGE}.jobs.status()["open_jobs"]`)).toBe(0);
});

test("the bridge refuses edits and saves by itself, and an edit meant for another scene", async () => {
  const folder = tempFolder();
  const [closed, open] = await Promise.all([
    startVred({ env: { VRED_ALLOW_MUTATIONS: "false", VRED_ALLOWED_SAVE_DIR: folder } }),
    startVred(),
  ]);
  const before = await closed.state();
  const { scene, result } = await rpc(closed, "read", { hood: { from: "nodes", refs: ["Hood"] } });
  const changes = [
    { op: "set", target: result.hood.rows[0], property: "visible", before: true, after: false },
  ];
  const args = { label: "Hide", changes, path: "car.vpb", paths: ["car.vpb"] };
  for (const op of ["apply", "picture", "import", "upload"])
    expect((await rpc(closed, op, args, { epoch: scene.epoch })).error.code).toBe("MUTATIONS_DISABLED");
  for (const op of ["save", "export", "optimize", "load", "new_scene", "check_files"])
    expect((await rpc(closed, op, args, { epoch: scene.epoch })).error.code).toBe("SAVE_DISABLED");
  const agent = await connect({ env: { ...closed.env, VRED_ALLOW_SAVE: "true" } });
  expect((await agent.fail("save_scene_as", { path: "car.vpb" })).code).toBe("SAVE_DISABLED");

  for (const epoch of [scene.epoch, undefined])
    expect((await rpc(open, "apply", args, { epoch })).error.code).toBe("CONFLICT");
  expect([await closed.state(), await open.state(), readdirSync(folder)]).toEqual([before, before, []]);
});

test("neither side follows .. or a link out of its folder, and no output overwrites an earlier one", async () => {
  const root = tempFolder();
  const [allowed, outside] = [join(root, "allowed"), join(root, "outside")];
  for (const folder of [allowed, outside]) mkdirSync(folder);
  writeFileSync(join(allowed, "script.py"), "");
  const stems = ["../outside/a", join(outside, "a"), `${allowed}2/a`, "NUL"];
  const models = ["script.py", "*.fbx"];
  // Wine has no junctions.
  if (!process.env.WINEPREFIX) {
    symlinkSync(outside, join(allowed, "link"), "junction");
    stems.push("link/a", "link/deep/a");
  }
  // On Windows, a link to a file needs a privilege that users lack.
  if (process.platform !== "win32") {
    for (const type of ["vpb", "png"])
      symlinkSync(join(outside, `new.${type}`), join(allowed, `dangling.${type}`));
    symlinkSync(join(allowed, "script.py"), join(allowed, "script.fbx"));
    stems.push("dangling");
    models.push("script.fbx");
  }
  const { agent } = await studio({
    env: { VRED_ALLOW_SAVE: "true", VRED_ALLOWED_SAVE_DIR: allowed, VRED_ALLOWED_OUTPUT_DIR: allowed },
  });
  const code = async (tool: string, args: object) => (await agent.fail(tool, args)).code;
  for (const stem of stems) {
    expect(await code("save_scene_as", { path: `${stem}.vpb` }), stem).toBe("PATH_NOT_ALLOWED");
    expect(await code("capture_screenshot", { path: `${stem}.png` }), stem).toBe("PATH_NOT_ALLOWED");
  }
  for (const path of models)
    expect(await code("import_files", { paths: [path] }), path).toBe("PATH_NOT_ALLOWED");
  expect([readdirSync(outside), existsSync(`${allowed}2`)]).toEqual([[], false]);

  writeFileSync(join(allowed, "view.png"), "the artist's");
  const small = { width: 64, height: 64 };
  const review = { variant_sets: ["Lagoon Blue"], viewpoints: ["Hero"], ...small };
  const replies = await Promise.all(
    [1, 2].flatMap(() => [
      agent.call("render_image", { ...small, path: "view.png" }),
      agent.call("render_image", small),
      agent.call("stage_variant_review", review),
    ]),
  );
  expect(new Set(replies.map(({ path, images }) => path ?? images[0].path)).size).toBe(6);
  expect(readFileSync(join(allowed, "view.png"), "utf8")).toBe("the artist's");
});

test("a wildcard pattern that would make a regular expression backtrack for ever is answered", async () => {
  const name = "a".repeat(300);
  const { agent } = await studio({ scene: { nodes: [{ name }, { name: "[1](x)+" }] } });
  const total = async (name: string) => (await agent.call("find_nodes", { name, match: "wildcard" })).total;
  expect(await total(`${"*a".repeat(60)}*b`)).toBe(0);
  expect(await total(`${"*a?".repeat(60)}*`)).toBe(1);
  expect(await total("[1](?)+")).toBe(1);
});
