import { StartError } from "../core/errors.ts";
import { createLogger } from "../core/log.ts";
import { loadSettings, type Settings } from "../core/settings.ts";
import { startStdio } from "../mcp/stdio.ts";
import { keepTidy } from "../router/housekeeping.ts";
import { Router } from "../router/router.ts";

interface ServeOptions {
  profile?: Settings["MCP_SURFACE_PROFILE"];
  simulate?: string | true;
  http?: boolean;
  host: string;
  port: number;
}

const LOOPBACK = ["127.0.0.1", "localhost", "::1"];

export async function serve({ profile, simulate, http, host, port }: ServeOptions): Promise<void> {
  const loaded = loadSettings({ ...process.env, ...(profile && { MCP_SURFACE_PROFILE: profile }) });
  if (http && !loaded.VRED_MCP_TOKEN && !(simulate && LOOPBACK.includes(host))) {
    throw new StartError("VRED_MCP_TOKEN is needed for --http; `vred-mcp install` makes one");
  }
  const simulator =
    simulate &&
    (await (
      await import("./simulate.ts")
    ).startOwnSimulator(loaded, simulate === true ? undefined : simulate));
  const settings = simulator ? simulator.settings : loaded;
  const log = createLogger(settings);
  const router = new Router(settings, log);

  const overHttp = http && (await (await import("../mcp/http.ts")).startHttp(router, log, host, port));
  if (overHttp) console.error(`vred-mcp listening on ${overHttp.url}`);
  const transport = overHttp || startStdio(router, log);

  keepTidy(router, log);

  const stop = async () => {
    await router.close();
    // The last replies are written in the turn after their calls end.
    await new Promise((resolve) => setTimeout(resolve, 10));
    await transport.close();
    if (simulator) await simulator.stop();
    process.exit(0);
  };
  process.on("SIGTERM", stop).on("SIGINT", stop);
  if (!http) process.stdin.on("end", stop).on("close", stop);
}
