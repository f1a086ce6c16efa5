import { setTimeout as sleep } from "node:timers/promises";
import { loadSettings, type Settings } from "../config/settings.ts";
import { StartError } from "../lib/errors.ts";
import { Backend } from "../mcp/backend.ts";
import { startStdio, type Transport } from "../mcp/stdio.ts";

interface ServeOptions {
  profile?: Settings["MCP_SURFACE_PROFILE"];
  simulate?: string | true;
  http?: boolean;
  host: string;
  port: number;
}

const LOOPBACK = ["127.0.0.1", "localhost", "::1"];

async function startSimulator(settings: Settings, scene: string | true) {
  const { startOwnSimulator } = await import("./simulate.ts");
  return startOwnSimulator(settings, scene === true ? undefined : scene);
}

async function listen(backend: Backend, host: string, port: number, mayBeOpen: boolean): Promise<Transport> {
  const { startHttp } = await import("../mcp/http.ts");
  const transport = await startHttp(backend, host, port, mayBeOpen);
  console.error(`vred-mcp listening on ${transport.url}`);
  return transport;
}

export async function serve({ profile, simulate, http, host, port }: ServeOptions): Promise<void> {
  const loaded = loadSettings({ ...process.env, ...(profile && { MCP_SURFACE_PROFILE: profile }) });
  const mayBeOpen = Boolean(simulate) && LOOPBACK.includes(host);
  if (http && !loaded.VRED_MCP_TOKEN && !mayBeOpen) {
    throw new StartError("VRED_MCP_TOKEN is needed for --http; `vred-mcp install` makes one");
  }
  const simulator = simulate ? await startSimulator(loaded, simulate) : undefined;
  const backend = new Backend(simulator?.settings ?? loaded);
  const transport = http ? await listen(backend, host, port, mayBeOpen) : startStdio(backend);

  const stop = async () => {
    await backend.close();
    // The last replies are written in the turn after their calls end.
    await sleep(10);
    await transport.close();
    await simulator?.stop();
    process.exit(0);
  };
  process.on("SIGTERM", stop).on("SIGINT", stop);
  if (!http) process.stdin.on("end", stop).on("close", stop);
}
