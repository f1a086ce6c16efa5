import * as z from "zod";
import { requireLaunch } from "../../changes/policy.ts";
import type { Session } from "../../changes/session.ts";
import type { Json } from "../../lib/errors.ts";
import { someOf, unique } from "../../lib/lists.ts";
import { QUEUES, type QueueName } from "./farm/queues.ts";

const FILES_SHOWN = 20;

export const runOn = z
  .enum(["here", "workers", "slurm", "deadline"])
  .optional()
  .describe("Default: here. The others render a copy of the scene, and leave the artist's VRED free");
export type RunOn = z.output<typeof runOn>;

export interface QueuePlan {
  queue: QueueName;
  maxTasks: number;
  /** What the user must know before anything is submitted. */
  confirm: string[];
}

async function missingFiles({ vred }: Session): Promise<string[]> {
  const { materials, references } = await vred.read({
    materials: { from: "materials", fields: ["textures"] },
    references: { from: "references", fields: ["reference"] },
  });
  const lists = {
    textures: materials.rows.flatMap(({ name, textures }) =>
      textures.flatMap(({ path, missing }) => (missing ? `${path} (${name})` : [])),
    ),
    references: references.rows.flatMap(({ name, reference }) =>
      reference?.state === "Missing" ? `${reference.file} (${name})` : [],
    ),
  };
  return Object.entries(lists).flatMap(([kind, files]) =>
    files.length > 0
      ? `These ${kind} are missing, so the images may lack them: ${someOf(unique(files), FILES_SHOWN)}.`
      : [],
  );
}

/** Refuses what is not allowed or not set up. Undefined stands for the open VRED. */
export async function planRunOn(session: Session, queue: RunOn = "here"): Promise<QueuePlan | undefined> {
  if (queue === "here") return undefined;
  requireLaunch(session.settings);
  const maxTasks = await QUEUES[queue].check(session.settings);
  return { queue, maxTasks, confirm: await missingFiles(session) };
}

/** For a preview, in place of how long VRED will be blocked. */
export function forecastQueued({ queue, maxTasks }: QueuePlan, images: number, secondsEach?: number): Json {
  return {
    run_on: queue,
    workers: Math.min(maxTasks, images),
    estimated_seconds: secondsEach && Math.ceil(secondsEach * Math.ceil(images / maxTasks)),
    blocks_vred: "VRED is blocked only while it saves a copy of the scene.",
  };
}
