import { join } from "node:path";
import * as z from "zod";
import type { Settings } from "../config/settings.ts";
import { Records } from "../lib/storage/records.ts";
import { type SceneState, stateFromVersion1 } from "./state.ts";

export const KEPT_DAYS = 7;

export function store({ VRED_MCP_HOME }: Settings): Records<SceneState & { id: string }> {
  return new Records(join(VRED_MCP_HOME, "snapshots"), {
    schema: z.custom<SceneState & { id: string }>((record) =>
      ["scene", "items"].every((key) => (record as Record<string, unknown>)[key]),
    ),
    migrations: [stateFromVersion1],
  });
}

export function pruneSnapshots(settings: Settings): Promise<void> {
  return store(settings).prune(KEPT_DAYS * 86_400_000);
}
