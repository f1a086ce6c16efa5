import { spawnSync } from "node:child_process";
import { StartError } from "../lib/errors.ts";

const CANDIDATES = ["python3", "python", "py", "python3.13", "python3.12", "python3.11"];
const PROBE =
  "import sys; sys.exit(1) if sys.version_info < (3, 11) else sys.stdout.buffer.write(sys.executable.encode())";

/** The interpreter itself, not a launcher, so that ending the process ends the simulator. */
export function findPython(chosen?: string): string {
  for (const command of chosen ? [chosen] : CANDIDATES) {
    const { status, stdout } = spawnSync(command, ["-S", "-c", PROBE], { encoding: "utf8" });
    if (status === 0) return stdout;
  }
  throw new StartError("The simulator needs Python 3.11 or later. Install it, or name it in VRED_PYTHON.");
}
