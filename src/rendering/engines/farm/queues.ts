import { messageOf } from "../../../lib/errors.ts";
import { deadline } from "./deadline.ts";
import type { Round } from "./job-folder.ts";
import type { Queue } from "./queue.ts";
import { slurm } from "./slurm.ts";
import { workers } from "./workers.ts";

export const QUEUES = { workers, slurm, deadline } satisfies Record<string, Queue>;
export type QueueName = keyof typeof QUEUES;

/** The mark alone ends running tasks, and those that start later end at once, so the queue may fail to answer. */
export async function stopRound(name: QueueName, round: Round | undefined): Promise<void> {
  if (!round || round.has("stopped")) return;
  round.write("stopped");
  await QUEUES[name].cancel(round).catch((error) => round.write("cancel-error.txt", messageOf(error)));
}
