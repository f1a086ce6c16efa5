import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BRIDGE_TOKEN, onCleanup, runCommand, startVred, tempFolder } from "./support/studio.ts";

async function doctor(env: Record<string, string>) {
  const { code, stdout } = await runCommand(["doctor", "--json"], env);
  const { ok, remedy, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  expect(stdout).not.toContain(BRIDGE_TOKEN);
  const named = (status: string) => checks.filter((check: any) => check.status === status);
  return {
    remedy,
    first: named("failed")[0]?.name,
    detail: named("failed")[0]?.detail,
    warnings: named("warning").map((check: any) => check.name),
    passed: named("passed").length,
  };
}

test("doctor names the broken link of a server that shares no folder with VRED", async () => {
  const vred = await startVred();
  const env = { ...vred.env, VRED_MCP_HOME: tempFolder() };
  expect(await doctor(env)).toEqual({ warnings: [], passed: 9 });
  // A container sees the host's home folder, but not the plug-in folder that it names.
  const receipt = { version: 1, folders: ["C:\\Users\\artist\\ScriptPlugins"], settings: {} };
  writeFileSync(join(env.VRED_MCP_HOME, "installed.json"), JSON.stringify(receipt));
  expect((await runCommand(["doctor"], env)).stdout).toMatch(/^(ok .*\n){9}\nEverything works/);

  for (const [change, first, remedy] of [
    [{ VRED_PORT: "many" }, "settings", "Correct"],
    [{ VRED_BRIDGE_TOKEN: "" }, "settings", "vred-mcp install"],
    [{ VRED_BRIDGE_TOKEN: "another-token-0123456789" }, "token", "VRED_BRIDGE_TOKEN"],
    [{ VRED_ALLOW_SAVE: "true" }, "permissions", "--allow-save DIR"],
    [{ NODE_OPTIONS: "--no-addons" }, "images", "--include=optional"],
    [{ VRED_ALLOW_MUTATIONS: "false" }, undefined, "--no-allow-mutations"],
  ] as const) {
    expect(await doctor({ ...env, ...change })).toMatchObject({
      first,
      remedy: expect.stringContaining(remedy),
    });
  }

  // Only Linux finds all its fonts through fontconfig.
  if (process.platform === "linux") {
    const noFonts = join(tempFolder(), "fonts.conf");
    writeFileSync(noFonts, "<fontconfig/>");
    expect(await doctor({ ...env, FONTCONFIG_FILE: noFonts })).toMatchObject({ warnings: ["images"] });
  }

  await vred.py("sim.fail('createScreenshot')");
  expect(await doctor(env)).toMatchObject({
    first: "sandbox",
    remedy: expect.stringMatching(/vred-mcp launch.*nobody has tried.*Allowed Modules/s),
  });
  await vred.py("vred_mcp_running_bridge.timer.stop()");
  expect(await doctor(env)).toMatchObject({
    first: "main thread",
    remedy: expect.stringContaining("dialog"),
  });
  await vred.py("vred_mcp_running_bridge.identity['protocol'] = 0");
  expect(await doctor(env)).toMatchObject({ first: "versions", remedy: expect.stringContaining("install") });
  await vred.stop();
  const gone = await doctor(env);
  expect(gone.first).toBe("port");
  expect(gone.remedy).toMatch(/Start VRED.*sandbox.*VRED Design.*host\.docker\.internal/s);
});

test("doctor tells of a taken port, why the plug-in did not start, and a lost file", async () => {
  const other = createServer((_, response) => response.end("hello")).listen(0, "127.0.0.1");
  await once(other, "listening");
  onCleanup(() => other.close());
  const [home, plugins] = [tempFolder(), tempFolder()];
  const env = { VRED_MCP_HOME: home, VRED_PORT: `${(other.address() as AddressInfo).port}` };
  await runCommand(["install", "--dir", plugins], env);
  expect(await doctor(env)).toMatchObject({
    first: "port",
    detail: expect.stringContaining("another program"),
  });

  writeFileSync(join(home, "plugin-error.txt"), "StartError: No port can be used");
  expect(await doctor(env)).toMatchObject({
    first: "plug-in",
    detail: expect.stringContaining("No port can be used"),
  });
  const { VRED_BRIDGE_TOKEN } = JSON.parse(readFileSync(join(home, "settings.json"), "utf8"));
  const vred = await startVred({ plugins, env: { VRED_MCP_HOME: home, VRED_BRIDGE_TOKEN } });
  await vred.py("pass");
  expect(existsSync(join(home, "plugin-error.txt"))).toBe(false);

  rmSync(join(plugins, "vred-mcp", "vred_mcp_bridge.zip"));
  expect(await doctor(vred.env)).toMatchObject({ first: undefined, warnings: ["plug-in"] });
  await vred.stop();
  expect(await doctor(vred.env)).toMatchObject({
    first: "plug-in",
    detail: expect.stringContaining("missing"),
  });
});

test("the allow-list holds every module that a running bridge has imported", async () => {
  const vred = await startVred();
  const listed = (await runCommand(["doctor", "--allow-list"], vred.env)).stdout.split("\n");
  const imported = await vred.value(`sorted({each.__name__
    for name, module in list(__import__("sys").modules.items()) if name.startswith("vred_mcp_bridge")
    for each in (module, *vars(module).values()) if isinstance(each, type(module))})`);
  expect(imported.length).toBeGreaterThan(60);
  // The simulator's stand-in for Qt's widgets keeps its own name.
  const inVred = imported.map((name: string) => name.replace("simulator.api.widgets", "PySide6.QtWidgets"));
  expect(inVred.filter((name: string) => !listed.includes(name))).toEqual([]);
  expect(listed).toEqual(expect.arrayContaining(["_socket", "selectors", "zipimport"]));
});
