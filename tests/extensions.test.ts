import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { documented, drop, extension } from "./support/extensions.ts";
import { BRIDGE_TOKEN, confirmed, connect, onCleanup, ROOT, studio, tempFolder } from "./support/studio.ts";

const COUNT = "import builtins; builtins.runs = getattr(builtins, 'runs', 0) + 1; return builtins.runs";
const names = (tools: { name: string }[]) => tools.map(({ name }) => name);

test("the examples are found, listed, validated and run, with no restart", async () => {
  const { vred, agent } = await studio();
  const builtIn = names((await agent.client.listTools()).tools);
  drop(vred.home, "extensions", "tag.py", readFileSync(join(ROOT, "examples/extensions/tag_nodes.py")));
  drop(vred.home, "extensions", "count.py", documented("python"));
  expect((await agent.call("count_children", { name: "Door_L" })).result).toEqual({ children: 4 });
  const added = (await agent.client.listTools()).tools.slice(builtIn.length);
  expect(added).toMatchObject([
    { name: "count_children", annotations: { readOnlyHint: true }, inputSchema: { required: ["name"] } },
    { name: "tag_nodes", annotations: { destructiveHint: true } },
  ]);

  const unique_paths = [await vred.value('node("Hood").getUniquePath()')];
  const tags = () => vred.value('vrMetadataService.getTags([node("Hood")])');
  for (const wrong of [{ unique_paths }, { unique_paths: [], tag: "a" }, { unique_paths, tag: "a", more: 1 }])
    expect((await agent.fail("tag_nodes", wrong)).code).toBe("INVALID_ARGUMENTS");
  const args = { unique_paths, tag: "approved" };
  expect((await agent.call("tag_nodes", { ...args, dry_run: true })).needs_confirmation).toHaveLength(1);
  expect(await tags()).not.toContain("approved");
  const reply = await confirmed(agent, "tag_nodes", args);
  expect(reply.result).toEqual({ tagged: 1 });
  expect(reply.verified).toBeUndefined();
  expect(await tags()).toContain("approved");
  expect((await agent.call("list_changes")).changes[0]).toMatchObject({
    tool: "tag_nodes",
    status: "applied",
  });
  expect((await agent.fail("undo_change", { change_id: reply.change_id })).code).toBe(
    "UNSUPPORTED_OPERATION",
  );

  const guided = await connect({ profile: "llm-guided", env: vred.env });
  await guided.call("get_status");
  expect((await guided.call("search_tools", { query: "mark it as approved" })).tools[0].name).toBe(
    "tag_nodes",
  );
  const counted = await guided.call("call_tool", { name: "count_children", arguments: { name: "Glass" } });
  expect(counted.result).toEqual({ children: 2 });
  rmSync(join(vred.home, "extensions/count.py"));
  expect((await guided.fail("call_tool", { name: "count_children" })).code).toBe("UNKNOWN_TOOL");
});

test("a bad extension is reported, and harms nothing else", async () => {
  const { vred, agent } = await studio();
  const files = {
    good: extension("good", "read", "return 1"),
    raises: extension("raises", "read", "raise KeyError('lost')"),
    exits: extension("exits", "read", "import sys; sys.exit(3)"),
    interrupts: extension("interrupts", "read", "raise KeyboardInterrupt"),
    opaque: extension("opaque", "read", "return object()"),
    nan: extension("nan", "read", "return float('nan')"),
    imports: `import not_installed\n${extension("imports", "read", "return 1")}`,
    half: extension("half", "edit", "raise ValueError('half way')"),
    syntax: "x = 1\ndef (:\n",
    computed: "\nOPERATION = dict(name='computed')\n",
    shadow: extension("hide_nodes", "read", "return 1"),
    effect: extension("effect", "harmless", "return 1"),
    schema: extension("schema", "read", "return 1", { a: { type: "colour" } }),
    reserved: extension("reserved", "edit", "return 1", { dry_run: { type: "boolean" } }),
  };
  for (const [name, text] of Object.entries(files)) drop(vred.home, "extensions", `${name}.py`, text);
  const before = await vred.state();

  const reported: string[] = (await agent.call("get_status")).not_loaded;
  expect(reported.map((line) => line.split(":")[0])).toEqual([
    "computed.py, line 2",
    "effect.py",
    "reserved.py",
    "schema.py",
    "shadow.py",
    "syntax.py, line 2",
  ]);
  const causes = {
    raises: "raises.py, line 3, failed: KeyError: 'lost'",
    exits: "SystemExit: 3",
    interrupts: "KeyboardInterrupt",
    opaque: "its result cannot be sent",
    nan: "its result cannot be sent",
    imports: "line 1, failed to load: ModuleNotFoundError",
    syntax: "syntax.py, line 2",
  };
  for (const [name, cause] of Object.entries(causes))
    expect((await agent.fail(name)).message).toContain(cause);
  await expect(confirmed(agent, "half")).rejects.toThrow("half way");
  expect((await agent.call("list_changes")).changes[0]).toMatchObject({ tool: "half", status: "unknown" });
  expect((await agent.call("good")).result).toBe(1);
  expect((await agent.call("hide_nodes", { unique_paths: ["Hood"], dry_run: true })).changed).toBe(1);
  expect(await vred.state()).toEqual(before);
});

test("one that edits needs both sides' leave, runs once for an id, and only as it was confirmed", async () => {
  const { vred, agent } = await studio();
  const locked = await studio({ env: { VRED_ALLOW_MUTATIONS: "false" } });
  for (const { home } of [vred, locked.vred])
    drop(home, "extensions", "bump.py", extension("bump", "edit", COUNT));
  for (const env of [
    { ...vred.env, VRED_ALLOW_MUTATIONS: "false" },
    { ...locked.vred.env, VRED_ALLOW_MUTATIONS: "true" },
  ])
    expect((await (await connect({ env })).fail("bump")).code).toBe("MUTATIONS_DISABLED");

  const send = async (port: number, path: string, body?: object): Promise<any> => {
    const request = body && { method: "POST", body: JSON.stringify({ timeout_ms: 9000, ...body }) };
    const headers = { authorization: `Bearer ${BRIDGE_TOKEN}` };
    return (await fetch(`http://127.0.0.1:${port}${path}`, { headers, ...request })).json();
  };
  const { epoch } = (await send(vred.port, "/rpc", { id: "a", op: "read", args: {} })).scene;
  const [{ file, revision }] = (await send(vred.port, "/health")).result.extensions;
  const request = { id: "b", op: "extension", epoch, args: { file, revision, arguments: {} } };
  expect((await send(locked.vred.port, "/rpc", request)).error.code).toBe("MUTATIONS_DISABLED");
  expect((await send(vred.port, "/rpc", { ...request, op: "extension_read" })).error.message).toMatch(
    "not a read",
  );
  for (const _ of [1, 2]) expect((await send(vred.port, "/rpc", request)).result).toEqual({ result: 1 });

  const { confirm_token } = (await agent.fail("bump")).details;
  drop(vred.home, "extensions", "bump.py", extension("bump", "edit", `${COUNT} * 100`));
  expect((await agent.fail("bump", { confirm_token })).code).toBe("CONFIRMATION_INVALID");
  expect((await send(vred.port, "/rpc", { ...request, id: "c" })).error.code).toBe("CONFLICT");
  expect((await confirmed(agent, "bump")).result).toBe(200);
});

test("with VRED silent both lists come, and the guided one never asks it", async () => {
  let connections = 0;
  const silent = createServer((socket) => {
    connections++;
    socket.on("error", () => {}).resume();
  }).listen(0, "127.0.0.1");
  await once(silent, "listening");
  onCleanup(() => silent.close());
  const VRED_PORT = `${(silent.address() as AddressInfo).port}`;
  const env = { VRED_MCP_HOME: tempFolder(), VRED_BRIDGE_TOKEN: BRIDGE_TOKEN, VRED_PORT };
  expect(names((await (await connect({ profile: "llm-guided", env })).client.listTools()).tools)).toContain(
    "set_goal",
  );
  expect(connections).toBe(0);
  expect(names((await (await connect({ env })).client.listTools()).tools)).toContain("hide_nodes");
  expect(connections).toBe(1);
});
