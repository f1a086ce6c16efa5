/** Starts the real command: simulators, servers and their clients. The benchmark uses this too. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client2025 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio2025 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http2025 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onCleanup, tempFolder } from "./cleanup.ts";

export * from "./cleanup.ts";

export const ROOT = resolve(import.meta.dirname, "../..");
export const COMMAND = join(ROOT, "dist/vred-mcp.js");
export const BRIDGE_TOKEN = "test-bridge-token-5f2c9a";
export const MCP_TOKEN = "test-mcp-token-81d0e4b7";

type Env = Record<string, string>;

/**
 * The machine's environment, less any vred-mcp settings that its user has. Extra certificates go too:
 * nothing here uses TLS, and Node reads them at every start.
 */
export function cleanEnv(env: Env): Env {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(VRED_(?!PYTHON)|MCP_|LOG_LEVEL|NODE_EXTRA_CA_CERTS)/.test(name),
  );
  return { ...(Object.fromEntries(kept) as Env), ...env };
}

async function end(child: ChildProcess, signal: NodeJS.Signals = "SIGTERM") {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

export async function runCommand(args: string[], env: Env = {}) {
  const child = spawn(process.execPath, [COMMAND, ...args], {
    env: cleanEnv(env),
    stdio: ["ignore", "pipe", "pipe"],
  });
  onCleanup(() => end(child));
  const [stdout, stderr, [code]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, "close"),
  ]);
  return { code, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
}

export interface VredOptions {
  scene?: string;
  version?: "2025" | "2026" | "2027.0" | "2027.2";
  /** "all", or names with commas. TEST_QUIRKS sets the default, so that any test can run with them. */
  quirks?: string;
  fps?: number;
  port?: number;
  /** A folder of installed plug-ins to load in place of the checkout's bridge. */
  plugins?: string;
  /** More arguments for `simulate`. */
  flags?: string[];
  /** Another build's script, to run in place of this one's. */
  build?: string;
  env?: Env;
}

export type Simulator = Awaited<ReturnType<typeof startVred>>;

export async function startVred({
  scene,
  version = (process.env.TEST_VRED ?? "2027.2") as NonNullable<VredOptions["version"]>,
  quirks = process.env.TEST_QUIRKS,
  fps = 0,
  port = 0,
  plugins,
  flags = [],
  build = COMMAND,
  env = {},
}: VredOptions = {}) {
  const settings = {
    VRED_MCP_HOME: tempFolder(),
    VRED_BRIDGE_TOKEN: BRIDGE_TOKEN,
    VRED_ALLOW_MUTATIONS: "true",
    ...env,
  };
  const args = [
    "simulate",
    "--port",
    `${port}`,
    "--fps",
    `${fps}`,
    "--vred",
    version,
    ...(plugins ? ["--plugins", plugins] : []),
    ...(quirks ? ["--quirks", quirks] : []),
    ...flags,
    ...(scene ? [scene] : []),
  ];
  const child = spawn(process.execPath, [build, ...args], {
    env: cleanEnv(settings),
    stdio: ["pipe", "pipe", "inherit"],
  });
  onCleanup(() => end(child));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const readUntil = async (isLast: (line: string) => boolean) => {
    const read: string[] = [];
    do {
      const { value, done } = await lines.next();
      if (done) throw new Error(`The simulator ended: ${read.join("\n")}`);
      read.push(value);
    } while (!isLast(read.at(-1)!));
    return read;
  };
  const listening = (await readUntil((line) => line.startsWith("listening on "))).at(-1)!;
  const actualPort = Number(listening.split(":").at(-1));

  let turn: Promise<unknown> = Promise.resolve();
  /** Runs Python in the Terminal, as the artist would. `node(name or path)` finds a node. */
  const py = (code: string) => {
    const prelude =
      "node = lambda n: vrNodeService.findNodeWithUniquePath(n) if n[:1].isdigit() and ':' in n or n.startswith('Root|') else vrNodeService.findNode(n)";
    const result = turn.then(async () => {
      child.stdin.write(`exec(${JSON.stringify(`${prelude}\n${code}`)})\nprint("<end>")\n`);
      const output = (await readUntil((line) => line === "<end>")).slice(0, -1).join("\n");
      if (output.includes("Traceback (most recent")) throw new Error(output);
      return output;
    });
    turn = result.catch(() => {});
    return result;
  };
  return {
    port: actualPort,
    /** What a server needs to reach it. */
    env: { ...settings, VRED_PORT: `${actualPort}` } as Env,
    home: settings.VRED_MCP_HOME,
    py,
    /** A Python expression's value. */
    value: async (expression: string) =>
      JSON.parse(await py(`import json; print(json.dumps(${expression}))`)),
    /** All that an artist could lose. */
    state: async () => JSON.parse(await py("print(sim.state())")),
    stop: () => end(child),
  };
}

export interface ServerOptions {
  profile?: "llm-guided" | "manual";
  transport?: "stdio" | "http";
  era?: "2025" | "2026";
  env?: Env;
  args?: string[];
  /** A paired device's, in place of the owner's. */
  token?: string;
  /** Another server's script, to run in place of vred-mcp. */
  command?: string;
  /** Makes the client able to ask its user, who answers like this. */
  elicit?: (message: string, form: any) => boolean | "cancel";
}

export async function startHttpServer(env: Env, args: string[] = [], command = COMMAND) {
  const settings = cleanEnv({ VRED_MCP_TOKEN: MCP_TOKEN, ...env });
  const child = spawn(process.execPath, [command, "--http", "--port", "0", ...args], {
    env: settings,
    stdio: ["ignore", "inherit", "pipe"],
  });
  onCleanup(() => end(child));
  const log: string[] = [];
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      if (log.length < 10_000) log.push(line);
      const found = /listening on (\S+)/.exec(line);
      if (found) resolve(found[1]!);
    });
    child.on("close", () => reject(new Error(log.join("\n"))));
  });
  return { url, log, child, pid: child.pid! };
}

export type Agent = Awaited<ReturnType<typeof connect>>;

/** A real MCP client of a new server, or of the one at `url`. */
export async function connect(options: ServerOptions & { url?: string }) {
  const {
    profile = "manual",
    transport = "stdio",
    era = "2025",
    env = {},
    command = COMMAND,
    elicit,
  } = options;
  const args = ["--profile", profile, ...(options.args ?? [])];
  const http = transport === "http" && !options.url ? await startHttpServer(env, args, command) : undefined;
  const url = options.url ?? http?.url;
  const isOld = era === "2025";
  const info = { name: "test client", version: "1" };
  const capabilities = elicit ? { elicitation: { form: {} } } : {};
  const client: any = isOld
    ? new Client2025(info, { capabilities })
    : new Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
  if (elicit) {
    client.setRequestHandler(isOld ? ElicitRequestSchema : "elicitation/create", async ({ params }: any) => {
      const answer = elicit(params.message, params.requestedSchema);
      return answer === true
        ? { action: "accept", content: { confirm: true } }
        : { action: answer || "decline" };
    });
  }
  const link: any = url
    ? new (isOld ? Http2025 : StreamableHTTPClientTransport)(new URL(url), {
        requestInit: { headers: { authorization: `Bearer ${options.token ?? MCP_TOKEN}` } },
      })
    : new (isOld ? Stdio2025 : StdioClientTransport)({
        command: process.execPath,
        args: [command, ...args],
        env: cleanEnv(env),
        stderr: "pipe",
      });
  const log = http?.log ?? [];
  if (!url) createInterface(link.stderr).on("line", (line) => log.push(line));
  await client.connect(link);
  onCleanup(() => client.close());
  const pid: number = http?.pid ?? link.pid;

  /** The whole result, with `data` parsed from its first block. */
  const raw = async (name: string, args: object = {}, request: object = {}) => {
    const params = { name, arguments: args };
    const result = await (isOld
      ? client.callTool(params, undefined, request)
      : client.callTool(params, request));
    const images = result.content
      .filter((block: any) => block.type === "image")
      .map((block: any) => Buffer.from(block.data, "base64"));
    return { ...result, data: JSON.parse(result.content[0].text), images: images as Buffer[] };
  };
  /** The reply of a call that must succeed. */
  const call = async (name: string, args: object = {}) => {
    const { data, isError } = await raw(name, args);
    if (isError) throw new Error(`${name} failed: ${JSON.stringify(data.error)}\n${log.join("\n")}`);
    return data;
  };
  return {
    client,
    pid,
    log,
    url,
    raw,
    call,
    /** Runs a next_call or undo_call as it stands. */
    run: (next: { tool: string; arguments: object }) => call(next.tool, next.arguments),
    /** The error of a call that must fail. */
    async fail(name: string, args: object = {}) {
      const { data, isError } = await raw(name, args);
      if (!isError) throw new Error(`${name} succeeded: ${JSON.stringify(data)}`);
      return data.error;
    },
    async kill() {
      const closed = http
        ? once(http.child, "exit")
        : new Promise((resolve) => Object.assign(client, { onclose: resolve }));
      process.kill(pid, "SIGKILL");
      await closed;
    },
  };
}
