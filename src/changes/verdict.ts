import { groupBy } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { ChangeRecord } from "./journal.ts";
import { slotKey } from "./plan.ts";
import { findRecorded } from "./recorded.ts";
import { netChange } from "./undo.ts";
import { same } from "./values.ts";

/** Reads the scene, and names what these applied records left that is no longer so, or cannot be read. */
export async function noLongerHolds(vred: Vred, records: ChangeRecord[]): Promise<string[]> {
  const unreadable = records.filter(({ operation }) => operation).map(({ summary }) => summary);
  const scene = records.at(-1)?.scene;
  if (!scene) return unreadable;
  const changes = records.flatMap((record) => record.changes);
  const net = [...groupBy(changes, slotKey).values()].map(netChange);
  const { current } = await findRecorded(vred, scene, net, []);
  const changed = net.filter(({ after }, index) => !same(current[index]?.value, after));
  return [...unreadable, ...changed.map(({ target, property }) => `the ${property} of ${target.path}`)];
}
