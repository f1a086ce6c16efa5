import { accessSync, constants, existsSync } from "node:fs";
import { VERSION } from "../config/package.ts";
import { loadSettings, type Settings, settingsFile } from "../config/settings.ts";
import { asToolError, messageOf, type ToolError } from "../lib/errors.ts";
import { openImage } from "../lib/images/images.ts";
import { readTextIfThere } from "../lib/storage/disk.ts";
import { Vred } from "../vred/client.ts";
import { BUSY, type Connection } from "../vred/connection.ts";
import { Instances } from "../vred/instances.ts";
import { FIRST_VERSION } from "../vred/launch/executable.ts";
import type { Health, Identity } from "../vred/protocol.ts";
import { PluginFiles } from "./plugin-files.ts";
import { isFolder } from "./plugin-folders.ts";
import { pluginErrorFile, readReceipt } from "./receipt.ts";
import { type Finding, findingLine, hasFailed } from "./report.ts";
import { ALLOW_LIST_NOTE, allowList, EDITION_NOTE, SANDBOX_NOTE } from "./sandbox.ts";

type Result = Omit<Finding, "name">;

const CHECKS = [
  "settings",
  "plug-in",
  "port",
  "token",
  "versions",
  "main thread",
  "permissions",
  "sandbox",
  "images",
] as const;
type Results = Partial<Record<(typeof CHECKS)[number], Result>>;

const MAIN_THREAD_MS = 3500;
const PICTURE_MS = 15_000;

const INSTALL_REMEDY = "Run `vred-mcp install` on VRED's machine, then restart VRED.";
const SANDBOX_REMEDY = `${SANDBOX_NOTE}\n${ALLOW_LIST_NOTE}`;
const REMOTE_REMEDY =
  "The bridge listens on its own machine's loopback only. From Docker Desktop set " +
  "VRED_HOST=host.docker.internal, from Docker on Linux use host networking, and from another machine " +
  "forward the port with SSH.";

const passed = (detail: string): Result => ({ status: "passed", detail });
const failed = (detail: string, remedy: string): Result => ({ status: "failed", detail, remedy });
const warning = (detail: string, remedy: string): Result => ({ status: "warning", detail, remedy });

function checkSettings(settings: Settings): Result {
  const file = settingsFile(settings.VRED_MCP_HOME);
  if (!settings.VRED_BRIDGE_TOKEN) {
    const remedy = `${INSTALL_REMEDY} In Docker or on another machine, set VRED_BRIDGE_TOKEN to the one that it made.`;
    return failed(`no VRED_BRIDGE_TOKEN in ${file} or the environment`, remedy);
  }
  for (const folder of [settings.VRED_MCP_HOME, settings.VRED_ALLOWED_OUTPUT_DIR].filter(existsSync)) {
    try {
      accessSync(folder, constants.W_OK);
    } catch {
      return failed(`${folder} cannot be written`, "Give this user, or the container's, write access to it.");
    }
  }
  return passed(existsSync(file) ? file : "from the environment");
}

/** In a container or on another machine the files are out of sight, which is no fault. */
function checkPlugin(home: string, isRunning: boolean): Result {
  const plugins = readReceipt(home)
    .folders.filter(isFolder)
    .map((folder) => new PluginFiles(folder, home));
  const wrong = plugins.flatMap((plugin) => plugin.states()).filter(({ state }) => state !== "current");
  const broken = wrong.find(({ state }) => state !== "outdated");
  if (broken) {
    const detail = `${broken.file} is ${broken.state === "missing" ? "missing" : "not the installed file"}`;
    return (isRunning ? warning : failed)(detail, INSTALL_REMEDY);
  }
  const reason = !isRunning && readTextIfThere(pluginErrorFile(home));
  if (reason)
    return failed(`its last start failed with ${reason}`, `Mend that and restart VRED.\n${SANDBOX_REMEDY}`);
  if (wrong[0]) return warning(`${wrong[0].file} differs from this version's`, INSTALL_REMEDY);
  if (plugins.length > 0) return passed(plugins.map(({ folder }) => folder).join(", "));
  if (isRunning) return passed("running, though not installed from here");
  return { status: "not_run", detail: "no installed files can be seen from here" };
}

function checkVersions(bridge: Identity, { vred_version, python_version, variant_api }: Health): Result {
  const detail = `server ${VERSION}, bridge ${bridge.version}, VRED ${vred_version}, Python ${python_version}, variant API ${variant_api}`;
  if (bridge.version !== VERSION) return warning(detail, INSTALL_REMEDY);
  if (Number.parseFloat(vred_version) < FIRST_VERSION) {
    return warning(
      detail,
      "The bridge is written for VRED 2025 and later. `vred-mcp selftest` shows what works here.",
    );
  }
  return passed(detail);
}

function checkPermissions(settings: Settings, bridge: Identity, health: Health): Result {
  const sides = [
    { what: "edits", server: settings.VRED_ALLOW_MUTATIONS, vred: bridge.mutations, flag: "allow-mutations" },
    { what: "files", server: settings.VRED_ALLOW_SAVE, vred: bridge.save, flag: "allow-save" },
  ];
  const remedy = (option: string) =>
    `Run \`vred-mcp install ${option}\` on VRED's machine, then restart VRED, which reads the settings once.`;
  for (const { what, server, vred, flag } of sides) {
    const option = what === "files" ? `--${flag} DIR` : `--${flag}`;
    if (server && !vred) return failed(`${what} are on in the server but off in VRED`, remedy(option));
  }
  for (const { what, server, vred, flag } of sides) {
    if (vred && !server) {
      const advice = `To allow them, turn them on for the server too. To forbid them: ${remedy(`--no-${flag}`)}`;
      return warning(`${what} are on in VRED but off in the server`, advice);
    }
  }
  return passed(
    `edits ${bridge.mutations ? "on" : "off"}, files ${bridge.save ? `in ${health.save_dir}` : "off"}`,
  );
}

async function checkMainThread(connection: Connection, health: Health): Promise<Result> {
  try {
    await new Vred(connection, Date.now() + MAIN_THREAD_MS).read({});
    return passed("it answers");
  } catch (thrown) {
    const { code, message } = asToolError(thrown);
    if (code !== "REQUEST_TIMEOUT")
      return failed(message, "Run `vred-mcp selftest` and report what it says.");
    const remedy = `${BUSY} Bring its window to the front. If it is idle, restart it.`;
    return failed(`no answer; the last frame was ${Math.round(health.frame_age_ms / 1000)} s before`, remedy);
  }
}

/** No call tells whether the sandbox is on. The bridge needs a socket, which it has, and files for pictures. */
async function checkSandbox(connection: Connection): Promise<Result> {
  try {
    await new Vred(connection, Date.now() + PICTURE_MS).call("screenshot", {});
    return passed("the bridge can use the network and temporary files");
  } catch (thrown) {
    return failed(`a screenshot failed: ${messageOf(thrown)}`, SANDBOX_REMEDY);
  }
}

/** The image library is native, so an install can lack it, and a bare system has no fonts for its labels. */
async function checkImages(): Promise<Result> {
  const draw = async (text: string) => {
    const svg = `<svg width="64" height="32"><text y="24" font-family="sans-serif">${text}</text></svg>`;
    return (await openImage(Buffer.from(svg))).flatten({ background: "#fff" }).jpeg().toBuffer();
  };
  try {
    // Without a font, every letter is the same empty box.
    if (!(await draw("iii")).equals(await draw("WWW"))) return passed("they can be made and labelled");
    return warning(
      "no font was found, so contact sheets have no readable labels",
      "Install a font on the server's machine, such as Debian's fonts-dejavu-core.",
    );
  } catch (error) {
    return failed(
      `none can be made: ${messageOf(error).split("\n")[0]}`,
      "Install vred-mcp again with npm on this machine, with `--include=optional`. The image library, sharp, " +
        "differs by system and processor, so a copy from another machine does not work.",
    );
  }
}

function explainRefusal({ code, message }: ToolError, address: string): Results {
  const port = passed(address);
  if (code === "AUTHENTICATION_FAILED") {
    const remedy =
      "Restart VRED if the token is new. Else give the server the VRED_BRIDGE_TOKEN from the settings file on " +
      "VRED's machine. One in the environment overrides the file.";
    return { port, token: failed("the bridge refuses it", remedy) };
  }
  if (code === "UNSUPPORTED_OPERATION") {
    return {
      port,
      token: passed("accepted"),
      versions: failed(message.split(" Run ")[0] ?? message, INSTALL_REMEDY),
    };
  }
  if (code === "REQUEST_TIMEOUT") {
    const remedy = `${BUSY} If it is idle, another program has the port: choose another VRED_PORT.`;
    return { port, "main thread": failed("connected, but silent", remedy) };
  }
  if (message.includes("is not the vred-mcp bridge")) {
    const remedy = "Choose a free VRED_PORT in the settings file, then restart VRED.";
    return { port: failed(`another program listens at ${address}`, remedy) };
  }
  const remedy = "Start VRED, or restart it if `vred-mcp install` has run on its machine since it started.";
  return {
    port: failed(
      `${message.split("). ")[0]})`,
      [remedy, SANDBOX_REMEDY, EDITION_NOTE, REMOTE_REMEDY].join("\n"),
    ),
  };
}

async function checkBridge(settings: Settings, connection: Connection): Promise<Results> {
  const vred = new Vred(connection);
  let health: Health;
  try {
    health = await vred.health();
  } catch (thrown) {
    return explainRefusal(asToolError(thrown), connection.address);
  }
  const mainThread = await checkMainThread(connection, health);
  return {
    port: passed(connection.address),
    token: passed("accepted"),
    versions: checkVersions(vred.bridge, health),
    "main thread": mainThread,
    permissions: checkPermissions(settings, vred.bridge, health),
    sandbox: mainThread.status === "passed" ? await checkSandbox(connection) : undefined,
  };
}

async function examine(): Promise<Results> {
  let settings: Settings;
  try {
    settings = loadSettings();
  } catch (error) {
    return { settings: failed(messageOf(error), "Correct that setting, in the file or in the environment.") };
  }
  const results: Results = { settings: checkSettings(settings) };
  if (!settings.VRED_BRIDGE_TOKEN) return results;
  const connection = new Instances(settings).any();
  Object.assign(results, await checkBridge(settings, connection).finally(() => connection.close()));
  try {
    results["plug-in"] = checkPlugin(settings.VRED_MCP_HOME, results.port?.status === "passed");
  } catch (error) {
    results["plug-in"] = warning(messageOf(error), INSTALL_REMEDY);
  }
  return results;
}

export async function doctor({
  json,
  allowList: listOnly,
}: {
  json?: boolean;
  allowList?: boolean;
}): Promise<void> {
  if (listOnly) return console.log(json ? JSON.stringify(allowList()) : allowList().join("\n"));
  const results: Results = { ...(await examine()), images: await checkImages() };
  const checks = CHECKS.map((name): Finding => ({ name, ...(results[name] ?? { status: "not_run" }) }));
  const failure = checks.find(hasFailed);
  const remedy = (failure ?? checks.find((check) => check.remedy))?.remedy;
  process.exitCode = failure ? 1 : 0;
  const modules = remedy?.includes(ALLOW_LIST_NOTE) ? allowList() : undefined;
  if (json)
    return console.log(JSON.stringify({ ok: !failure, remedy, checks, allow_list: modules }, null, 2));
  const list = modules ? [`Allowed Modules (untried): ${modules.join(" ")}`, ""] : [];
  console.log([...checks.map(findingLine), "", ...list, remedy ?? "Everything works."].join("\n"));
}
