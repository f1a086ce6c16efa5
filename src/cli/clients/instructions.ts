import { CURSOR_TOOL_LIMIT, CURSOR_TOOLSETS } from "../../config/toolsets.ts";
import { shellCommand } from "../../lib/commands.ts";
import { type Client, type Entry, SERVER_NAME } from "./clients.ts";

/** What `install` prints for a user who sets a client up by hand. */

export const CURSOR_NOTE = `Cursor takes ${CURSOR_TOOL_LIMIT} tools, and the manual profile has more. For that profile, add to env: "MCP_SURFACE_PROFILE": "manual", "VRED_MCP_TOOLSETS": "${CURSOR_TOOLSETS}"`;

function toml(section: string, { command, args, env }: Entry): string[] {
  const variables = Object.entries(env).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return [
    `[${section}.${SERVER_NAME}]`,
    `command = ${JSON.stringify(command)}`,
    `args = ${JSON.stringify(args)}`,
    `env = { ${variables.join(", ")} }`,
  ];
}

export function settingsToPaste(
  { name, title, files, section, extra, add }: Client,
  server: Entry,
): string[] {
  if (name === "claude-code" && add)
    return [
      `${title}: run${process.platform === "win32" ? " in Command Prompt" : ""}`,
      shellCommand(add(server)),
    ];
  const json = JSON.stringify({ [section]: { [SERVER_NAME]: { ...extra, ...server } } });
  return [
    `${title}: add to ${files().join(" and ")}`,
    ...(name === "codex" ? toml(section, server) : [json]),
  ];
}
