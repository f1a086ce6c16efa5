/** What can be checked without a Docker engine: the compose files, and the Dockerfile's steps in a clean folder. */
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  BRIDGE_TOKEN,
  connect,
  ROOT,
  startHttpServer,
  startVred,
  tempFolder,
} from "../tests/support/processes.ts";
import { run, step } from "./support.ts";

function composeService(...files: string[]) {
  const options = ["--env-file", ".env.example", ...files.flatMap((file) => ["--file", file])];
  const command = ["docker-compose", ...options, "config", "--format", "json"];
  return JSON.parse(run(join(ROOT, "docker"), command, { VRED_MCP_TOKEN: "only-for-validation" })).services[
    "vred-mcp"
  ];
}

/** Follows the Dockerfile with `root` for "/", on this machine's Node, Python and fonts in place of the base's. */
function followDockerfile(root: string) {
  const context = tempFolder();
  for (const file of run(ROOT, ["git", "ls-files", "-z"]).split("\0").filter(Boolean))
    cpSync(join(ROOT, file), join(context, file));
  const inRoot = (word: string) => (word.startsWith("/") ? join(root, word) : word);
  const env: Record<string, string> = {};
  const commands: Record<string, string[]> = {};
  let cwd = root;
  const text = readFileSync(join(ROOT, "docker/Dockerfile"), "utf8").replaceAll("\\\n", "");
  for (const [, instruction = "", rest = ""] of text.matchAll(/^([A-Z]+) (.*)$/gm)) {
    const words = rest.split(" ").filter((word) => !word.startsWith("--"));
    if (instruction === "WORKDIR") {
      cwd = inRoot(rest);
      mkdirSync(cwd, { recursive: true });
    } else if (instruction === "COPY") {
      for (const source of words.slice(0, -1)) {
        const target = source.endsWith(".json") ? join(cwd, source) : cwd;
        cpSync(resolve(context, inRoot(source)), target, { recursive: true });
      }
    } else if (instruction === "ENV") {
      const [name = "", value = ""] = rest.split("=");
      env[name] = inRoot(value);
    } else if (instruction === "RUN" && !rest.startsWith("apt-get")) run(cwd, ["sh", "-c", rest]);
    else if (rest.endsWith("]"))
      commands[instruction] = JSON.parse(rest.slice(rest.indexOf("["))).map(inRoot);
  }
  return { env, commands };
}

await step("the compose files are valid, and open their port on loopback only", () => {
  for (const file of ["compose.yaml", "compose.simulator.yaml"])
    assert.equal(composeService(file).ports[0].host_ip, "127.0.0.1");
  const { network_mode, ports, command } = composeService("compose.yaml", "compose.linux.yaml");
  assert.deepEqual([network_mode, ports, command[2]], ["host", undefined, "127.0.0.1"]);
});

await step("the image's steps give a server that reviews a scene in a VRED with other folders", async () => {
  const root = tempFolder();
  const { env, commands } = followDockerfile(root);
  const { ENTRYPOINT = [], CMD = [], HEALTHCHECK = [] } = commands;
  const vred = await startVred();
  const settings = {
    ...env,
    VRED_HOST: "127.0.0.1",
    VRED_PORT: `${vred.port}`,
    VRED_BRIDGE_TOKEN: BRIDGE_TOKEN,
    VRED_ALLOW_MUTATIONS: "true",
    VRED_HOST_OUTPUT_DIR: "D:\\Reviews",
  };
  const server = await startHttpServer(settings, CMD, ENTRYPOINT[1]);
  const url = server.url.replace("0.0.0.0", "127.0.0.1");
  const agent = await connect({ url });
  const review = { variant_sets: ["Carmine Candy"], viewpoints: ["front"] };
  const { contact_sheet } = await agent.call("call_tool", {
    name: "stage_variant_review",
    arguments: review,
  });
  assert.match(contact_sheet, /^D:\\Reviews\\/);
  assert.ok(existsSync(join(root, "output", ...contact_sheet.split("\\").slice(2))));

  const checkHealth = (path: string) => run(root, HEALTHCHECK, { HEALTH_URL: new URL(path, url).href });
  checkHealth("/healthz");
  assert.throws(() => checkHealth("/metrics"));
  assert.match(run(root, [...ENTRYPOINT, "demo"], env), /The door is back/);
});
