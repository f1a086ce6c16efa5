import { messageOf } from "../../lib/errors.ts";
import { agentPluginCommands } from "./agent-plugin.ts";
import { CLIENTS, type Client, serverEntry } from "./clients.ts";
import { CURSOR_NOTE, settingsToPaste } from "./instructions.ts";
import { register, unregister } from "./register.ts";

/** The clients' part of `install` and `uninstall`. One that fails does not stop the others, but fails the command. */

function reportFailure({ title }: Client, error: unknown): void {
  console.error(`vred-mcp: the settings of ${title} could not be changed. ${messageOf(error)}`);
  process.exitCode = 1;
}

export function howToConnect(home: string): string[] {
  return [
    `Connect your client with \`vred-mcp install --client NAME\` (${CLIENTS.map(({ name }) => name).join(", ")}),`,
    "or paste its settings from below. Restart it if it is connected already.",
    ...CLIENTS.flatMap((client) => ["", ...settingsToPaste(client, serverEntry(home))]),
    "",
    CURSOR_NOTE,
    "",
    "Claude Code, Codex and Gemini CLI can take a plug-in instead, which adds a skill to the server:",
    ...agentPluginCommands(home),
  ];
}

/** Returns the names of the clients that now have the server. */
export function connectClients(clients: Client[], home: string): string[] {
  const server = serverEntry(home);
  return clients.flatMap((client) => {
    try {
      console.log(`Registered with ${client.title}, in ${register(client, server).join(" and ")}`);
      if (client.name === "cursor") console.log(CURSOR_NOTE);
      return [client.name];
    } catch (error) {
      reportFailure(client, error);
      console.log(["To do it by hand:", ...settingsToPaste(client, server)].join("\n"));
      return [];
    }
  });
}

/** Returns the entries removed, and the names of the clients that no longer have the server. */
export function disconnectClients(clients: Client[]): { entries: string[]; cleared: string[] } {
  const [entries, cleared] = [[] as string[], [] as string[]];
  for (const client of clients) {
    try {
      entries.push(...unregister(client).map((file) => `the server from ${client.title}, in ${file}`));
      cleared.push(client.name);
    } catch (error) {
      reportFailure(client, error);
    }
  }
  return { entries, cleared };
}
