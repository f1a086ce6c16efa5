import { join } from "node:path";
import * as z from "zod";
import { isSameScene } from "../changes/same-scene.ts";
import type { Settings } from "../config/settings.ts";
import { ToolError } from "../lib/errors.ts";
import { fold } from "../lib/names.ts";
import { Records } from "../lib/storage/records.ts";
import type { Vred } from "../vred/client.ts";
import { ranTogether, sceneStampSchema } from "../vred/instance.ts";
import { type SavedState, STATE_FORMAT } from "./state.ts";

const checkpointSchema = z.object({
  id: z.string(),
  name: z.string().optional(),
  time: z.string(),
  scene: sceneStampSchema,
});
type Checkpoint = z.output<typeof checkpointSchema>;

/** A state can be large, so it lies apart from the small record that look-ups by name read. */
export function stores({ VRED_MCP_HOME }: Settings) {
  const folder = join(VRED_MCP_HOME, "checkpoints");
  return {
    labels: new Records(folder, { schema: checkpointSchema, durable: true }),
    states: new Records(join(folder, "states"), { ...STATE_FORMAT, durable: true }),
  };
}

export function listCheckpoints(settings: Settings): Checkpoint[] {
  const { labels } = stores(settings);
  return [...labels.readEach(labels.ids().reverse())];
}

const describe = ({ id, name, time }: Checkpoint) => ({ checkpoint_id: id, name, time });

/** The id of the checkpoint with this name, if there is one. Those of the open scene come first. */
export async function checkpointCalled(
  settings: Settings,
  vred: Vred,
  reference: string,
): Promise<string | undefined> {
  let named = listCheckpoints(settings).filter(
    ({ name }) => name !== undefined && fold(name) === fold(reference),
  );
  if (named.length > 1) {
    await vred.read({});
    const ofOpenScene = named.filter(
      ({ scene }) => isSameScene(scene, vred.scene) && !ranTogether(scene, vred.scene),
    );
    const ofThisLoad = named.filter(({ scene }) => scene.epoch === vred.scene.epoch);
    named = [ofThisLoad, ofOpenScene].find(({ length }) => length > 0) ?? named;
  }
  if (named.length > 1) {
    const message = `${named.length} checkpoints are called '${reference}'. Give the id of one.`;
    throw new ToolError("AMBIGUOUS_NAME", message, { candidates: named.slice(0, 20).map(describe) });
  }
  return named[0]?.id;
}

/** By id or name. */
export async function loadCheckpoint(settings: Settings, vred: Vred, reference: string): Promise<SavedState> {
  const { states } = stores(settings);
  const state =
    states.read(reference) ?? states.read((await checkpointCalled(settings, vred, reference)) ?? "");
  if (state) return state;
  throw new ToolError("NOT_FOUND", `There is no checkpoint '${reference}'.`, {
    options: listCheckpoints(settings).slice(0, 20).map(describe),
  });
}
