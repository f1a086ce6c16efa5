import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { findPython } from "../../src/cli/python.ts";
import { cleanEnv, ROOT } from "./processes.ts";

const PYTHON = findPython(process.env.VRED_PYTHON);

/** Runs Python with the bridge on its import path, and gives its output. It throws if Python fails. */
export function runPython(args: string[], input = "") {
  const { status, stdout, stderr } = spawnSync(PYTHON, ["-X", "utf8", ...args], {
    env: cleanEnv({ PYTHONPATH: join(ROOT, "vred_bridge") }),
    encoding: "utf8",
    input,
    // Vitest cannot time out a test that blocks its thread.
    timeout: 100_000,
  });
  if (status !== 0) throw new Error(stderr);
  return { stdout, stderr };
}

/** The JSON that some Python code prints. */
export function pythonJson(code: string, input = "") {
  return JSON.parse(runPython(["-c", code], input).stdout);
}
