import { failureOutput } from "../../../lib/commands.ts";
import { systemCode, ToolError } from "../../../lib/errors.ts";
import { checkFarm, type Queue, runCommand, taskCommand } from "./queue.ts";

/** A job array. It is found by its name, so a server that dies as it submits loses nothing. */

async function slurmCommand(program: string, args: string[]): Promise<string> {
  try {
    return await runCommand(program, args);
  } catch (error) {
    if (systemCode(error) === "ENOENT")
      throw new ToolError("NOT_FOUND", `Slurm's command ${program} is not on the server's PATH.`);
    throw new ToolError("VRED_ERROR", `Slurm's ${program} failed: ${failureOutput(error)}`);
  }
}

export const slurm: Queue = {
  askEveryMs: 30_000,
  async check(settings) {
    const tasks = checkFarm(settings);
    const limit = /^MaxArraySize\s*=\s*(\d+)/m.exec(await slurmCommand("scontrol", ["show", "config"]));
    return Math.max(1, Math.min(tasks, Number(limit?.[1] ?? tasks)));
  },
  submit(round, settings) {
    const options = {
      "job-name": round.name,
      array: `0-${round.tasks - 1}`,
      chdir: round.folder,
      output: "slurm-%a.txt",
      partition: settings.VRED_SLURM_PARTITION,
      gres: settings.VRED_SLURM_GPUS > 0 ? `gpu:${settings.VRED_SLURM_GPUS}` : undefined,
      "cpus-per-task": settings.VRED_SLURM_CPUS,
      time: settings.VRED_SLURM_TIME,
    };
    return slurmCommand("sbatch", [
      "--parsable",
      ...Object.entries(options).flatMap(([name, value]) =>
        value === undefined ? [] : `--${name}=${value}`,
      ),
      ...taskCommand(settings, round, round.job.folder, "slurm"),
    ]);
  },
  isActive: (round) =>
    runCommand("squeue", ["--noheader", "--all", `--name=${round.name}`, "--format=%i"]).then(
      (jobs) => jobs.trim() !== "",
      () => true,
    ),
  async cancel(round) {
    await slurmCommand("scancel", [`--name=${round.name}`]);
  },
};
