import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect, ROOT, runCommand, startVred, studio, tempFolder } from "./support/studio.ts";

test("with VRED down it lists its tools and says how to bring the bridge up; then calls work", async () => {
  const gone = await startVred();
  await gone.stop();
  const agent = await connect({ profile: "llm-guided", env: gone.env });
  expect((await agent.client.listTools()).tools.length).toBeGreaterThan(3);
  const { connection } = await agent.call("get_status");
  expect(connection).toMatchObject({
    state: "unreachable",
    advice: expect.stringContaining("vred-mcp install"),
  });
  const ping = { name: "vred_ping" };
  expect(await agent.fail("call_tool", ping)).toMatchObject({
    code: "BRIDGE_UNREACHABLE",
    message: expect.stringContaining(`127.0.0.1:${gone.port}`),
  });

  await startVred({ port: gone.port });
  expect((await agent.call("call_tool", ping)).ok).toBe(true);
});

test("each kind of bad call gets its code, and changes nothing", async () => {
  const { vred, agent } = await studio();
  const before = await vred.state();
  const move = (args: object) =>
    agent.fail("set_node_translation", { unique_path: "Hood", value: [1, 2, 3], ...args });

  expect(await move({ value: "[1, 2]" })).toMatchObject({
    code: "INVALID_ARGUMENTS",
    details: { input_schema: { type: "object" } },
  });
  expect((await move({ value: "[NaN, 1, 1]" })).code).toBe("INVALID_ARGUMENTS");
  expect((await move({ value: [1e300, 1, 1] })).code).toBe("INVALID_ARGUMENTS");
  expect(await move({ dryrun: true })).toMatchObject({
    code: "INVALID_ARGUMENTS",
    message: expect.stringContaining("dryrun"),
  });
  expect((await move({ unique_path: "Wheels" })).code).toBe("INVALID_ARGUMENTS");
  expect((await move({ flow_id: "../settings" })).code).toBe("FLOW_NOT_FOUND");
  expect(await move({ unique_path: "Dor_L" })).toMatchObject({
    code: "NODE_NOT_FOUND",
    details: { missing: ["Dor_L"], near: expect.arrayContaining(["2:Car/1:Door_L"]) },
  });
  const shared = await move({ unique_path: "Mirror" });
  expect([shared.code, shared.details.candidates.length]).toEqual(["AMBIGUOUS_NAME", 2]);
  expect(await agent.fail("hide_node")).toMatchObject({
    code: "UNKNOWN_TOOL",
    details: { near: expect.arrayContaining(["hide_nodes"]) },
  });
  expect((await agent.fail("hide_nodes", { where: {} })).code).toBe("INVALID_ARGUMENTS");
  expect((await agent.fail("activate_variant", { name: "Carmine Candi" })).details.near).toEqual([
    "Carmine Candy",
  ]);

  const stranger = await connect({ env: { ...vred.env, VRED_BRIDGE_TOKEN: "another-token-0123456789" } });
  expect((await stranger.fail("hide_nodes", { unique_paths: ["Hood"] })).code).toBe("AUTHENTICATION_FAILED");
  expect(await vred.state()).toEqual(before);
});

test("arguments that arrive as JSON text, or null for none, are accepted", async () => {
  const { vred, agent } = await studio({ profile: "llm-guided" });
  const { flow_id } = (await agent.call("set_goal", { goal: "scale", macro: "manual", inputs: null }))
    .guided_flow_state;
  const args = JSON.stringify({
    unique_path: "Hood",
    value: "[2, 2, 2]",
    relative: "false",
    dry_run: "false",
  });
  await agent.call("call_tool", { name: "set_node_scale", arguments: args, flow_id });
  expect(await vred.value('node("Hood").getScale().toTuple()')).toEqual([2, 2, 2]);
});

test("structuredContent repeats the text, except on errors", async () => {
  const { agent } = await studio();
  const found = await agent.raw("find_nodes", { name: "door" });
  expect(found.structuredContent).toEqual(found.data);
  expect((await agent.raw("find_nodes", { nome: 1 })).structuredContent).toBeUndefined();
});

test("--simulate needs no set-up", async () => {
  const agent = await connect({ args: ["--simulate"], env: { VRED_MCP_HOME: tempFolder() } });
  expect((await agent.call("hide_nodes", { unique_paths: ["Roof"] })).changed).toBe(1);
});

test("the call command prints the reply, and exits 1 on an error", async () => {
  const { env } = await startVred();
  const found = await runCommand(["call", "find_nodes", '{"name": "Hood"}'], env);
  expect([found.code, JSON.parse(found.stdout).total]).toEqual([0, 1]);
  const failed = await runCommand(["call", "get_node_info", '{"unique_path": "Nope"}'], env);
  expect([failed.code, JSON.parse(failed.stdout).error.code]).toEqual([1, "NODE_NOT_FOUND"]);
});

test("the demo writes its review; without Python or a folder it says so in one line", async () => {
  const out = tempFolder();
  const demo = await runCommand(["demo", "--out", out]);
  expect([demo.code, demo.stdout]).toEqual([
    0,
    expect.stringMatching(/12 images.*review\.html.*The door is back/s),
  ]);
  const bare = await runCommand(["demo", "--out", out], { PATH: out, VRED_PYTHON: "" });
  expect([bare.code, bare.stderr]).toEqual([1, expect.stringMatching(/^vred-mcp: .*Python 3\.11.*\n$/)]);
  const stuck = await runCommand(["demo", "--out", join(ROOT, "package.json", "review")]);
  expect([stuck.code, stuck.stderr]).toEqual([1, expect.stringMatching(/^vred-mcp: .*--out\.\n$/)]);
});

test.each([
  [{ VRED_PORT: "eighty" }, "{}", "VRED_PORT"],
  [{ VRED_BRIDGE_TOKEN: "change-me-to-something-long" }, "{}", "VRED_BRIDGE_TOKEN"],
  [{}, '{"vred_allow_mutations": "maybe"}', "VRED_ALLOW_MUTATIONS"],
  [{}, '{"VRED_ALOW_SAVE": true}', "VRED_ALOW_SAVE"],
  [{}, '{"VRED_ALLOWED_SAVE_DIR": "C:\\temp"}', "VRED_ALLOWED_SAVE_DIR"],
  [{}, '{"VRED_PORT": 1,}', "settings.json"],
])("a bad setting stops start-up with one line that names it: %j %s", async (env, file, name) => {
  const home = tempFolder();
  writeFileSync(join(home, "settings.json"), file);
  const { code, stderr } = await runCommand([], { VRED_MCP_HOME: home, ...env });
  expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining(name)]]);
});

test("an unexpected error's stack trace names the source's function and file", async () => {
  const NODE_OPTIONS = "--import=data:text/javascript,console.log=()=>null.defect";
  const env = { VRED_MCP_HOME: tempFolder(), VRED_PORT: "none", NODE_OPTIONS };
  const { stderr } = await runCommand(["doctor"], env);
  expect(stderr).toMatch(/at (Module\.)?doctor \(.*src.cli.doctor\.ts:\d+:\d+\)/);
});

test("so does the one that is logged when a call fails unexpectedly, at the default log level", async () => {
  const NODE_OPTIONS = "--import=data:text/javascript,Date.parse=()=>null.defect";
  const env = { ...(await startVred()).env, VRED_MCP_HOME: tempFolder(), NODE_OPTIONS };
  const { stderr } = await runCommand(["call", "list_changes", "since=2027-01-01"], env);
  expect(JSON.parse(stderr).stack).toMatch(/at isSince \(.*src.changes.history\.ts:\d+:\d+\)/);
});
