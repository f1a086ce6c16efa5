import { packageFile } from "../config/package.ts";

function shellWord(word: string): string {
  if (/^[\w./:=-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * What to paste into each client. The paths are absolute, since a desktop client has neither the shell's
 * PATH nor its variables. The tokens stay in the home folder.
 */
export function clientSettings(home: string): { client: string; where: string; text: string }[] {
  const command = process.execPath;
  const script = packageFile("dist", "vred-mcp.js");
  const server = { command, args: [script], env: { VRED_MCP_HOME: home } };
  const common = JSON.stringify({ mcpServers: { vred: server } });
  // --env takes any number of values, so another option must follow it.
  const options = ["--env", `VRED_MCP_HOME=${home}`, "--scope", "user", "--transport", "stdio"];
  const toml = [
    "[mcp_servers.vred]",
    `command = ${JSON.stringify(command)}`,
    `args = [${JSON.stringify(script)}]`,
    `env = { VRED_MCP_HOME = ${JSON.stringify(home)} }`,
  ];
  return [
    {
      client: "Claude Code",
      where: process.platform === "win32" ? "run in Command Prompt" : "run",
      text: ["claude", "mcp", "add", ...options, "vred", "--", command, script].map(shellWord).join(" "),
    },
    { client: "Claude Desktop", where: "add to claude_desktop_config.json", text: common },
    { client: "Codex", where: "add to ~/.codex/config.toml", text: toml.join("\n") },
    { client: "Cursor", where: "add to ~/.cursor/mcp.json", text: common },
    {
      client: "VS Code",
      where: "add to .vscode/mcp.json",
      text: JSON.stringify({ servers: { vred: { type: "stdio", ...server } } }),
    },
  ];
}
