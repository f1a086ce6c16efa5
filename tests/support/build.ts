import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { findPython } from "../../src/cli/python.ts";

/** Builds the command, which the tests run as users do, and makes its hundreds of starts cheap. */
export default function build() {
  try {
    process.env.VRED_PYTHON = findPython(process.env.VRED_PYTHON);
  } catch (error) {
    console.error((error as Error).message);
    process.exit(1);
  }
  // Without its byte code, the simulator takes twice as long to start.
  delete process.env.PYTHONDONTWRITEBYTECODE;
  // Node 22 and later keep compiled code here.
  process.env.NODE_COMPILE_CACHE ??= resolve("node_modules/.cache/node");
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts"], { stdio: "inherit" });
}
