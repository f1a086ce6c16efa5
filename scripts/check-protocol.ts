/** Runs the official conformance suite and the MCP Inspector's command line against the built server. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { COMMAND, MCP_TOKEN, startHttpServer, tempFolder } from "../tests/support/processes.ts";
import { install, run, step } from "./support.ts";

// Later releases of the suite need Node 22. Its other scenarios ask for tools and prompts of its own.
const CONFORMANCE = "@modelcontextprotocol/conformance@0.1.13";
const INSPECTOR = "@modelcontextprotocol/inspector@2.19.0";
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "resources-list",
  "prompts-list",
  "completion-complete",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

await step(`conformance: ${SCENARIOS.join(", ")}`, async () => {
  const folder = install("--ignore-scripts", CONFORMANCE);
  // The suite sends no token, and only the simulator on loopback runs without one.
  const { url } = await startHttpServer({ VRED_MCP_HOME: tempFolder(), VRED_MCP_TOKEN: "" }, ["--simulate"]);
  const suite = join(folder, "node_modules/.bin/conformance");
  for (const scenario of SCENARIOS) {
    const report = run(folder, [suite, "server", "--url", url, "--scenario", scenario]);
    assert.match(report, /Passed: ([1-9]\d*)\/\1, 0 failed/);
  }
});

await step("the Inspector lists and calls tools on both profiles, over stdio and HTTP", async () => {
  const folder = install("--ignore-scripts", INSPECTOR);
  const inspector = [join(folder, "node_modules/.bin/mcp-inspector"), "--cli"];
  const ask = (args: string[]) => JSON.parse(run(folder, [...inspector, ...args], { HOME: folder }));
  const home = tempFolder();
  const { url } = await startHttpServer({ VRED_MCP_HOME: home }, ["--simulate"]);
  const stdio = ["node", COMMAND, "--simulate", "--profile", "manual", "--", "-e", `VRED_MCP_HOME=${home}`];
  const http = [url, "--header", `Authorization: Bearer ${MCP_TOKEN}`];
  for (const [target, tool, ...args] of [
    [stdio, "find_nodes", "name=Hood"],
    [http, "call_tool", "name=find_nodes", 'arguments={"name":"Hood"}'],
  ] as const) {
    // --strict fails on a schema that some clients would refuse.
    const { tools } = ask([...target, "--method", "tools/list", "--strict"]);
    assert.ok(tools.some(({ name }: { name: string }) => name === tool));
    const reply = ask([...target, "--method", "tools/call", "--tool-name", tool, "--tool-arg", ...args]);
    assert.equal(reply.structuredContent.nodes[0].name, "Hood");
  }
});
