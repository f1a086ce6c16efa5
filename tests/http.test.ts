import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { showDialog } from "./support/bridge.ts";
import { HEADERS, INITIALIZE, PING } from "./support/http.ts";
import {
  COMMAND,
  cleanEnv,
  connect,
  MCP_TOKEN,
  onCleanup,
  runCommand,
  startHttpServer,
  startVred,
  tempFolder,
} from "./support/studio.ts";

/** A ping with this many levels, the message itself included. */
const nested = (depth: number) =>
  `{"jsonrpc":"2.0","id":${depth},"method":"ping","params":{"a":${"[".repeat(depth - 2)}${"]".repeat(depth - 2)}}}`;

/** A request whose body the test writes itself. */
function open(url: string, headers: object = {}, method = "POST") {
  const outgoing = request(url, { method, headers: { ...HEADERS, ...headers }, agent: false });
  onCleanup(() => outgoing.on("error", () => {}).destroy());
  const answer = once(outgoing, "response").then(async ([incoming]: IncomingMessage[]) => ({
    status: incoming!.statusCode,
    headers: incoming!.headers,
    body: await text(incoming!),
  }));
  return { outgoing, answer };
}

function send(url: string, body?: string, headers: object = {}, method = body ? "POST" : "GET") {
  const { outgoing, answer } = open(url, headers, method);
  outgoing.end(body);
  return answer;
}

async function newSession(url: string) {
  return { "mcp-session-id": (await send(url, INITIALIZE)).headers["mcp-session-id"] };
}

test("HTTP does not start without a real token", async () => {
  const home = { VRED_MCP_HOME: tempFolder() };
  const attempts = await Promise.all([
    runCommand(["--http", "--port", "0"], home),
    runCommand(["--http", "--port", "0"], { ...home, VRED_MCP_TOKEN: "change-me-to-a-long-secret" }),
    runCommand(["--http", "--port", "0", "--simulate", "--host", "0.0.0.0"], home),
  ]);
  for (const { code, stderr } of attempts)
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^vred-mcp: VRED_MCP_TOKEN .*\n$/)]);
});

test.each([
  ["127.0.0.1", "", "localhost"],
  ["0.0.0.0", "", "localhost"],
  ["0.0.0.0", "127.0.0.1, https://studio.test:8443", "studio.test"],
])("bound to %s with allowed hosts '%s', it checks token, Host and Origin", async (host, allowed, own) => {
  const env = { ...(await startVred()).env, VRED_MCP_ALLOWED_HOSTS: allowed };
  const server = await startHttpServer(env, ["--host", host]);
  const url = server.url.replace("0.0.0.0", "127.0.0.1");
  const cases: [object, number][] = [
    [{}, 200],
    [{ host: `${own}:8443`, origin: `https://${own}` }, 200],
    [{ authorization: "" }, 401],
    [{ authorization: MCP_TOKEN }, 401],
    [{ authorization: `Bearer ${MCP_TOKEN}x` }, 401],
    [{ authorization: "Bearer change-me-to-a-long-secret" }, 401],
    [{ host: "foreign.test" }, 403],
    [{ host: `${own}.foreign.test` }, 403],
    [{ origin: "http://foreign.test" }, 403],
    [{ origin: "null" }, 403],
  ];
  for (const [headers, status] of cases) {
    const mcp = await send(url, INITIALIZE, headers);
    const metrics = await send(new URL("/metrics", url).href, undefined, headers);
    expect([headers, mcp.status, metrics.status]).toEqual([headers, status, status]);
  }
  const health = await send(new URL("/healthz", url).href, undefined, { authorization: "" });
  expect([health.status, health.body]).toEqual([200, '{"ok":true}']);
});

test("large, deep and broken bodies are refused, and the server goes on", async () => {
  const { url } = await startHttpServer({ ...(await startVred()).env, VRED_MAX_REQUEST_BYTES: "300000" });
  const limit = (status: number, words: string) => ({ status, body: expect.stringContaining(words) });

  // Neither body ever ends, so an answer shows that the server did not wait to read it.
  const declared = open(url, { "content-length": 300_001 });
  declared.outgoing.flushHeaders();
  expect(await declared.answer).toMatchObject(limit(413, "at most 300000 bytes"));
  const chunked = open(url);
  chunked.outgoing.write(" ".repeat(300_001));
  expect(await chunked.answer).toMatchObject(limit(413, "at most 300000 bytes"));

  const session = await newSession(url);
  expect(await send(url, "{", session)).toMatchObject(limit(400, "-32700"));
  for (const depth of [65, 100_000])
    expect(await send(url, nested(depth), session)).toMatchObject(limit(400, "64 levels"));
  expect(await send(url, nested(64), session)).toMatchObject(limit(200, '"result":{}'));
  expect(await send(url, PING.padEnd(300_000), session)).toMatchObject(limit(200, '"result":{}'));
});

test("over stdio too, a large or deep message is refused and the next is answered", async () => {
  const env = cleanEnv({ VRED_MCP_HOME: tempFolder(), VRED_MAX_REQUEST_BYTES: "300000" });
  const child = spawn(process.execPath, [COMMAND], { env, stdio: ["pipe", "pipe", "ignore"] });
  onCleanup(() => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (message: string) => {
    child.stdin.write(`${message}\n`);
    return JSON.parse((await lines.next()).value);
  };
  await ask(INITIALIZE);
  for (const id of [65, 100_000])
    expect(await ask(nested(id))).toMatchObject({ id, error: { message: expect.stringContaining("64") } });
  expect((await ask(PING.padEnd(900_000))).error.message).toContain("at most 300000 bytes");
  expect(await ask(nested(64))).toMatchObject({ id: 64, result: {} });
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a slow sender is cut off, while older calls go on to report progress", async () => {
  const vred = await startVred();
  const { url, log } = await startHttpServer(vred.env, ["--profile", "manual"]);
  const agents = [await connect({ url, era: "2025" }), await connect({ url, era: "2026" })];
  const release = await showDialog(vred);
  const review = { variant_sets: [], viewpoints: ["front", "rear"], width: 64, height: 64 };
  const reviews = agents.map(async (agent) => {
    const steps: number[] = [];
    const onprogress = ({ progress }: any) => steps.push(progress);
    const { data } = await agent.raw("stage_variant_review", review, { onprogress });
    return [data.images?.length, steps.includes(1)];
  });
  const running = async () => (await agents[0]!.call("get_status")).connection.state;
  await expect.poll(running, { timeout: 60_000 }).toBe("busy");

  const slow = open(url);
  const drip = setInterval(() => slow.outgoing.write(" "), 200);
  onCleanup(() => clearInterval(drip));
  expect((await slow.answer).status).toBe(408);
  await release();
  expect(await Promise.all(reviews)).toEqual([
    [2, true],
    [2, true],
  ]);
  // The log stays one JSON object a line.
  expect(log.slice(1).map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ path: "/mcp", aborted: true }),
  );
});

test("past 500 calls at once the rest are refused, and later ones are taken again", async () => {
  // The real bridge would refuse first, at its own shorter queue. This one holds every request.
  const gate = new EventEmitter();
  const opened = once(gate, "open");
  const silent = createServer((_, response) => opened.then(() => response.end())).listen(0, "127.0.0.1");
  onCleanup(() => silent.close());
  await once(silent, "listening");
  const env = { VRED_MCP_HOME: tempFolder(), VRED_PORT: `${(silent.address() as AddressInfo).port}` };
  const agent = await connect({ transport: "http", era: "2026", env });
  const find = async () => (await agent.fail("find_nodes", { name: "Hood" })).code;
  const codes: string[] = [];
  const calls = Array.from({ length: 503 }, async () => {
    if (codes.push(await find()) === 3) gate.emit("open");
  });
  await Promise.all(calls);
  expect(codes).toEqual([...Array(3).fill("LIMIT_EXCEEDED"), ...Array(500).fill("BRIDGE_UNREACHABLE")]);
  expect(await find()).toBe("BRIDGE_UNREACHABLE");
});

test("metrics count calls under bounded labels, and the log holds no secret", async () => {
  const { env } = await startVred();
  const agent = await connect({ profile: "llm-guided", transport: "http", env });
  const url = agent.url!;
  const find = { name: "find_nodes", arguments: { name: "SecretPart" } };
  await agent.call("call_tool", find);
  await agent.call("call_tool", find);
  await agent.fail("call_tool", { name: "find_nodes", arguments: { nome: 1 } });
  await agent.fail("secret_one");
  await agent.fail("call_tool", { name: "secret_two" });

  const { body, headers } = await send(new URL("/metrics", url).href);
  expect(headers["content-type"]).toContain("text/plain");
  expect(body.split("\n").filter((line) => /^vred_mcp_\w+_(total|count)/.test(line))).toEqual([
    'vred_mcp_calls_total{tool="find_nodes",outcome="ok"} 2',
    'vred_mcp_calls_total{tool="find_nodes",outcome="INVALID_ARGUMENTS"} 1',
    'vred_mcp_calls_total{tool="other",outcome="UNKNOWN_TOOL"} 2',
    'vred_mcp_call_duration_seconds_count{tool="find_nodes"} 3',
    'vred_mcp_call_duration_seconds_count{tool="other"} 2',
    // An unknown name costs one too: it may be an extension's.
    "vred_mcp_bridge_round_trips_total 4",
  ]);
  expect(body).toMatch(/^process_resident_memory_bytes \d{8,}$/m);

  await send(`${url}?key=secret`, PING, { authorization: "Bearer secret-0123456789" });
  await send(`${url}/secret`);
  const logged = () => agent.log.slice(-2).map((line) => JSON.parse(line));
  await expect.poll(logged, { timeout: 60_000 }).toMatchObject([
    { method: "POST", path: "/mcp", status: 401, ms: expect.any(Number) },
    { method: "GET", path: "other", status: 404 },
  ]);
  expect(agent.log.join("\n")).not.toMatch(new RegExp(`secret|${MCP_TOKEN}`, "i"));
});
