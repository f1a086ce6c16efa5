import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Settings } from "../../../config/settings.ts";
import { ToolError } from "../../../lib/errors.ts";
import { commandLine } from "../../../vred/launch/process.ts";
import type { Round } from "./job-folder.ts";

const COMMAND_MS = 120_000;

/** What starts a round's tasks. Each task is one VRED, which takes images until none is left. */
export interface Queue {
  /** Refuses what is not set up, and gives the most tasks that a round may have. */
  check(settings: Settings): Promise<number>;
  /** Gives the text to keep in the round's file `submitted`. */
  submit(round: Round, settings: Settings): Promise<string>;
  /** Whether any task runs or waits. In doubt, one does. */
  isActive(round: Round): Promise<boolean>;
  /** The longest pause between two such questions. */
  askEveryMs: number;
  /** Running tasks also end by themselves once the round is marked as stopped. */
  cancel(round: Round): Promise<void>;
}

/** Runs a farm's own command, which may hand its environment to other machines. */
export async function runCommand(program: string, args: string[]): Promise<string> {
  const env = { ...process.env, VRED_BRIDGE_TOKEN: undefined, VRED_MCP_TOKEN: undefined };
  const running = promisify(execFile)(program, args, { env, timeout: COMMAND_MS, windowsHide: true });
  // Nobody is there to answer a question.
  running.child.stdin?.end();
  return (await running).stdout;
}

function farmExecutable({ VRED_FARM_EXECUTABLE, VRED_EXECUTABLE }: Settings): string {
  const executable = VRED_FARM_EXECUTABLE ?? VRED_EXECUTABLE;
  if (executable) return executable;
  throw new ToolError("NOT_FOUND", "Set VRED_FARM_EXECUTABLE to VRED's program on the farm's machines.");
}

export function checkFarm(settings: Settings): number {
  if (!settings.VRED_FARM_DIR) {
    const message =
      "Set VRED_FARM_DIR to a folder that this machine and the farm's machines can all write to.";
    throw new ToolError("NOT_FOUND", message);
  }
  farmExecutable(settings);
  return settings.VRED_FARM_WORKERS ?? settings.VRED_WORKERS;
}

/** The task script and its arguments. `folder` is the job's, as the farm's machine knows it. */
export function taskCommand(settings: Settings, round: Round, folder: string, task: string): string[] {
  const { scene } = round.job;
  const executable = farmExecutable(settings);
  const [program, ...options] = commandLine(executable, { scene, hidden: true });
  const below = (path: string) => `${folder}${path.slice(round.job.folder.length).replaceAll("\\", "/")}`;
  return [
    `${folder}/vred_mcp_task.sh`,
    below(round.folder),
    task,
    `${Math.ceil(settings.VRED_LAUNCH_TIMEOUT_MS / 1000)}`,
    program,
    ...options.map((option) => (option === scene ? below(scene) : option)),
  ];
}
