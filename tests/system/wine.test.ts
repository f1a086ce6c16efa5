/** What only Windows builds can show. It writes to the registry and to Documents, so it runs only in `.ci/run wine`. */
import { execFileSync, execSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import {
  COMMAND,
  cleanEnv,
  connect,
  onCleanup,
  runCommand,
  startVred,
  tempFolder,
} from "../support/processes.ts";

beforeAll(() => {
  if (process.platform !== "win32" || !process.env.WINEPREFIX) throw new Error("Run `.ci/run wine`.");
});

test("the demo runs", async () => {
  const { code, stdout, stderr } = await runCommand(["demo"]);
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/12 images.*review\.pptx.*The door is back/s);
});

test("install finds Documents, the registry's VRED and Claude's package, and the plug-in passes every check", async () => {
  const plugins = join(homedir(), "Documents", "Autodesk", "VRED-19.2", "ScriptPlugins");
  const bin = join(tempFolder(), "Other drive", "bin", "WIN64");
  for (const folder of [plugins, bin]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(bin, "VREDPro.exe"), "");
  const key = "HKLM\\SOFTWARE\\Autodesk\\VREDPro";
  execFileSync("reg.exe", ["add", `${key}\\19.2`, "/v", "VREDLocation", "/d", bin, "/f"]);
  onCleanup(() => execFileSync("reg.exe", ["delete", key, "/f"]));

  const home = join(process.env.LOCALAPPDATA!, "vred-mcp", "Data");
  const claude = join(
    process.env.LOCALAPPDATA!,
    "Packages",
    "Claude_test",
    "LocalCache",
    "Roaming",
    "Claude",
  );
  mkdirSync(claude, { recursive: true });
  const options = ["--allow-mutations", "--allow-save", tempFolder(), "--client", "claude-desktop"];
  const { stdout } = await runCommand(["install", ...options]);
  const servers = () =>
    JSON.parse(readFileSync(join(claude, "claude_desktop_config.json"), "utf8")).mcpServers;
  expect(servers().vred.args).toContain(COMMAND);
  for (const path of [plugins, home, join(bin, "VREDPro.exe")]) expect(stdout).toContain(path);

  const installed = { VRED_MCP_HOME: home, VRED_BRIDGE_TOKEN: "", VRED_ALLOW_MUTATIONS: "" };
  const env = { VRED_PORT: `${(await startVred({ plugins, env: installed })).port}` };
  expect((await runCommand(["doctor"], env)).stdout).toMatch(/^(ok .*\n)+\nEverything works/);
  const selftest = await runCommand(["selftest"], env);
  expect(selftest.code, selftest.stdout).toBe(0);
  // This line goes through cmd.
  const found = execSync(`node "${COMMAND}" call find_nodes name=Door_L`, { env: cleanEnv(env) });
  expect(`${found}`).toContain(":Door_L");

  expect((await runCommand(["uninstall"])).code).toBe(0);
  expect([readdirSync(plugins), servers()?.vred]).toEqual([[], undefined]);
});

test("a review reads a table by a path with either slash, and makes a PDF with a font of Windows' folder", async () => {
  const vred = await startVred();
  const agent = await connect({ env: vred.env });
  const table = join(vred.home, "input", "Türen 左.csv");
  mkdirSync(join(table, ".."));
  writeFileSync(
    table,
    "File name;View;Variant sets\r\nTür: links?;Hero;Carmine Candy\r\nCON;left;Lagoon Blue\r\n",
  );
  const table_path = table.replaceAll("\\", "/").replace("C:", "c:");
  const review = await agent.call("stage_variant_review", {
    table_path,
    width: 320,
    height: 180,
    deliver: ["pdf"],
  });
  expect([review.total, review.verified]).toEqual([2, true]);
  expect(review.images.map(({ path }: any) => existsSync(path))).toEqual([true, true]);
  expect(readFileSync(review.pdf, "latin1")).toMatch(/^%PDF.*DejaVuSans/s);
});
