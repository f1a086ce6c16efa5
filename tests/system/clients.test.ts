/** Real clients, which `.ci/run clients` installs and runs where only loopback exists. */
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import sharp from "sharp";
import { beforeAll, expect, test } from "vitest";
import { COMMAND, MCP_TOKEN, ROOT, startHttpServer, startVred, tempFolder } from "../support/processes.ts";
import { startModel } from "./scripted-model.ts";

const MODULES = join(ROOT, ".tools/clients/node_modules");
const GOAL = "Review every Paint variant from the front and the left";
const REVIEW = {
  name: "stage_variant_review",
  arguments: {
    variant_groups: ["Paint"],
    viewpoints: ["front", "left"],
    table_path: "",
    width: 320,
    height: 180,
  },
};

const CLIENTS = {
  "claude-code": {
    settings: ".claude.json",
    own: () => '{"mcpServers": {"other": {"command": "true"}}}',
    addPlugin: (folder: string) => [
      ["claude", "plugin", "validate", folder],
      ["claude", "plugin", "marketplace", "add", folder],
      ["claude", "plugin", "install", "vred@vred-mcp"],
    ],
    ask: ["claude", "-p", GOAL, "--allowedTools", "mcp__plugin_vred_vred"],
  },
  codex: {
    settings: ".codex/config.toml",
    own: (url: string) =>
      [
        'model = "scripted"\nmodel_provider = "other"\ncheck_for_update_on_startup = false',
        `[model_providers.other]\nname = "other"\nbase_url = "${url}"\nwire_api = "responses"`,
        "[analytics]\nenabled = false\n[feedback]\nenabled = false",
        '[plugins."vred@vred-mcp".mcp_servers.vred]\ndefault_tools_approval_mode = "approve"\n',
      ].join("\n"),
    addPlugin: (folder: string) => [
      ["codex", "plugin", "marketplace", "add", folder],
      ["codex", "plugin", "add", "vred@vred-mcp"],
    ],
    ask: ["codex", "exec", "--skip-git-repo-check", GOAL],
  },
  gemini: {
    settings: ".gemini/settings.json",
    own: () =>
      `// other\n${JSON.stringify({
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      })}`,
    addPlugin: (folder: string) => [["gemini", "extensions", "install", folder, "--consent"]],
    ask: [
      "gemini",
      "-m",
      "gemini-3-pro-preview",
      "--allowed-mcp-server-names",
      "vred",
      "--approval-mode",
      "yolo",
      "-p",
      GOAL,
    ],
  },
};

beforeAll(() => {
  expect(Object.keys(networkInterfaces()), "Run this with `.ci/run clients`").toEqual(["lo"]);
});

/** A user with a new home folder, and nothing of this machine's environment. */
async function newUser(client: keyof typeof CLIENTS) {
  const model = await startModel(GOAL, REVIEW);
  const user = join(tempFolder(), "Jörg M");
  const [bin, settings] = [join(user, "bin"), join(user, CLIENTS[client].settings)];
  for (const folder of [bin, dirname(settings)]) mkdirSync(folder, { recursive: true });
  writeFileSync(settings, CLIENTS[client].own(model.url));
  symlinkSync(COMMAND, join(bin, "vred-mcp"));
  symlinkSync(process.execPath, join(bin, "node"));
  const claude = join(MODULES, `@anthropic-ai/claude-code-linux-${process.arch}`);
  const env = {
    HOME: user,
    PATH: [bin, claude, join(MODULES, ".bin"), "/usr/bin", "/bin"].join(":"),
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "scripted",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_API_KEY: "scripted",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  };
  const run = async ([program, ...args]: string[]) => {
    const running = promisify(execFile)(program!, args, { env, cwd: user, timeout: 180_000 });
    running.child.stdin?.end();
    const { stdout, stderr } = await running;
    return stdout + stderr;
  };
  const [home, plugins] = [join(user, ".local/share/vred-mcp"), join(user, "ScriptPlugins")];
  const install = (...more: string[]) =>
    run(["vred-mcp", "install", "--dir", plugins, "--allow-mutations", ...more]);
  return { model, home, plugins, run, install, settings: () => readFileSync(settings, "utf8") };
}

test.each([
  ["claude-code", "installed"],
  ["codex", "installed"],
  ["gemini", "installed"],
  ["claude-code", "shipped"],
  ["codex", "shipped"],
  ["gemini", "shipped"],
] as const)("%s finishes a review through the %s plug-in", async (client, copy) => {
  const { model, home, plugins, run, install } = await newUser(client);
  await install();
  const vred = await startVred({ plugins, env: { VRED_MCP_HOME: home, VRED_BRIDGE_TOKEN: "" } });
  const file = join(home, "settings.json");
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), VRED_PORT: vred.port }));
  const before = await vred.state();
  const folder = copy === "shipped" ? join(ROOT, "plugin") : join(home, "agent-plugin");
  for (const command of CLIENTS[client].addPlugin(folder)) await run(command);

  const output = await run(CLIENTS[client].ask);
  expect(model.replies.at(-1), `${output}\n${JSON.stringify(model.replies)}`).toMatchObject({
    verified: true,
  });
  // Codex lists a skill by its file, and the others by its description.
  expect(model.requests.join()).toMatch(/vred\/SKILL\.md|as a visualisation specialist would/);
  const review = join(home, "output", readdirSync(join(home, "output"))[0]!);
  const rows = readFileSync(join(review, "images.csv"), "utf8").trim().split("\n").slice(1);
  const images = readdirSync(review, { recursive: true })
    .map(String)
    .filter((name) => /(front|left).*\.png$/i.test(name));
  expect(rows.length).toBeGreaterThanOrEqual(4);
  expect(images).toHaveLength(rows.length);
  for (const name of images) expect((await sharp(join(review, name)).stats()).entropy).toBeGreaterThan(1);
  expect(existsSync(join(review, "review.html"))).toBe(true);
  expect(await vred.state()).toEqual(before);
});

test.each(["claude-code", "codex", "gemini"] as const)(
  "install --client %s and uninstall keep its other settings",
  async (client) => {
    const { home, run, install, settings } = await newUser(client);
    await install("--client", client);
    expect(settings()).toContain(home);
    expect(await install("--client", client)).toContain("Registered");
    if (client !== "codex")
      expect(await run([CLIENTS[client].ask[0]!, "mcp", "list"])).toMatch(/vred:.*Connected/);
    await run(["vred-mcp", "uninstall"]);
    expect(settings()).not.toContain(home);
    expect(settings()).toContain("other");
  },
);

test.each(["claude-code", "gemini"] as const)(
  "%s connects over HTTP with the documented command",
  async (client) => {
    const { home, run } = await newUser(client);
    const { url } = await startHttpServer({ VRED_MCP_HOME: home });
    const mcp = [CLIENTS[client].ask[0]!, "mcp"];
    const header = `Authorization: Bearer ${MCP_TOKEN}`;
    await run([...mcp, "add", "--scope", "user", "--transport", "http", "vred", url, "--header", header]);
    expect(await run([...mcp, "list"])).toMatch(/vred:.*Connected/);
  },
);
