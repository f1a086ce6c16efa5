import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { closeSync, existsSync, fstatSync, mkdirSync, mkdtempSync, openSync, readSync } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packageFile } from "../../config/package.ts";
import type { Environment, Settings } from "../../config/settings.ts";
import { ToolError } from "../../lib/errors.ts";
import { namesIn } from "../../lib/storage/disk.ts";
import { SIMULATOR } from "./executable.ts";

/** Starts VRED, watches it and ends it. Nothing here can reach a process that it did not start. */

export interface StartOptions {
  scene?: string;
  /** A Python file that VRED runs once the scene is open. VRED_MCP_LAUNCH_DIR names a folder for its results. */
  script: string;
  /** No window, as for a render worker. */
  hidden?: boolean;
  /** For its output, in place of a new one in the home folder. */
  folder?: string;
  /** For the script. Data goes here or in a file, never into Python source. */
  env?: Environment;
}

// Constant, and without spaces, at which VRED may split it.
const RUN_SCRIPT = "__import__('runpy').run_path(__import__('os').environ['VRED_MCP_SCRIPT'])";
const NO_LICENCE = "No valid license found";
const POLL_MS = 100;
const NOTICE_MS = 1000;
const GRACE_MS = 5000;
const TAIL_BYTES = 65_536;
const KEEP_MS = 30 * 24 * 3_600_000;

/** Throws if VRED cannot be started from here. */
export function executableOf({ VRED_EXECUTABLE: executable }: Settings): string {
  if (!executable || (executable !== SIMULATOR && !existsSync(executable))) {
    const cause = executable
      ? `There is no file ${executable} (VRED_EXECUTABLE).`
      : "VRED_EXECUTABLE is not set.";
    const remedy = "Run `vred-mcp install`, which finds VRED, or `vred-mcp install --executable FILE`.";
    throw new ToolError("NOT_FOUND", `${cause} ${remedy}`);
  }
  if (process.env.VRED_SECURE_PYTHON !== undefined) {
    const message = "VRED_SECURE_PYTHON keeps VRED's Python sandbox on, so VRED was not started.";
    throw new ToolError("LAUNCH_DISABLED", `${message} Ask whoever set it, or see \`vred-mcp doctor\`.`);
  }
  return executable === SIMULATOR ? executable : resolve(executable);
}

export function commandLine(
  executable: string,
  { scene, hidden }: Pick<StartOptions, "scene" | "hidden">,
): [program: string, ...args: string[]] {
  const args = [
    // An absolute path cannot be taken for an option.
    ...(scene ? [resolve(scene)] : []),
    "-insecure_python",
    ...(hidden ? ["-hide_gui"] : []),
    // That -postpython runs when there is no scene to load is not confirmed.
    ...[scene ? "-postpython" : "-prepython", RUN_SCRIPT],
  ];
  if (executable !== SIMULATOR) return [executable, ...args];
  return [process.execPath, packageFile("dist", "vred-mcp.js"), "simulate", "--port", "0", "--", ...args];
}

function newLaunchFolder(home: string): string {
  const launches = join(home, "launches");
  mkdirSync(launches, { recursive: true, mode: 0o700 });
  for (const folder of namesIn(launches).map((name) => join(launches, name))) {
    stat(folder)
      .then(({ mtimeMs }) => (Date.now() - mtimeMs > KEEP_MS ? rm(folder, { recursive: true }) : undefined))
      .catch(() => {}); // On Windows, a VRED that still runs holds its log.
  }
  return mkdtempSync(join(launches, `${new Date().toISOString().slice(0, 10)}-`));
}

function tailOf(file: string): string {
  const handle = openSync(file, "r");
  try {
    const tail = Buffer.alloc(TAIL_BYTES);
    const start = Math.max(0, fstatSync(handle).size - TAIL_BYTES);
    return tail.toString("utf8", 0, readSync(handle, tail, 0, TAIL_BYTES, start));
  } finally {
    closeSync(handle);
  }
}

/** One VRED with its Python sandbox lifted. It outlives this process, so its output goes to a file. */
export class VredProcess {
  readonly folder: string;
  readonly log: string;
  private readonly child: ChildProcess;
  private ending?: string;

  constructor(
    settings: Settings,
    private readonly options: StartOptions,
  ) {
    const executable = executableOf(settings);
    const [program, ...args] = commandLine(executable, options);
    this.folder = options.folder ?? newLaunchFolder(settings.VRED_MCP_HOME);
    mkdirSync(this.folder, { recursive: true });
    this.log = join(this.folder, "output.log");
    const env = {
      ...process.env,
      VRED_MCP_TOKEN: undefined,
      VRED_MCP_HOME: settings.VRED_MCP_HOME,
      VRED_BRIDGE_TOKEN: settings.VRED_BRIDGE_TOKEN,
      // An installed plug-in loads here too, and must not take the port of the artist's VRED.
      VRED_PORT: executable === SIMULATOR ? undefined : "0", // The simulator takes an option instead.
      VRED_MCP_SCRIPT: options.script,
      VRED_MCP_LAUNCH_DIR: this.folder,
      ...options.env,
    };
    const output = openSync(this.log, "a", 0o600);
    try {
      const windowsHide = options.hidden || executable === SIMULATOR;
      this.child = spawn(program, args, {
        env,
        stdio: ["ignore", output, output],
        detached: true,
        windowsHide,
      });
    } finally {
      closeSync(output);
    }
    this.child.on("error", ({ message }) => (this.ending = `could not be started (${message})`));
    this.child.on("exit", (code, signal) => {
      this.ending = code === 0 ? "was closed" : `crashed (${signal ?? `exit code ${code}`})`;
    });
    this.child.unref();
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  get isRunning(): boolean {
    return this.ending === undefined;
  }

  /**
   * Polls `read` until it gives something, or gives undefined after `waitMs` or when the signal aborts.
   * Throws if VRED finds no licence or ends first.
   */
  async waitFor<T>(read: () => T | undefined, waitMs: number, signal?: AbortSignal): Promise<T | undefined> {
    const deadline = Date.now() + waitMs;
    for (;;) {
      const result = read();
      if (result !== undefined) return result;
      await this.throwIfFailed();
      if (Date.now() >= deadline || signal?.aborted) return undefined;
      await sleep(POLL_MS);
    }
  }

  /** For a VRED that someone may be working in: unlike `waitFor`, this never ends it. */
  async throwIfEnding(): Promise<void> {
    await this.exitWithin(NOTICE_MS);
    if (!this.isRunning) await this.throwIfFailed();
  }

  failure(reason: string, message: string): ToolError {
    return new ToolError("VRED_ERROR", `${message} Its output is in ${this.log}.`, { reason, log: this.log });
  }

  /** Ends it with its child processes, without saving. */
  async stop(): Promise<void> {
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      // Once it has ended, its id may be another program's.
      if (!this.isRunning || this.pid === undefined) return;
      if (process.platform !== "win32") process.kill(-this.pid, signal);
      // Where taskkill is blocked or fails, VRED itself must still end, since it holds a licence.
      else if (spawnSync("taskkill.exe", ["/pid", `${this.pid}`, "/t", "/f"]).status !== 0) this.child.kill();
      await this.exitWithin(GRACE_MS);
    }
  }

  private async exitWithin(ms: number): Promise<void> {
    const deadline = Date.now() + ms;
    while (this.isRunning && Date.now() < deadline) await sleep(POLL_MS / 5);
  }

  private async throwIfFailed(): Promise<void> {
    const { ending } = this;
    const output = tailOf(this.log);
    if (output.replaceAll(this.options.scene ?? "", "").includes(NO_LICENCE)) {
      await this.stop();
      const remedy = "Close another VRED, or check the licence server or your sign-in.";
      throw this.failure("licence", `VRED found no valid licence, so it is not running. ${remedy}`);
    }
    if (ending === undefined) return;
    const lastLine = output.trim().split("\n").at(-1)?.trim().slice(0, 300);
    const reason = this.pid === undefined ? "not_started" : this.child.exitCode === 0 ? "closed" : "crash";
    throw this.failure(reason, `VRED ${ending}.${lastLine ? ` Its last line was: "${lastLine}".` : ""}`);
  }
}
