import { type ChildProcess, type IOType, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import { packageFile } from "../config/package.ts";
import { type Environment, loadSettings, type Settings } from "../config/settings.ts";
import { StartError } from "../lib/errors.ts";
import { serveSimulator } from "../simulator/link.ts";
import { existingFolder } from "./plugin-folders.ts";
import { findPython } from "./python.ts";
import { newToken, withBridgeToken } from "./settings-file.ts";

interface SimulatorOptions {
  scene?: string;
  port?: number;
  fps?: number;
  vred?: string;
  quirks?: string;
  plugins?: string;
  window?: true;
  qt?: true;
  /** VRED's own options, as a JSON list. */
  "command-line"?: string;
}

function launch(
  settings: Settings,
  { scene, ...options }: SimulatorOptions,
  stdio: IOType[],
  env: Environment = {},
  flags: string[] = [],
): ChildProcess {
  const given = Object.entries(options).flatMap(([name, value]) =>
    value === true ? `--${name}` : [`--${name}`, String(value)],
  );
  // -P keeps the working folder off the import path.
  const args = ["-P", "-m", "simulator", ...given, ...flags, ...(scene ? [scene] : [])];
  const own = { PYTHONPATH: packageFile("vred_bridge"), VRED_MCP_HOME: settings.VRED_MCP_HOME };
  const child = spawn(findPython(settings.VRED_PYTHON), args, {
    stdio: [...stdio, "pipe"],
    env: { ...process.env, ...own, ...env },
  });
  serveSimulator(child.stdio[3] as Duplex);
  return child;
}

/** The `simulate` command: a stand-in for VRED that reads the same settings as the real one. */
export async function simulate(options: SimulatorOptions): Promise<void> {
  if (options.plugins !== undefined) existingFolder(options.plugins, "--plugins");
  const settings = withBridgeToken(loadSettings());
  const child = launch(settings, options, ["inherit", "inherit", "inherit"], {}, ["--exit-with-parent"]);
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, "exit");
  process.exitCode = code ?? 1;
}

/** A simulator for this process alone, with the settings that reach it. It ends when this process does. */
export async function startOwnSimulator(
  settings: Settings,
  scene?: string,
): Promise<{ settings: Settings; stop(): Promise<void> }> {
  const token = newToken();
  const env = { VRED_BRIDGE_TOKEN: token, VRED_ALLOW_MUTATIONS: "true" };
  const child = launch(settings, { scene, port: 0 }, ["pipe", "pipe", "inherit"], env, ["--exit-with-stdin"]);
  const exited = once(child, "exit");
  const port = await new Promise<number>((resolve, reject) => {
    let last = "";
    createInterface(child.stdout as NodeJS.ReadableStream).on("line", (line) => {
      last = line;
      const found = /^listening on .*:(\d+)$/.exec(line);
      if (found) resolve(Number(found[1]));
    });
    child.on("close", () => reject(new StartError(`The simulator did not start. ${last}`.trim())));
  });
  return {
    settings: {
      ...settings,
      VRED_HOST: "127.0.0.1",
      VRED_PORT: port,
      hasDefaultInstance: true,
      VRED_BRIDGE_TOKEN: token,
      VRED_ALLOW_MUTATIONS: true,
    },
    async stop() {
      child.stdin?.end();
      await exited;
    },
  };
}
