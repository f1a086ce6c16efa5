/** Reaches a simulator's bridge without a server. */
import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { BRIDGE_TOKEN, onCleanup, type Simulator } from "./processes.ts";

/** The running bridge, as a Python expression for the Terminal. */
export const BRIDGE = "__import__('builtins').vred_mcp_running_bridge";

export function post({ port }: Simulator, body: string | Buffer, headers: object = {}) {
  return new Promise<{ status?: number } & Record<string, any>>((resolve, reject) => {
    const all = { authorization: `Bearer ${BRIDGE_TOKEN}`, ...headers };
    request(
      { host: "127.0.0.1", port, path: "/rpc", method: "POST", headers: all, agent: false },
      async (reply) => resolve({ status: reply.statusCode, ...JSON.parse(await text(reply)) }),
    )
      .on("error", reject)
      .end(body);
  });
}

export function rpc(vred: Simulator, op: string, args: object = {}, more: object = {}) {
  return post(vred, JSON.stringify({ id: randomUUID(), op, args, timeout_ms: 30_000, ...more }));
}

/** Loads the plug-in anew on the port that it has. */
export function reloadBridge(vred: Simulator, destroy = true) {
  return vred.py(
    `import os\nos.environ["VRED_PORT"] = "${vred.port}"\nsim.reload_plugins(${destroy ? "True" : "False"})`,
  );
}

/** Blocks the main thread as a dialog does, until the returned function answers it. */
export async function showDialog(vred: Simulator) {
  const file = join(vred.home, `dialog-${randomUUID()}`);
  const name = JSON.stringify(file);
  const blocked = vred.py(
    `import os, time\nopen(${name}, "w").close()\nwhile os.path.exists(${name}): time.sleep(0.002)`,
  );
  onCleanup(() => rmSync(file, { force: true }));
  while (!existsSync(file)) await setTimeout(1);
  return async () => {
    rmSync(file);
    await blocked;
  };
}
