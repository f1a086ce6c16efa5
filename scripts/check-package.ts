/** Proves that the package works outside the checkout. The git URL gives the last commit, not the work tree. */
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import own from "../package.json" with { type: "json" };
import listing from "../server.json" with { type: "json" };
import { ROOT } from "../tests/support/processes.ts";
import { install, pack, run, step } from "./support.ts";

const CONSUMER = `
import { type Failure, failureSchema, type Guided, jsonSchemas } from "vred-mcp";
import guided from "vred-mcp/schemas/guided.json" with { type: "json" };

const failure: Failure = failureSchema.parse({ error: { code: "CONFLICT", message: "x" } });
// @ts-expect-error: if the types fell back to any, this would pass.
export const step: Guided["guided_flow_state"]["current_step"] = "asleep";
console.log(failure.error.code, guided.required.join(), Object.keys(jsonSchemas()).join());
`;

function checkInstalled(folder: string): void {
  const demo = run(folder, ["npx", "--no", "vred-mcp", "demo"]);
  assert.match(demo, /The door is back/);
  assert.ok(existsSync(/Contact sheet: (.*)/.exec(demo)?.[1] ?? ""));
  const env = { VRED_MCP_HOME: join(folder, "home"), VRED_MCP_PROMPTS_AS_TOOLS: "true" };
  assert.match(run(folder, ["npx", "--no", "vred-mcp", "call", "list_prompts"], env), /guided_start/);

  writeFileSync(join(folder, "consumer.mts"), CONSUMER);
  const tsc = join(ROOT, "node_modules/.bin/tsc");
  run(folder, [tsc, "--strict", "--module", "nodenext", "--resolveJsonModule", "consumer.mts"]);
  const printed = run(folder, ["node", "consumer.mjs"]);
  assert.equal(printed, "CONFLICT guided_flow_state,handoff call,failure,guided\n");
}

await step("server.json names this package and version", () => {
  const [npm] = listing.packages;
  assert.deepEqual(
    [listing.name, listing.version, npm?.identifier, npm?.version],
    [own.mcpName, own.version, own.name, own.version],
  );
});

await step("installed from npm pack, the demo and the exports work", () => {
  const tarball = pack();
  assert.doesNotMatch(run(ROOT, ["tar", "-tzf", tarball]), /__pycache__|package\/(src|tests)\//);
  const folder = install(tarball);
  const licences = readFileSync(join(folder, "node_modules/vred-mcp/dist/THIRD-PARTY-LICENSES.txt"), "utf8");
  assert.match(licences, /^xstate .*\n\n.*MIT/m);
  // An audit reads the installed tree, so that must name each package whose code is compiled in.
  const installed = JSON.parse(run(folder, ["npm", "query", "*"])).map(({ name }: { name: string }) => name);
  for (const [, name] of licences.matchAll(/^(\S+) \d+\.\d+\.\d+\S* \(.*\)$/gm))
    assert.ok(installed.includes(name), `${name} is compiled in, but an audit would not see it`);
  checkInstalled(folder);
});

await step("installed from a git URL, the demo and the exports work", () => {
  const commit = run(ROOT, ["git", "rev-parse", "HEAD"]).trim();
  checkInstalled(install(`git+${pathToFileURL(ROOT)}#${commit}`));
});
