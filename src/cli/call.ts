import { OWNER } from "../changes/session.ts";
import { loadSettings } from "../config/settings.ts";
import type { Json } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";
import { Router } from "../router/router.ts";
import { progressBar } from "./progress.ts";

function parseObject(json: string): Json | undefined {
  try {
    const value = JSON.parse(json);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export async function call(tool: string, json: string): Promise<void> {
  const args = parseObject(json);
  if (!args) {
    const message = `The arguments must be one JSON object, such as '{"name": "Door"}'. Check your shell's quoting.`;
    console.log(JSON.stringify({ error: { code: "INVALID_ARGUMENTS", message } }));
    process.exitCode = 1;
    return;
  }
  // A person at a prompt needs no goal.
  const settings = loadSettings({ ...process.env, MCP_SURFACE_PROFILE: "manual" });
  const router = new Router(settings, Number.POSITIVE_INFINITY);
  const interrupt = new AbortController();
  process.on("SIGINT", () => interrupt.abort()).on("SIGTERM", () => interrupt.abort());
  const bar = progressBar();
  const caller = { ...OWNER, name: "command line", signal: interrupt.signal, progress: bar.update };
  const { data, isError } = await router.call(tool, args, caller);
  bar.stop();
  await router.close();
  console.log(JSON.stringify(data, null, process.stdout.isTTY ? 2 : 0));
  process.exitCode = isError ? 1 : 0;
}
