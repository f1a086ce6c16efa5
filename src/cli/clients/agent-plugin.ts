import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { packageFile } from "../../config/package.ts";
import { shellCommand } from "../../lib/commands.ts";
import { writeWhole } from "../../lib/storage/disk.ts";
import { SERVER_NAME, serverEntry } from "./clients.ts";

/** The plug-in for Claude Code, Codex and Gemini CLI. As shipped, it needs `vred-mcp` on the client's PATH. */

const SERVER_FILES = [".mcp.json", "gemini-extension.json"];
const OTHER_FILES = [".claude-plugin/plugin.json", ".claude-plugin/marketplace.json", "skills/vred/SKILL.md"];

const folderIn = (home: string) => join(home, "agent-plugin");

/** Writes a copy that starts the server by its full path. */
export function writeAgentPlugin(home: string): void {
  const mcpServers = { [SERVER_NAME]: serverEntry(home) };
  for (const name of [...SERVER_FILES, ...OTHER_FILES]) {
    const [text, file] = [readFileSync(packageFile("plugin", name), "utf8"), join(folderIn(home), name)];
    mkdirSync(dirname(file), { recursive: true });
    writeWhole(
      file,
      SERVER_FILES.includes(name) ? JSON.stringify({ ...JSON.parse(text), mcpServers }, null, 2) : text,
    );
  }
}

/** Returns the folder, if there was one. */
export function removeAgentPlugin(home: string): string[] {
  const folders = [folderIn(home)].filter((folder) => existsSync(folder));
  for (const folder of folders) rmSync(folder, { recursive: true });
  return folders;
}

export function agentPluginCommands(home: string): string[] {
  const folder = folderIn(home);
  return [
    ["claude", "plugin", "marketplace", "add", folder],
    ["claude", "plugin", "install", "vred@vred-mcp"],
    ["codex", "plugin", "marketplace", "add", folder],
    ["codex", "plugin", "add", "vred@vred-mcp"],
    ["gemini", "extensions", "install", folder],
  ].map(shellCommand);
}
