import { OWNER } from "../changes/session.ts";
import { loadSettings } from "../config/settings.ts";
import { asToolError, type Json } from "../lib/errors.ts";
import { type Reply, Router } from "../router/router.ts";
import { readArguments } from "./call-arguments.ts";
import { progressBar } from "./progress.ts";

/** Prints a reply, and fails the command if it is an error. */
function print({ data, isError }: Pick<Reply, "data" | "isError">): void {
  console.log(JSON.stringify(data, null, process.stdout.isTTY ? 2 : 0));
  process.exitCode = isError ? 1 : 0;
}

export async function call(tool: string, words: string[]): Promise<void> {
  // A person at a prompt needs no goal.
  const settings = loadSettings({ ...process.env, MCP_SURFACE_PROFILE: "manual" });
  const router = new Router(settings, Number.POSITIVE_INFINITY);
  let args: Json;
  try {
    args = await readArguments(words, await router.toolCalled(tool), router.catalog);
  } catch (thrown) {
    const { code, message, details } = asToolError(thrown);
    await router.close();
    return print({ data: { error: { code, message, details } }, isError: true });
  }
  const interrupt = new AbortController();
  process.on("SIGINT", () => interrupt.abort()).on("SIGTERM", () => interrupt.abort());
  const bar = progressBar();
  const caller = { ...OWNER, name: "command line", signal: interrupt.signal, progress: bar.update };
  const reply = await router.call(tool, args, caller);
  bar.stop();
  await router.close();
  print(reply);
}
