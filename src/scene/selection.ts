import { change, type Plan } from "../changes/plan.ts";
import { uniqueById } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { type Query, type Target, targetOf } from "../vred/protocol.ts";
import { SCENE } from "../vred/target.ts";
import { atLeastOne, labelsOf } from "./nodes.ts";

export async function planSelection(vred: Vred, queries: Pick<Query, "from">[], add: boolean): Promise<Plan> {
  const { selection, ...found } = await vred.read({
    selection: { from: "selection" },
    ...Object.fromEntries(queries.entries()),
  });
  const nodes = Object.values<{ rows: Target[] }>(found).flatMap(({ rows }) => rows);
  if (queries.length > 0) atLeastOne(nodes);
  const after = uniqueById([...(add ? selection.rows : []), ...nodes]).map(targetOf);
  return {
    summary: after.length > 0 ? `Select ${labelsOf(after)}` : "Clear the selection",
    changes: [change({ ...SCENE, selection: selection.rows }, "selection", after)],
    reply: { selected: after.length },
  };
}
