import { isDeepStrictEqual } from "node:util";
import spawn from "cross-spawn";
import * as z from "zod";
import { StartError, systemCode } from "../../lib/errors.ts";
import { type Client, type Entry, SERVER_NAME } from "./clients.ts";
import { readSetting, removeSetting, writeSetting } from "./json-settings.ts";

const COMMAND_MS = 120_000;
const OWN_PROGRAM = /(^|[\\/])vred-mcp(\.js|\.cmd)?$/;

const entrySchema = z.object({
  command: z.string(),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).nullish(),
});

class MissingProgram extends StartError {}
class CommandFailed extends StartError {}

function run([program = "", ...args]: string[]): string {
  const { error, status, stdout, stderr } = spawn.sync(program, args, {
    encoding: "utf8",
    timeout: COMMAND_MS,
  });
  if (systemCode(error) === "ENOENT")
    throw new MissingProgram(`The command '${program}' is not on the PATH.`);
  if (status === 0) return stdout;
  throw new CommandFailed(`${program} failed: ${error?.message ?? (stderr.trim() || stdout.trim())}`);
}

function storedEntry({ get, section }: Client, file: string): unknown {
  if (!get) return readSetting(file, [section, SERVER_NAME]);
  try {
    return JSON.parse(run(get) || "{}").transport;
  } catch (error) {
    // If the cause is not a missing entry, the command that follows reports it.
    if (error instanceof CommandFailed) return undefined;
    throw error;
  }
}

/** The entry that the client has; `options` are the arguments that its user added. Another server's is refused. */
function ownEntry(client: Client, file: string): (Entry & { options: string[] }) | undefined {
  const stored = storedEntry(client, file);
  if (stored === undefined) return undefined;
  const { command = "", args = [], env } = entrySchema.safeParse(stored).data ?? {};
  const position = [command, ...args].findLastIndex((word) => OWN_PROGRAM.test(word));
  if (position < 0 || /docker|podman/.test(command))
    throw new StartError(
      `${file} has a server '${SERVER_NAME}' that is set up another way, so it was left alone.`,
    );
  return { command, args, env: env ?? {}, options: args.slice(position) };
}

function replaceByCommand(
  add: (entry: Entry) => string[],
  remove: string[],
  entry: Entry,
  old?: Entry,
): void {
  if (old) run(remove);
  try {
    run(add(entry));
  } catch (error) {
    if (old) run(add(old));
    throw error;
  }
}

function addToFile(client: Client, file: string, entry: Entry): void {
  // Gemini's command cuts a value at its first "=".
  const canUseCommand = !Object.values(entry.env).join().includes("=");
  try {
    if (client.add && canUseCommand) run(client.add(entry));
  } catch (error) {
    if (!(error instanceof MissingProgram)) throw error;
  }
  if (!ownEntry(client, file))
    writeSetting(file, [client.section, SERVER_NAME], { ...client.extra, ...entry });
}

/** Adds the server, or updates its paths and keeps what the user added. Returns the files that now hold it. */
export function register(client: Client, server: Entry): string[] {
  const files = client.files();
  for (const file of files) {
    const old = ownEntry(client, file);
    const entry = {
      command: server.command,
      args: [...server.args, ...(old?.options ?? [])],
      env: { ...old?.env, ...server.env },
    };
    if (old && isDeepStrictEqual({ ...old, ...entry }, old)) continue;
    if (client.add && client.remove) replaceByCommand(client.add, client.remove, entry, old);
    else if (!old) addToFile(client, file, entry);
    else
      for (const [key, value] of Object.entries(entry))
        writeSetting(file, [client.section, SERVER_NAME, key], value);
  }
  return files;
}

/** Returns the files that held the server. */
export function unregister(client: Client): string[] {
  const files = client.files().filter((file) => ownEntry(client, file));
  for (const file of files) {
    if (client.remove) run(client.remove);
    else removeSetting(file, [client.section, SERVER_NAME]);
  }
  return files;
}
