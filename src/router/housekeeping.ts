import * as z from "zod";
import type { Settings } from "../config/settings.ts";
import { asToolError } from "../lib/errors.ts";
import { Records } from "../lib/storage/records.ts";
import { pruneSnapshots } from "../scene/snapshots.ts";
import { Router } from "./router.ts";

const DAY_MS = 86_400_000;
const FLOW_DAYS = 30;
const JOURNAL_DAYS = 90;
const AFTER_START_MS = 3000;
const CHECK_MS = DAY_MS / 24;
const STAMP = { id: "pruned" };

/** Removes old records, unless some server has done so within a day. Checkpoints and recipes always stay. */
export async function pruneIfDue({ settings, flows, journal, tokens }: Router): Promise<void> {
  const stamps = new Records(settings.VRED_MCP_HOME, { schema: z.object({ id: z.string() }) });
  if (stamps.has(STAMP.id) && stamps.ageMs(STAMP.id) < DAY_MS) return;
  await flows.prune(FLOW_DAYS * DAY_MS);
  await journal.prune(JOURNAL_DAYS * DAY_MS);
  await pruneSnapshots(settings);
  await tokens.prune();
  stamps.write(STAMP);
}

/** A router for a server. It prunes in the background, never holding up a call or the exit. */
export function startRouter(settings: Settings): Router {
  const router = new Router(settings);
  const prune = () =>
    pruneIfDue(router).catch((error) =>
      router.log.warn({ code: asToolError(error).code }, "old records not pruned"),
    );
  setTimeout(prune, AFTER_START_MS).unref();
  setInterval(prune, CHECK_MS).unref();
  return router;
}
