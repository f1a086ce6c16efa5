import { join } from "node:path";
import { ROOT } from "../tests/support/processes.ts";
import { run } from "./support.ts";

/** The service as Compose would start it. `env` overrides docker/.env.example. */
export function composeService(files: string[], env: Record<string, string> = {}) {
  const options = ["--env-file", ".env.example", ...files.flatMap((file) => ["--file", file])];
  const command = ["docker-compose", ...options, "config", "--format", "json"];
  return JSON.parse(run(join(ROOT, "docker"), command, env)).services["vred-mcp"];
}
