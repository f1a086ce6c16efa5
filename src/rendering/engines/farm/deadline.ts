import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../../../config/settings.ts";
import { failureOutput, shellCommand } from "../../../lib/commands.ts";
import { systemCode } from "../../../lib/errors.ts";
import { writeWhole } from "../../../lib/storage/disk.ts";
import { AwaitingUser } from "../engine.ts";
import type { Round } from "./job-folder.ts";
import { checkFarm, type Queue, runCommand, taskCommand } from "./queue.ts";

/** An Open Job Description bundle for AWS Deadline Cloud. */

const GRACE_S = 10;
const JOB_ID = /\bjob-[0-9a-f]{32}\b/;
const HAS_ENDED = /^taskRunStatus: *(SUCCEEDED|FAILED|CANCELED)\b/m;

function template(round: Round, settings: Settings): object {
  return {
    specificationVersion: "jobtemplate-2023-09",
    name: round.name,
    // Workers share the folder as they work, so it cannot travel as an attachment.
    parameterDefinitions: [{ name: "JobFolder", type: "PATH", objectType: "DIRECTORY", dataFlow: "NONE" }],
    steps: [
      {
        name: "Render",
        hostRequirements: { attributes: [{ name: "attr.worker.os.family", anyOf: ["linux"] }] },
        parameterSpace: {
          taskParameterDefinitions: [{ name: "Task", type: "INT", range: [...Array(round.tasks).keys()] }],
        },
        script: {
          actions: {
            onRun: {
              command: "sh",
              args: taskCommand(settings, round, "{{Param.JobFolder}}", "{{Task.Param.Task}}"),
              cancelation: { mode: "NOTIFY_THEN_TERMINATE", notifyPeriodInSeconds: GRACE_S },
            },
          },
        },
      },
    ],
  };
}

async function writeBundle(round: Round, settings: Settings): Promise<string> {
  const { stringify } = await import("yaml");
  const [bundle, { folder }] = [round.file("bundle"), round.job];
  const files = {
    template: template(round, settings),
    parameter_values: { parameterValues: [{ name: "JobFolder", value: folder }] },
    asset_references: {
      assetReferences: {
        inputs: { filenames: [], directories: [] },
        outputs: { directories: [] },
        referencedPaths: [folder],
      },
    },
  };
  mkdirSync(bundle, { recursive: true });
  for (const [name, content] of Object.entries(files))
    writeWhole(join(bundle, `${name}.yaml`), stringify(content, { version: "1.1" }));
  return bundle;
}

function submitByHand(bundle: string, cause: string): AwaitingUser {
  const message = `Nothing is submitted yet: ${cause} Ask the user to run the command, and then call get_status with this flow_id.`;
  return new AwaitingUser(message, {
    submitted: false,
    bundle,
    command: shellCommand(["deadline", "bundle", "submit", bundle]),
  });
}

export const deadline: Queue = {
  askEveryMs: 60_000,
  check: async (settings) => checkFarm(settings),
  async submit(round, settings) {
    const bundle = await writeBundle(round, settings);
    const output = await runCommand("deadline", ["bundle", "submit", "--yes", bundle]).catch((error) => {
      if (systemCode(error) !== "ENOENT") return failureOutput(error);
      throw submitByHand(bundle, "the deadline command is not on the server's PATH.");
    });
    // The command ends without an error, too, when it has declined to submit.
    const id = JOB_ID.exec(output)?.[0];
    if (!id) throw submitByHand(bundle, `the deadline command said "${output.trim().slice(-500)}".`);
    return id;
  },
  async isActive(round) {
    const id = round.read("submitted");
    return (
      !id || !HAS_ENDED.test(await runCommand("deadline", ["job", "get", "--job-id", id]).catch(() => ""))
    );
  },
  async cancel(round) {
    const id = round.read("submitted");
    if (id) await runCommand("deadline", ["job", "cancel", "--job-id", id, "--yes"]);
  },
};
