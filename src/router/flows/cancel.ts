import { stopJobs } from "../../rendering/engines/farm/jobs.ts";
import { is } from "./machine.ts";
import type { Flow } from "./record.ts";
import type { Flows } from "./store.ts";

/** A run notices by itself, but workers outside the server must be told, even if no server follows them. */
export async function cancelFlow(flows: Flows, known: Flow): Promise<Flow> {
  const { flow } = await flows.trySend(known, { type: "CANCEL" });
  if (is(flow, "cancelled")) await stopJobs(flows.folderOf(flow.id));
  return flow;
}
