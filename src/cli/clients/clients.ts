import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../../config/package.ts";
import { StartError } from "../../lib/errors.ts";
import { unique } from "../../lib/lists.ts";
import { namesIn } from "../../lib/storage/disk.ts";

/** Where each MCP client keeps its servers, and how its own command adds one. */

export const SERVER_NAME = "vred";

export interface Entry {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface Client {
  name: string;
  title: string;
  /** Its settings files. */
  files(): string[];
  /** The key under which those list servers. */
  section: string;
  /** Keys that an entry needs in this client. */
  extra?: { type: "stdio" };
  /** Its own command lines. */
  add?(entry: Entry): string[];
  /** Present if only the client may write its file. */
  remove?: string[];
  /** Prints the entry as JSON, for a file that is not JSON. */
  get?: string[];
}

/** The paths are absolute, since a desktop client has neither the shell's PATH nor its variables. */
export function serverEntry(home: string): Entry {
  const script = packageFile("dist", "vred-mcp.js");
  return { command: process.execPath, args: [script], env: { VRED_MCP_HOME: home } };
}

function appSettings(...path: string[]): string {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === "win32") return join(APPDATA || join(homedir(), "AppData", "Roaming"), ...path);
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", ...path);
  return join(XDG_CONFIG_HOME || join(homedir(), ".config"), ...path);
}

/** The MSIX build reads the file in its container. A new one there would hide a file in the usual place. */
function claudeDesktopFiles(): string[] {
  const path = ["Claude", "claude_desktop_config.json"];
  const packages = process.env.LOCALAPPDATA && join(process.env.LOCALAPPDATA, "Packages");
  const contained = packages
    ? namesIn(packages)
        .filter((name) => name.startsWith("Claude_"))
        .map((name) => join(packages, name, "LocalCache", "Roaming", ...path))
    : [];
  const candidates = [...contained, appSettings(...path)];
  const existing = candidates.filter((file) => existsSync(file));
  return existing.length > 0 ? existing : candidates.slice(0, 1);
}

const envOptions = (env: Entry["env"]) => Object.entries(env).flatMap((pair) => ["--env", pair.join("=")]);
const USER_SCOPE = ["--scope", "user"];

export const CLIENTS: Client[] = [
  {
    name: "claude-code",
    title: "Claude Code",
    files: () => [join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json")],
    section: "mcpServers",
    // --env takes any number of values, so another option must follow it.
    add: ({ command, args, env }) => [
      ...["claude", "mcp", "add", ...envOptions(env), ...USER_SCOPE, "--transport", "stdio"],
      ...[SERVER_NAME, "--", command, ...args],
    ],
    remove: ["claude", "mcp", "remove", ...USER_SCOPE, SERVER_NAME],
  },
  { name: "claude-desktop", title: "Claude Desktop", files: claudeDesktopFiles, section: "mcpServers" },
  {
    name: "codex",
    title: "Codex",
    files: () => [join(process.env.CODEX_HOME || join(homedir(), ".codex"), "config.toml")],
    section: "mcp_servers",
    add: ({ command, args, env }) => [
      "codex",
      "mcp",
      "add",
      SERVER_NAME,
      ...envOptions(env),
      "--",
      command,
      ...args,
    ],
    remove: ["codex", "mcp", "remove", SERVER_NAME],
    get: ["codex", "mcp", "get", SERVER_NAME, "--json"],
  },
  {
    name: "cursor",
    title: "Cursor",
    files: () => [join(homedir(), ".cursor", "mcp.json")],
    section: "mcpServers",
  },
  {
    name: "vscode",
    title: "VS Code",
    files: () => [appSettings("Code", "User", "mcp.json")],
    section: "servers",
    extra: { type: "stdio" },
    add: (entry) => ["code", "--add-mcp", JSON.stringify({ name: SERVER_NAME, type: "stdio", ...entry })],
  },
  {
    name: "gemini",
    title: "Gemini CLI",
    files: () => [join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini", "settings.json")],
    section: "mcpServers",
    add: ({ command, args, env }) => [
      "gemini",
      "mcp",
      "add",
      ...envOptions(env),
      ...USER_SCOPE,
      SERVER_NAME,
      command,
      ...args,
    ],
  },
];

const letters = (text: string) => text.toLowerCase().replace(/[^a-z]/g, "");

/** Each word may hold several names, with commas. */
export function clientsNamed(words: string[]): Client[] {
  const clients = words
    .flatMap((word) => word.split(","))
    .map((given) => {
      const client = CLIENTS.find(({ name, title }) => [name, title].map(letters).includes(letters(given)));
      if (client) return client;
      throw new StartError(
        `There is no client '${given}'. Give ${CLIENTS.map(({ name }) => name).join(", ")}.`,
      );
    });
  return unique(clients);
}
