import { change, type PlannedChange } from "../changes/plan.ts";
import { byId, groupBy } from "../lib/lists.ts";
import type { Query, Row, Target } from "../vred/protocol.ts";
import { SHOW_ALL } from "../vred/protocol.ts";

const AROUND = ["parent", "visible", "chosen", "clones", "holds_geometry"] as const;
type Around = Row<(typeof AROUND)[number]>;

/** The query whose rows `isolator` needs. */
export function surroundingsOf(parts: Pick<Query, "from" | "refs" | "where">) {
  return { ...parts, expand: "surroundings", fields: AROUND } as const;
}

/**
 * Shows the parts and hides all other geometry, with as few flags as can do it. What is hidden inside
 * a part stays hidden. `stillShown` are ancestors with a mesh of their own, which no flag can hide alone.
 */
export function isolator(
  around: Around[],
): (parts: Target[]) => { changes: PlannedChange[]; stillShown: Target[] } {
  const nodes = byId(around);
  const children = groupBy(around, (node) => node.parent);
  // Many shots hide the same nodes, so they share these edits.
  const hiding = new Map(around.map((node) => [node, change(node, "visible", false)]));
  return (parts) => {
    const wanted = new Set(parts.map(({ id }) => id));
    const kept = new Set<number>();
    for (const part of parts) {
      for (let node = nodes.get(part.id); node && !kept.has(node.id); node = nodes.get(node.parent ?? -1))
        kept.add(node.id);
    }

    const changes: PlannedChange[] = [];
    const stillShown: Target[] = [];
    const waiting = (children.get(undefined) ?? []).map((node) => ({ node, inPart: false }));
    for (const { node, inPart: belowPart } of waiting) {
      const inPart = belowPart || wanted.has(node.id);
      const below = children.get(node.id) ?? [];
      const leading = below.filter(({ id }) => kept.has(id));
      changes.push(change(node, "visible", true));
      if (leading.length === 0) continue;
      if (!inPart && node.type === "Geometry") stillShown.push(node);
      const only = node.chosen !== undefined && leading.length === 1 ? leading[0] : undefined;
      if (node.chosen !== undefined) changes.push(change(node, "chosen", only ?? "all"));
      const hidesOthers = node.chosen === undefined ? !inPart : only === undefined;
      for (const other of below) {
        if (kept.has(other.id)) waiting.push({ node: other, inPart });
        else if (hidesOthers && other.holds_geometry)
          changes.push(hiding.get(other) ?? change(other, "visible", false));
      }
    }
    return { changes, stillShown };
  };
}

type Shown = Row<"visible" | "parent" | "index" | "choice">;

/** The nodes that a hidden parent or a switch will still hide once their own flags are on. */
export function stillHidden(nodes: Shown[], ancestors: Shown[]): Shown[] {
  const [parents, shown] = [byId(ancestors), byId(nodes)];
  return nodes.filter((start) => {
    for (let node = start; ; ) {
      const parent = parents.get(node.parent ?? -1);
      if (!parent) return false;
      if (!(parent.visible || shown.has(parent.id))) return true;
      if (![undefined, SHOW_ALL, node.index].includes(parent.choice)) return true;
      node = parent;
    }
  });
}
