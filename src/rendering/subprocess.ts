import { spawn } from "node:child_process";
import { once } from "node:events";
import { packageFile } from "../config/package.ts";
import { ToolError } from "../lib/errors.ts";
import type { Tasks } from "./subprocess-main.ts";

/**
 * Decks and large images are handled by a process that ends with the task. Their libraries take over
 * 100 MiB, which the server would keep, and a large deck would hold up its other calls.
 */

const SMALL_HEAP = ["--max-semi-space-size=1", "--optimize-for-size"];

type Result<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

export async function inSubprocess<Name extends keyof Tasks>(
  name: Name,
  ...args: Parameters<Tasks[Name]>
): Promise<Result<Name>> {
  const options = name === "image" ? [] : SMALL_HEAP;
  const child = spawn(process.execPath, [...options, packageFile("dist", "subprocess.js")], {
    // Some desktop clients run the server in Electron, whose program is Node only with this.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    // Standard output belongs to the protocol.
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    serialization: "advanced",
    windowsHide: true,
  });
  let outcome: { result: Result<Name>; error?: Pick<ToolError, "code" | "message"> } | undefined;
  child.on("message", (message: typeof outcome) => {
    outcome = message;
  });
  child.send({ name, args });
  const [status, signal] = await once(child, "close");
  if (outcome?.error) throw new ToolError(outcome.error.code, outcome.error.message);
  if (!outcome || status !== 0) throw new Error(`the ${name} process ended with ${signal ?? status}`);
  return outcome.result;
}
