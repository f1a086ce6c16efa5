import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { runLoad } from "./load/crowd.ts";
import { startProxy } from "./support/proxy.ts";
import {
  COMMAND,
  cleanEnv,
  connect,
  onCleanup,
  startHttpServer,
  startVred,
  tempFolder,
} from "./support/studio.ts";

const HIDE = { name: "hide_nodes", arguments: { unique_paths: ["Hood"] } };

/** A server on stdio that has answered the handshake, and is driven without a client's own clean-up. */
async function bareServer(env: Record<string, string>, args: string[] = []) {
  const child = spawn(process.execPath, [COMMAND, "--profile", "manual", ...args], { env: cleanEnv(env) });
  onCleanup(() => child.kill("SIGKILL"));
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "bare", version: "1" };
  send({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
  });
  await once(child.stdout, "data");
  send({ method: "notifications/initialized" });
  const ways = {
    SIGTERM: () => child.kill("SIGTERM"),
    SIGKILL: () => child.kill("SIGKILL"),
    "the end of input": () => child.stdin.end(),
    "a client that vanishes": () => [child.stdout, child.stderr, child.stdin].map((pipe) => pipe.destroy()),
  };
  return { child, send, ways, exited: once(child, "exit") };
}

test("50 paired clients on five VREDs get only their own answers while one dies and one stalls, and memory stays flat", async () => {
  const { memory } = await runLoad(0);
  expect(memory.after.live_heap_mib - memory.warm.live_heap_mib).toBeLessThan(5);
});

// Windows has no SIGTERM to catch.
describe.skipIf(process.platform === "win32")("stopping", () => {
  test("the edit under way is finished and journalled first", async () => {
    const vred = await startVred();
    const proxy = await startProxy(vred.port);
    for (const way of ["SIGTERM", "the end of input", "a client that vanishes"] as const) {
      await vred.py("sim.open()");
      const home = tempFolder();
      const { child, send, ways, exited } = await bareServer({
        ...vred.env,
        ...proxy.env,
        VRED_MCP_HOME: home,
      });
      const output = text(child.stdout).catch(() => "");
      proxy.intercept(async (forward) => {
        ways[way]();
        await setTimeout(200);
        return forward();
      });
      send({ id: 2, method: "tools/call", params: HIDE });
      expect(await exited, way).toEqual([0, null]);
      expect(await vred.value('node("Hood").getVisibilityFlag()'), way).toBe(false);
      expect(readdirSync(join(home, "journal/pending")), way).toEqual([]);
      if (way === "SIGTERM") expect(await output).toContain("change_id");
    }
  });

  test("a steady stream of calls does not keep a server from stopping", async () => {
    const { env } = await startVred({ fps: 20 });
    const { url, child } = await startHttpServer(env, ["--profile", "manual"]);
    const agent = await connect({ url, era: "2026" });
    const ping = () => agent.raw("vred_ping").catch(() => setTimeout(10));
    await ping();
    const stream = Array.from({ length: 8 }, async () => {
      while (child.exitCode === null) await ping();
    });
    await ping();
    child.kill("SIGTERM");
    await Promise.all(stream);
    expect(child.exitCode).toBe(0);
  });

  test.each(["SIGTERM", "SIGKILL", "the end of input"] as const)(
    "after %s, --simulate leaves no process",
    async (way) => {
      const { child, ways, exited } = await bareServer({ VRED_MCP_HOME: tempFolder() }, ["--simulate"]);
      // The simulator shares the server's standard error, which therefore ends only when both have.
      const bothGone = text(child.stderr);
      ways[way]();
      expect((await exited)[0]).toBe(way === "SIGKILL" ? null : 0);
      expect(await bothGone).not.toContain("Traceback");
    },
  );
});
