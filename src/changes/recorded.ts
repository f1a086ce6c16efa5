import { ToolError } from "../lib/errors.ts";
import { isRecord } from "../lib/json.ts";
import type { Vred } from "../vred/client.ts";
import type { Slot } from "../vred/edits.ts";
import type { SceneStamp } from "../vred/instance.ts";
import { isTarget, type Target, targetsIn } from "../vred/target.ts";

/** The confirmation needed to use, in the open scene, what was recorded in `recorded`. */
export function crossingReasons(recorded: SceneStamp, open: SceneStamp, force = false): string[] {
  if (recorded.epoch === open.epoch) return [];
  if (recorded.file === "" || recorded.file !== open.file) {
    const name = (file: string) => file || "an unsaved scene";
    const message = `This was recorded in ${name(recorded.file)}. Another scene is open now: ${name(open.file)}.`;
    throw new ToolError("CONFLICT", message);
  }
  if (recorded.port !== open.port && !force) {
    const message = `This was recorded in the VRED at port ${recorded.port}, not this one. If only the port has changed, pass force.`;
    throw new ToolError("CONFLICT", message);
  }
  return ["The scene has been loaded again since this was recorded, so parts are matched by path and type."];
}

export type Current = { target: Target; value: unknown } | null;

/**
 * Finds recorded slots in the open scene. `translate` carries a recorded value over, since one may
 * itself name targets; it gives undefined if one of those is gone.
 */
export async function findRecorded(
  vred: Vred,
  recorded: SceneStamp,
  slots: Slot[],
  values: unknown[],
): Promise<{ current: Current[]; translate(value: unknown): unknown }> {
  const key = ({ kind, id }: Target) => `${kind}:${id}`;
  const named = [...new Map(targetsIn(values).map((each) => [key(each), each])).values()];
  const all = [...slots, ...named.map((target) => ({ target, property: "name" as const }))];
  let rows = await vred.rows({ slots: all });
  if (vred.scene.epoch !== recorded.epoch) rows = await vred.rows({ slots: all, by_path: true });

  const now = new Map(named.map((target, index) => [key(target), rows[slots.length + index]?.target]));
  const translate = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.flatMap((item) => translate(item) ?? []);
    if (isTarget(value)) return now.get(key(value));
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, translate(item)]));
  };
  return { current: rows.slice(0, slots.length), translate };
}
