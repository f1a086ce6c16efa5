import { join } from "node:path";
import type { Settings } from "../config/settings.ts";
import { Records } from "../lib/storage/records.ts";
import { type SavedState, STATE_FORMAT } from "./state.ts";

export const KEPT_DAYS = 7;

export function store({ VRED_MCP_HOME }: Settings): Records<SavedState> {
  return new Records(join(VRED_MCP_HOME, "snapshots"), STATE_FORMAT);
}

export function pruneSnapshots(settings: Settings): Promise<void> {
  return store(settings).prune(KEPT_DAYS * 86_400_000);
}
