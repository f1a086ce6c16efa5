import { isRecord } from "../lib/json.ts";
import { byId, first, groupBy, unique } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { placeIn, type Slot } from "../vred/edits.ts";
import { targetOf } from "../vred/target.ts";
import type { Mark } from "../vred/topics/marks.ts";
import { valueText } from "./matching.ts";
import type { Recording } from "./recorded.ts";
import { slotName, targetKey } from "./slots.ts";

/** A stand-in has a recorded object's name, type, parent and shape, but is a copy of it or another look-alike. */

const formOf = ({ type, shape, contents }: Pick<Mark, "type" | "shape" | "contents">) =>
  `${type}:${shape ?? contents}`;

/** Equal for a node and its copy, although each has a position and children of its own. */
function copiedValue(value: unknown): string {
  const place = placeIn(value);
  return valueText(place ? place.parent.id : isRecord(value) && "name" in value ? value.name : value);
}

/**
 * The slots whose node has a look-alike, anywhere and under any name, that may be the recorded one: there are
 * more of them than the record had or, if it did not count them, one holds the same value in that slot.
 */
async function withLookAlikes(
  vred: Vred,
  { marks = [], isWhole }: Recording,
  recorded: Map<string, string>,
  slots: Slot[],
): Promise<Slot[]> {
  const fields = ["shape", "contents"] as const;
  const nodes = await vred.rows({ from: "nodes", expand: "tree", path_depth: 0, fields });
  const [rows, byForm] = [byId(nodes), groupBy(nodes, formOf)];
  const formAt = ({ target }: Slot) => formOf(rows.get(target.id) ?? target);
  if (isWhole) {
    const earlier = groupBy(marks, formOf);
    const hasGrown = (form: string) => (byForm.get(form)?.length ?? 0) > (earlier.get(form)?.length ?? 1);
    return slots.filter((slot) => hasGrown(formAt(slot)));
  }
  const doubted: Slot[][] = [];
  for (const alike of groupBy(slots, (slot) => `${formAt(slot)} ${slotName(slot)}`).values()) {
    const others = byForm.get(formAt(first(alike)))?.filter((node) => !recorded.has(targetKey(node))) ?? [];
    if (others.length === 0) continue;
    const { own, theirs } = await vred.read({
      own: { slots: alike },
      theirs: { slots: others.map((node) => ({ ...first(alike), target: targetOf(node) })) },
    });
    const held = new Set(theirs.rows.map((row) => copiedValue(row?.value)));
    doubted.push(alike.filter((_, index) => held.has(copiedValue(own.rows[index]?.value))));
  }
  return doubted.flat();
}

/**
 * The keys of those targets of the slots that are, or may be, stand-ins. `pairs` has the open scene's objects
 * by their recorded keys. The bridge knows the truth about each object that it has followed through the saves
 * and loads since, so only other nodes need a search.
 */
export async function findStandIns(
  vred: Vred,
  recording: Recording,
  pairs: Map<string, Mark>,
  slots: Slot[],
): Promise<Set<string>> {
  const recorded = new Map([...pairs].map(([key, match]) => [targetKey(match), key]));
  const recordedKey = ({ target }: Slot) => recorded.get(targetKey(target)) ?? "";
  const keys = unique(slots.map(recordedKey));
  const { ids } = await vred.call("followed_ids", { epoch: recording.scene?.epoch ?? "", keys });
  const replaced = slots.filter((slot) => (ids[recordedKey(slot)] ?? slot.target.id) !== slot.target.id);
  const unknown = slots.filter((slot) => slot.target.kind === "node" && !(recordedKey(slot) in ids));
  const doubted = unknown.length > 0 ? await withLookAlikes(vred, recording, recorded, unknown) : [];
  return new Set([...replaced, ...doubted].map(({ target }) => targetKey(target)));
}
