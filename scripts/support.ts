import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { cleanEnv, cleanUp, ROOT, tempFolder } from "../tests/support/processes.ts";

/** Runs a program to its end and gives its output. It throws if the program fails. */
export function run(
  cwd: string,
  [command = "", ...args]: string[],
  env: Record<string, string> = {},
): string {
  // npm may need these certificates to reach its registry.
  const { NODE_EXTRA_CA_CERTS } = process.env;
  return execFileSync(command, args, {
    cwd,
    env: { NODE_EXTRA_CA_CERTS, ...cleanEnv(env) },
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** Builds the npm package, and gives the path of its tarball. */
export function pack(): string {
  const folder = tempFolder();
  const output = run(ROOT, ["npm", "pack", "--silent", "--pack-destination", folder]);
  return join(folder, output.trim().split("\n").at(-1) ?? "");
}

/** Installs packages into a new, empty project outside the checkout. */
export function install(...specs: string[]): string {
  const folder = tempFolder();
  run(folder, ["npm", "init", "--yes"]);
  run(folder, ["npm", "install", "--no-audit", "--no-fund", ...specs]);
  return folder;
}

/** Does one piece of work, then ends and removes whatever it started. */
export async function step(title: string, work: () => unknown): Promise<void> {
  try {
    await work();
    console.log(`ok  ${title}`);
  } catch (error) {
    const { stack, stdout, code, path } = error as NodeJS.ErrnoException & { stdout?: string };
    const cause = code === "ENOENT" ? `${path} was not found. Is it installed?` : `${stack}\n${stdout ?? ""}`;
    console.error(`FAILED  ${title}\n${cause}`);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}
