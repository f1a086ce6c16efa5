import { existsSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { packageFile, VERSION } from "../config/package.ts";
import { homeFolder, isToken, loadSettings, settingsFile, storedSettings } from "../config/settings.ts";
import { type Json, StartError } from "../lib/errors.ts";
import { unique } from "../lib/lists.ts";
import { findExecutable, SIMULATOR } from "../vred/launch/executable.ts";
import { removeAgentPlugin, writeAgentPlugin } from "./clients/agent-plugin.ts";
import { clientsNamed } from "./clients/clients.ts";
import { connectClients, disconnectClients, howToConnect } from "./clients/connect.ts";
import { PluginFiles } from "./plugin-files.ts";
import { documentFolders, existingFolder, findPluginFolders, isFolder } from "./plugin-folders.ts";
import { digest, readReceipt, removeReceipt, writeReceipt } from "./receipt.ts";
import { ALLOW_LIST_NOTE, EDITION_NOTE, SANDBOX_NOTE } from "./sandbox.ts";
import { newToken, updateSettings } from "./settings-file.ts";

interface InstallOptions {
  dir?: string;
  client?: string[];
  allowMutations?: boolean;
  allowSave?: string | false;
  allowLaunch?: boolean;
  executable?: string;
}

const TOKENS = ["VRED_BRIDGE_TOKEN", "VRED_MCP_TOKEN"];
const PERMISSIONS = ["VRED_ALLOW_MUTATIONS", "VRED_ALLOW_SAVE", "VRED_ALLOWED_SAVE_DIR", "VRED_ALLOW_LAUNCH"];

function chooseFolders(dir: string | undefined, earlier: string[]): string[] {
  if (dir !== undefined) {
    // ScriptPlugins itself may not exist yet, but a missing parent is a typing mistake.
    existingFolder(dir.trim() && !existsSync(dir) ? dirname(resolve(dir)) : dir, "--dir");
    return [resolve(dir)];
  }
  const documents = documentFolders();
  const folders = unique([...earlier.filter(isFolder), ...findPluginFolders(documents)]);
  if (folders.length > 0) return folders;
  const example = join(documents[0] ?? "Documents", "Autodesk", "VRED-19.0", "ScriptPlugins");
  throw new StartError(
    `No folder of VRED 2025 or later (Autodesk/VRED-17.x and up) is in ${documents.join(" or ")}. ` +
      `Start VRED once, or name its plug-in folder: vred-mcp install --dir "${example}"\n${EDITION_NOTE}`,
  );
}

function isExecutable(value: unknown): boolean {
  return value === SIMULATOR || (typeof value === "string" && existsSync(value) && !isFolder(value));
}

/** Undefined leaves the setting as it is. */
function chooseExecutable(given: string | undefined, stored: unknown): string | undefined {
  if (given === undefined) return isExecutable(stored) ? undefined : findExecutable();
  if (!isExecutable(given))
    throw new StartError(`--executable needs VRED's program, and '${given}' is no file.`);
  return given === SIMULATOR ? given : resolve(given);
}

function newSettings(
  stored: Json,
  { allowMutations, allowSave, allowLaunch, executable }: InstallOptions,
): Json {
  const values: Json = {};
  const program = chooseExecutable(executable, stored.VRED_EXECUTABLE);
  if (program) values.VRED_EXECUTABLE = program;
  if (allowLaunch !== undefined) values.VRED_ALLOW_LAUNCH = allowLaunch;
  for (const name of TOKENS) if (!isToken(stored[name])) values[name] = newToken();
  if (allowMutations !== undefined) values.VRED_ALLOW_MUTATIONS = allowMutations;
  if (allowSave !== undefined) values.VRED_ALLOW_SAVE = allowSave !== false;
  if (typeof allowSave === "string") values.VRED_ALLOWED_SAVE_DIR = existingFolder(allowSave, "--allow-save");
  return values;
}

function summary(home: string, plugins: PluginFiles[]): string[] {
  const saved = loadSettings({ VRED_MCP_HOME: home });
  const overridden = [...TOKENS, ...PERMISSIONS, "VRED_PORT", "VRED_EXECUTABLE"].filter((name) =>
    process.env[name]?.trim(),
  );
  const files = saved.VRED_ALLOW_SAVE ? `on, in ${saved.VRED_ALLOWED_SAVE_DIR}` : "off (--allow-save DIR)";
  const isTemporary = /[\\/]_npx[\\/]/.test(packageFile());
  return [
    `Installed vred-mcp ${VERSION}`,
    ...plugins.map(({ folder }) => `  Plug-in:   ${folder}`),
    `  Settings:  ${settingsFile(home)} (holds the tokens)`,
    `  Edits:     ${saved.VRED_ALLOW_MUTATIONS ? "on" : "off (--allow-mutations)"}`,
    `  Files:     ${files}`,
    `  Launching: ${saved.VRED_ALLOW_LAUNCH ? "agents may start VRED" : "by you only (--allow-launch)"}`,
    `  VRED:      ${saved.VRED_EXECUTABLE ?? "not found (--executable FILE)"}`,
    `  Note:      ${EDITION_NOTE}`,
    ...overridden.map((name) => `  Warning:   ${name} is set in the environment, which overrides that file.`),
    ...(isTemporary
      ? ["  Warning:   the paths below are in npx's cache. Install the package for good."]
      : []),
    "",
    `1. ${SANDBOX_NOTE}`,
    `${ALLOW_LIST_NOTE} install changes no preference.`,
    "If your sandbox is off already, restart VRED, or run this line in its Terminal:",
    ...plugins.map(({ terminalLine }) => terminalLine),
    "",
    "2. Run `vred-mcp doctor`.",
    "",
  ];
}

export function install(options: InstallOptions): void {
  const home = homeFolder();
  const receipt = readReceipt(home);
  const clients = clientsNamed(options.client ?? []);
  const values = newSettings(storedSettings(home), options);
  const folders = chooseFolders(options.dir, receipt.folders);
  const plugins = folders.map((folder) => new PluginFiles(folder, home));
  const foreign = plugins.flatMap((plugin) => plugin.states()).find(({ state }) => state === "foreign");
  if (foreign)
    throw new StartError(`${foreign.file} was not written by install. Move it away and try again.`);

  // The receipt goes first, so that uninstall also finds an install that broke off.
  for (const [name, value] of Object.entries(values)) receipt.settings[name] = digest(value);
  receipt.folders = unique([...receipt.folders, ...folders]);
  writeReceipt(home, receipt);
  updateSettings(home, values);
  for (const plugin of plugins) plugin.write();
  writeAgentPlugin(home);
  console.log(summary(home, plugins).join("\n"));
  if (clients.length === 0) {
    console.log(`3. ${howToConnect(home).join("\n")}`);
    return;
  }
  console.log("3. Restart your client.");
  const connected = connectClients(clients, home);
  writeReceipt(home, { ...receipt, clients: unique([...receipt.clients, ...connected]) });
}

/** Returns the names of the settings removed: those that still have the value that install gave them. */
function removeOwnSettings(home: string, written: Record<string, string>): string[] {
  const stored = storedSettings(home);
  const own = Object.keys(stored).filter((name) => written[name] === digest(stored[name]));
  if (own.length === 0) return own;
  if (own.length === Object.keys(stored).length) rmSync(settingsFile(home));
  else updateSettings(home, Object.fromEntries(own.map((name) => [name, undefined])));
  return own;
}

export function uninstall({ dir, client }: Pick<InstallOptions, "dir" | "client">): void {
  const home = homeFolder();
  const receipt = readReceipt(home);
  const named = client && clientsNamed(client);
  const folders = dir !== undefined ? [resolve(dir)] : named ? [] : receipt.folders;
  const removed = folders.flatMap((folder) => new PluginFiles(folder, home).remove());
  receipt.folders = receipt.folders.filter((folder) => !folders.includes(folder));
  const isWhole = receipt.folders.length === 0 && (!named || dir !== undefined);
  const { entries, cleared } = disconnectClients(named ?? clientsNamed(isWhole ? receipt.clients : []));
  removed.push(...entries);
  receipt.clients = receipt.clients.filter((name) => !cleared.includes(name));
  if (isWhole) {
    removed.push(...removeAgentPlugin(home));
    removed.push(...removeOwnSettings(home, receipt.settings).map((name) => `the setting ${name}`));
  }
  // A client that could not be changed stays on the receipt, for the next try.
  if (receipt.folders.length + receipt.clients.length > 0) writeReceipt(home, receipt);
  else removeReceipt(home);

  for (const each of removed) console.log(`Removed ${each}`);
  if (removed.length === 0) {
    const hint = named ? "" : " If the plug-in is elsewhere, name its folder with --dir.";
    if (!process.exitCode) console.log(`Found nothing that install wrote.${hint}`);
  } else if (folders.length > 0) {
    console.log(`Your journal, checkpoints, recipes and own settings stay in ${home}.`);
    console.log("A running VRED keeps the bridge until it closes.");
    console.log("If you added the server or its plug-in to a client yourself, remove it there.");
  }
}
