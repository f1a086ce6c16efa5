import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { ERROR_CODES } from "../src/lib/errors.ts";
import { pythonJson } from "./support/python.ts";
import { onCleanup, ROOT, runCommand, startVred, tempFolder } from "./support/studio.ts";

// On Windows, install asks the system for Documents, and would find the real VRED.
const isWindows = process.platform === "win32";

function workstation() {
  const user = join(tempFolder(), "Jörg's 車 $& 🚗");
  const [home, plugins] = [join(user, "data"), join(user, "ScriptPlugins")];
  mkdirSync(user);
  const env = { VRED_MCP_HOME: home, HOME: user, OneDrive: "", OneDriveCommercial: "" };
  const settingsFile = join(home, "settings.json");
  return {
    user,
    home,
    plugins,
    env,
    settingsFile,
    entry: join(plugins, "vred-mcp", "vred_mcp_plugin.py"),
    zip: join(plugins, "vred-mcp", "vred_mcp_bridge.zip"),
    settings: () => JSON.parse(readFileSync(settingsFile, "utf8")),
    install: (...args: string[]) => runCommand(["install", "--dir", plugins, ...args], env),
    /** A simulator with nothing but what install wrote. */
    start: (options = { plugins }) =>
      startVred({
        ...options,
        env: { VRED_MCP_HOME: home, VRED_BRIDGE_TOKEN: "", VRED_ALLOW_MUTATIONS: "" },
      }),
  };
}

// VRED has no such variable, and a reload would otherwise pick another free port.
const asInVred = (port: number) =>
  `import os; del os.environ["VRED_MCP_HOME"]; os.environ["VRED_PORT"] = "${port}"`;

test("install writes two files and both tokens, and each client's settings reach VRED", async () => {
  const station = workstation();
  const { code, stdout, stderr } = await station.install("--allow-mutations");
  expect([code, stderr]).toEqual([0, ""]);
  expect(readdirSync(join(station.plugins, "vred-mcp"))).toEqual([
    "vred_mcp_bridge.zip",
    "vred_mcp_plugin.py",
  ]);
  expect(readFileSync(station.entry, "latin1")).toMatch(/^[\s -~]*$/);
  const members = Object.keys(unzipSync(readFileSync(station.zip)));
  expect(members).toContain("vred_mcp_bridge/selftest/names.py");
  expect(members.filter((name) => /simulator|\.pyc$/.test(name))).toEqual([]);
  const { VRED_BRIDGE_TOKEN, VRED_MCP_TOKEN } = station.settings();
  expect(VRED_BRIDGE_TOKEN).not.toBe(VRED_MCP_TOKEN);
  for (const token of [VRED_BRIDGE_TOKEN, VRED_MCP_TOKEN]) {
    expect(token).toMatch(/^[0-9a-f]{48}$/);
    expect(stdout + readFileSync(station.entry)).not.toContain(token);
  }
  if (!isWindows) expect(statSync(station.settingsFile).mode & 0o777).toBe(0o600);

  const printed = (client: string) =>
    stdout
      .split("\n\n")
      .find((block) => block.startsWith(`${client}:`))!
      .replace(/.*\n/, "");
  const server = JSON.parse(printed("Claude Desktop")).mcpServers.vred;
  expect(JSON.parse(printed("Cursor")).mcpServers.vred).toEqual(server);
  expect(JSON.parse(printed("VS Code")).servers.vred).toEqual({ type: "stdio", ...server });
  const toml = "import json, sys, tomllib; print(json.dumps(tomllib.loads(sys.stdin.read())))";
  expect(pythonJson(toml, printed("Codex")).mcp_servers.vred).toEqual(server);
  const words = pythonJson(
    "import json, shlex; print(json.dumps(shlex.split(input())))",
    printed("Claude Code"),
  );
  expect(words).toContain(`VRED_MCP_HOME=${station.home}`);
  expect(words.slice(-4)).toEqual(["vred", "--", server.command, ...server.args]);

  const vred = await station.start();
  const client = new Client({ name: "desktop", version: "1" });
  const env = { ...server.env, VRED_PORT: `${vred.port}`, PATH: "" };
  await client.connect(new StdioClientTransport({ ...server, env, cwd: station.user, stderr: "ignore" }));
  onCleanup(() => client.close());
  expect((await client.callTool({ name: "get_status", arguments: {} })).structuredContent).toMatchObject({
    connection: { state: "connected" },
    permissions: { mutations: true, save: false },
  });
});

test("a rerun upgrades a running VRED, keeps the tokens, and turns permissions on and off", async () => {
  const station = workstation();
  await station.install();
  const tokens = station.settings();
  const older = unzipSync(readFileSync(station.zip));
  const init = "vred_mcp_bridge/__init__.py";
  older[init] = strToU8(strFromU8(older[init]!).replace(/VERSION = ".*"/, 'VERSION = "0.0.1"'));
  writeFileSync(station.zip, zipSync(older, { level: 0 }));
  const vred = await station.start();
  await vred.py(asInVred(vred.port));
  const env = { ...station.env, VRED_PORT: `${vred.port}` };
  const bridge = async () => JSON.parse((await runCommand(["call", "vred_diagnose"], env)).stdout).bridge;
  expect(await bridge()).toMatchObject({ version: "0.0.1", mutations: false, save: false });
  expect((await runCommand(["doctor"], env)).stdout).toMatch(/warning +plug-in.*differs.*warning +versions/s);

  await station.install("--allow-mutations", "--allow-save", station.user);
  await station.install();
  await vred.py("sim.reload_plugins()");
  const upgraded = await bridge();
  expect(upgraded).toMatchObject({ mutations: true, save: true, save_dir: station.user });
  expect(upgraded.version).not.toBe("0.0.1");
  expect(await vred.value("sim.timer_count()")).toBe(1);
  expect((await runCommand(["selftest"], env)).code).toBe(0);

  await station.install("--no-allow-mutations", "--no-allow-save");
  await vred.py("sim.reload_plugins()");
  expect(await bridge()).toMatchObject({ mutations: false, save: false });
  expect(station.settings()).toMatchObject(tokens);
});

test("the printed line loads the bridge from the Terminal, and it outlives the scene", async () => {
  const station = workstation();
  const line = /^import runpy.*/m.exec((await station.install()).stdout)![0];
  const vred = await station.start({ plugins: "" });
  await vred.py(
    `${asInVred(vred.port)}\nimport builtins; builtins.__dict__.pop("vred_mcp_running_bridge").stop()`,
  );
  const ping = () => runCommand(["call", "vred_ping"], { ...station.env, VRED_PORT: `${vred.port}` });
  expect((await ping()).code).toBe(1);
  await vred.py(line);
  await vred.py(line);
  expect(await vred.value("__import__('vred_mcp_bridge').__file__")).toContain(station.zip);
  await vred.py("sim.open()");
  expect((await ping()).code).toBe(0);
});

test("uninstall removes only what install wrote", async () => {
  const station = workstation();
  mkdirSync(join(station.home, "recipes"), { recursive: true });
  writeFileSync(join(station.home, "recipes", "mine.yaml"), "name: mine");
  const own = { VRED_PORT: 9001, VRED_MCP_TOKEN: "a-token-of-my-own-0451" };
  writeFileSync(station.settingsFile, JSON.stringify({ ...own, VRED_BRIDGE_TOKEN: "change-me" }));
  await station.install("--allow-mutations", "--allow-save", station.user);
  expect(station.settings().VRED_BRIDGE_TOKEN).toHaveLength(48);
  const second = join(station.user, "second");
  await runCommand(["install", "--dir", second], station.env);
  const edited = { ...station.settings(), VRED_ALLOWED_SAVE_DIR: station.home };
  writeFileSync(station.settingsFile, JSON.stringify(edited));
  writeFileSync(join(station.plugins, "vred-mcp", "notes.txt"), "mine");

  await runCommand(["uninstall", "--dir", second], station.env);
  expect([readdirSync(second), existsSync(station.entry), station.settings()]).toEqual([[], true, edited]);
  expect((await runCommand(["uninstall"], station.env)).code).toBe(0);
  expect(readdirSync(join(station.plugins, "vred-mcp"))).toEqual(["notes.txt"]);
  expect(station.settings()).toEqual({ version: 1, ...own, VRED_ALLOWED_SAVE_DIR: station.home });
  expect(readdirSync(station.home).sort()).toEqual(["recipes", "settings.json"]);
  expect((await runCommand(["uninstall"], station.env)).stdout).toContain("Found nothing");
});

test("a stranger's file and bad folders are refused before anything is written", async () => {
  const station = workstation();
  mkdirSync(join(station.plugins, "vred-mcp"), { recursive: true });
  writeFileSync(station.entry, "print('mine')");
  const nowhere = join(station.user, "no", "where");
  for (const [args, cause] of [
    [["install", "--dir", station.plugins], "was not written by install"],
    [["install", "--dir", nowhere], "--dir needs a folder"],
    [["install", "--dir", station.entry], "--dir needs a folder"],
    [["install", "--dir", station.user, "--allow-save", nowhere], "--allow-save needs a folder"],
    [["simulate", "--plugins", nowhere], "--plugins needs a folder"],
  ] as const) {
    const { code, stderr } = await runCommand([...args], station.env);
    expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining(cause)]]);
  }
  await runCommand(["uninstall", "--dir", station.plugins], station.env);
  expect(readFileSync(station.entry, "utf8")).toBe("print('mine')");
  expect([existsSync(station.zip), existsSync(station.home)]).toEqual([false, false]);
});

test.skipIf(isWindows)(
  "install finds each VRED from 2025 on, under OneDrive too, or says what to pass",
  async () => {
    const { user, env: plain, home } = workstation();
    const env = { ...plain, OneDrive: join(user, "OneDrive - Studio") };
    const vredFolder = (base: string, version: string) =>
      join(base, "Documents", "Autodesk", `VRED-${version}`);
    const folders = [vredFolder(user, "16.2"), vredFolder(user, "17.0"), vredFolder(env.OneDrive, "19.2")];
    mkdirSync(folders[0]!, { recursive: true });
    expect(await runCommand(["install"], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--dir"),
    });
    for (const folder of folders) mkdirSync(folder, { recursive: true });
    const installed = () => folders.map((folder) => existsSync(join(folder, "ScriptPlugins", "vred-mcp")));
    await runCommand(["install"], env);
    expect(installed()).toEqual([false, true, true]);
    await runCommand(["uninstall"], env);
    expect([installed(), readdirSync(home)]).toEqual([[false, false, false], []]);
  },
);

test.skipIf(isWindows)(
  "install finds the newest VRED Pro, keeps a chosen program, and tells of the sandbox",
  async () => {
    const station = workstation();
    const program = (folder: string, name: string) => {
      const bin = join(station.user, "Autodesk", folder, "bin", "WIN64");
      mkdirSync(bin, { recursive: true });
      writeFileSync(join(bin, name), "");
      return join(bin, name);
    };
    program("VREDPro-17.3", "VREDPro.exe");
    const [pro, core] = [program("VREDPro-18.2", "VREDPro.exe"), program("VREDCore-19.0", "VREDCore.exe")];
    Object.assign(station.env, { ProgramFiles: station.user });
    const { stdout } = await station.install();
    expect(stdout).toMatch(/VRED Design cannot run plug-ins.*no plug-in loaded.*vred-mcp launch/s);
    expect([station.settings().VRED_EXECUTABLE, station.settings().VRED_ALLOW_LAUNCH]).toEqual([
      pro,
      undefined,
    ]);
    await station.install("--executable", core, "--allow-launch");
    await station.install();
    expect((await station.install("--executable", station.user)).stderr).toContain("is no file");
    expect(station.settings()).toMatchObject({ VRED_EXECUTABLE: core, VRED_ALLOW_LAUNCH: true });
  },
);

test("every command's help has examples, and the manual has every error code", async () => {
  const { stdout } = await runCommand(["--help"]);
  const commands = [
    ...stdout
      .split("Commands:")[1]!
      .split("Examples:")[0]!
      .matchAll(/^ {2}(\w+)/gm),
  ];
  expect(commands.length).toBeGreaterThanOrEqual(7);
  for (const [, name] of commands) {
    expect((await runCommand([name!, "--help"])).stdout).toContain(`Examples:\n  vred-mcp ${name}`);
  }
  const manual = readFileSync(join(ROOT, "_docs", "troubleshooting.md"), "utf8");
  expect(ERROR_CODES.filter((code) => !manual.includes(`\n| \`${code}\` `))).toEqual([]);
});

test.skipIf(process.platform !== "linux")(
  "--client edits each client's file, and uninstall reverses it",
  async () => {
    const station = workstation();
    const local = join(station.user, "Local");
    // With no PATH, no client of this machine is run.
    const env = {
      ...station.env,
      PATH: "",
      LOCALAPPDATA: local,
      XDG_CONFIG_HOME: "",
      GEMINI_CLI_HOME: "",
      CODEX_HOME: "",
    };
    const run = (...args: string[]) => runCommand(args, env);
    const files = {
      desktop: join(local, "Packages/Claude_1a2b/LocalCache/Roaming/Claude/claude_desktop_config.json"),
      code: join(station.user, ".config/Code/User/mcp.json"),
      cursor: join(station.user, ".cursor/mcp.json"),
      gemini: join(station.user, ".gemini/settings.json"),
    };
    for (const file of Object.values(files)) mkdirSync(join(file, ".."), { recursive: true });
    const text = (name: keyof typeof files) => readFileSync(files[name], "utf8");
    const commented = '{\n  "servers": {\n    // mine\n    "other": {\n      "url": "x"\n    }\n  }\n}\n';
    const moved = {
      command: "node",
      args: ["/old/vred-mcp.js", "--profile", "manual"],
      env: { A: "1" },
      timeout: 5,
    };
    writeFileSync(files.code, commented);
    writeFileSync(files.cursor, JSON.stringify({ mcpServers: { vred: moved } }));
    writeFileSync(files.gemini, '{"mcpServers": {"vred": {"url": "x"}}}');

    expect((await run("install", "--dir", station.plugins, "--client", "zed")).stderr).toContain(
      "claude-code, ",
    );
    expect(existsSync(station.home)).toBe(false);
    const names = ["Claude Desktop", "vscode,cursor", "--client", "gemini", "codex"];
    const { code, stdout, stderr } = await run("install", "--dir", station.plugins, "--client", ...names);
    expect(code).toBe(1);
    expect(stderr).toMatch(/Gemini CLI.*set up another way.*Codex.*not on the PATH/s);
    expect(stdout).toMatch(/VRED_MCP_TOOLSETS.*\[mcp_servers.vred\]/s);
    const server = JSON.parse(text("desktop")).mcpServers.vred;
    expect(server).toMatchObject({ command: process.execPath, env: { VRED_MCP_HOME: station.home } });
    expect(JSON.parse(text("code").replace("// mine", "")).servers.vred).toEqual({
      type: "stdio",
      ...server,
    });
    expect(JSON.parse(text("cursor")).mcpServers.vred).toEqual({
      ...moved,
      command: server.command,
      args: [...server.args, "--profile", "manual"],
      env: { A: "1", ...server.env },
    });

    await run("uninstall", "--client", "vscode");
    expect([text("code"), existsSync(station.entry)]).toEqual([commented, true]);
    expect(text("cursor")).toContain("vred");
    expect((await run("uninstall")).code).toBe(0);
    expect(text("desktop") + text("cursor")).not.toContain("vred");
    expect([text("gemini"), readdirSync(station.home)]).toEqual([
      '{"mcpServers": {"vred": {"url": "x"}}}',
      [],
    ]);
  },
);
