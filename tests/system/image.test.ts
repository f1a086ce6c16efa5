/** Runs the image that `.ci/run image` has built, as the compose files for Linux would. That step gives it a network of its own. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { beforeAll, expect, test } from "vitest";
import { composeService } from "../../scripts/compose.ts";
import { BRIDGE_TOKEN, connect, MCP_TOKEN, onCleanup, startVred, tempFolder } from "../support/processes.ts";

const IMAGE = "localhost/vred-mcp";
const NODE_USER = 1000;

const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { encoding: "utf8", stdio: "pipe", timeout: 300_000 });

let [home, output, url] = ["", "", ""];
let image: any;
/** The arguments of buildah that run a command in the container. */
let inContainer: (command: string[], env?: object) => string[];

beforeAll(async () => {
  [home, output] = [tempFolder(), tempFolder()];
  mkdirSync(join(home, "input"));
  for (const folder of [home, output]) chownSync(folder, NODE_USER, NODE_USER);
  const vred = await startVred();
  const service = composeService(["compose.yaml", "compose.linux.yaml"], {
    VRED_MCP_HOME: home,
    VRED_HOST_OUTPUT_DIR: output,
    VRED_PORT: `${vred.port}`,
    VRED_BRIDGE_TOKEN: BRIDGE_TOKEN,
    VRED_MCP_TOKEN: MCP_TOKEN,
    VRED_ALLOW_MUTATIONS: "true",
  });
  image = JSON.parse(run("buildah", "inspect", "--type", "image", IMAGE)).Docker.config;
  const container = run("buildah", "from", "--pull-never", IMAGE).trim();
  inContainer = (command, env) => [
    "run",
    "--cap-drop=all",
    ...service.volumes.map(({ source, target }: any) => `--volume=${source}:${target}`),
    ...Object.entries({ ...service.environment, ...env }).map(([name, value]) => `--env=${name}=${value}`),
    container,
    "--",
    ...command,
  ];

  // Ending buildah alone would leave the server running.
  const command = ["buildah", ...inContainer([...image.Entrypoint, ...service.command])];
  const server = spawn("unshare", ["--pid", "--mount-proc", "--kill-child", ...command], {
    stdio: ["ignore", "inherit", "pipe"],
  });
  const closed = once(server, "close");
  onCleanup(() => server.kill("SIGKILL") && closed);
  const log: string[] = [];
  url = await new Promise((resolve, reject) => {
    createInterface(server.stderr).on("line", (line) => {
      log.push(line);
      const found = /listening on (\S+)/.exec(line);
      if (found) resolve(found[1]!);
    });
    closed.then(() => reject(new Error(log.join("\n"))));
  });
});

test("the image reviews a shot list that is named by its host path, and delivers a PDF", async () => {
  const agent = await connect({ url });
  const review = (table_path: string) => ({
    name: "stage_variant_review",
    arguments: { table_path, title: "Prüfung 塗装", width: 640, height: 360, deliver: ["pdf", "pptx"] },
  });
  const table = join(home, "input", "shot list.csv");
  writeFileSync(table, "File name,View,Variant sets\nred,Hero,Carmine Candy\nblue,left,Lagoon Blue\n");
  const { total, verified, images, contact_sheet, pdf, pptx } = await agent.call("call_tool", review(table));
  expect([total, verified]).toEqual([2, true]);
  for (const file of [contact_sheet, pdf, pptx, ...images.map(({ path }: any) => path)])
    expect([file.startsWith(output), statSync(file).uid]).toEqual([true, NODE_USER]);
  expect(run("pdftotext", pdf, "-")).toMatch(/Prüfung 塗装.*Carmine Candy.*Lagoon Blue/s);

  const refusal = await agent.fail("call_tool", review(join(home, "beside.csv")));
  expect(refusal.details.allowed_folders).toEqual([join(home, "input"), output]);
});

test("the health check passes and fails as it should", () => {
  const check = (env = {}) => run("buildah", ...inContainer(image.Healthcheck.Test.slice(1), env));
  expect(check).not.toThrow();
  expect(() => check({ HEALTH_URL: new URL("/metrics", url).href })).toThrow();
});

test("doctor and the demo run in the image", () => {
  const vredMcp = (command: string) => run("buildah", ...inContainer([...image.Entrypoint, command]));
  expect(vredMcp("doctor")).toMatch(/ok +images.*Everything works/s);
  expect(vredMcp("demo")).toContain("The door is back");
});
