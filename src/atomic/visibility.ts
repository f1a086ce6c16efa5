import { type Query, type Row, SHOW_ALL, type Target } from "../bridge/protocol.ts";
import { change, type PlannedChange } from "../changes/plan.ts";
import { byId, groupBy } from "../core/lists.ts";
import { nodeSelection, selecting } from "../tool/inputs.ts";
import { editTool } from "../tool/tool.ts";
import { atLeastOne, labelsOf } from "./nodes.ts";

const AROUND = ["parent", "index", "visible", "choice", "clones", "holds_geometry"] as const;
type Around = Row<(typeof AROUND)[number]>;

/** The query whose rows `planIsolation` needs. */
export function surroundingsOf(parts: Pick<Query, "from" | "refs" | "where">) {
  return { ...parts, expand: "surroundings", fields: AROUND } as const;
}

/**
 * Shows the parts and hides all other geometry, with as few flags as can do it. What is hidden inside
 * a part stays hidden. `stillShown` are ancestors with a mesh of their own, which no flag can hide alone.
 */
export function planIsolation(
  parts: Target[],
  around: Around[],
): { changes: PlannedChange[]; stillShown: Target[] } {
  const nodes = byId(around);
  const wanted = new Set(parts.map(({ id }) => id));
  const kept = new Set<number>();
  for (const part of parts) {
    for (let node = nodes.get(part.id); node && !kept.has(node.id); node = nodes.get(node.parent ?? -1))
      kept.add(node.id);
  }

  const children = groupBy(around, (node) => node.parent);
  const changes: PlannedChange[] = [];
  const stillShown: Target[] = [];
  const waiting = (children.get(undefined) ?? []).map((node) => ({ node, inPart: false }));
  for (const { node, inPart: belowPart } of waiting) {
    const inPart = belowPart || wanted.has(node.id);
    const below = children.get(node.id) ?? [];
    const leading = below.filter(({ id }) => kept.has(id));
    changes.push(change(node, "visible", true));
    if (!inPart && node.type === "Geometry") stillShown.push(node);
    const only = node.choice !== undefined && leading.length === 1 ? leading[0]?.index : undefined;
    if (node.choice !== undefined && leading.length > 0)
      changes.push(change(node, "choice", only ?? SHOW_ALL));
    const hidesOthers = node.choice === undefined ? !inPart : only === undefined;
    for (const other of below) {
      if (kept.has(other.id)) waiting.push({ node: other, inPart });
      else if (hidesOthers && other.holds_geometry) changes.push(change(other, "visible", false));
    }
  }
  return { changes, stillShown };
}

export const visibilityTools = [
  editTool({
    name: "show_nodes",
    description:
      "Turns nodes' visibility on. Use it to bring hidden parts back; it says if a parent or a switch still hides them.",
    phrases: [
      "unhide the roof",
      "make it visible again",
      "reveal these parts",
      "turn the object on",
      "switch visibility on",
      "bring the hidden parts back",
      "display the nodes",
      "turn the hidden wheels back on",
      "unhide everything under a group",
    ],
    input: nodeSelection,
    async plan(args, { vred }) {
      const fields = ["visible", "parent", "index", "choice"] as const;
      const { found, above } = await vred.read({
        found: { ...selecting(args), fields },
        above: { ...selecting(args), expand: "ancestors", fields },
      });
      const nodes = atLeastOne(found.rows);
      const [parents, shown] = [byId(above.rows), byId(nodes)];
      const isStillHidden = (start: (typeof nodes)[number]) => {
        for (
          let node = start, parent = parents.get(node.parent ?? -1);
          parent;
          parent = parents.get(node.parent ?? -1)
        ) {
          if (!(parent.visible || shown.has(parent.id))) return true;
          if (![undefined, SHOW_ALL, node.index].includes(parent.choice)) return true;
          node = parent;
        }
        return false;
      };
      const hidden = nodes.filter(isStillHidden);
      return {
        summary: `Show ${labelsOf(nodes)}`,
        changes: nodes.map((node) => change(node, "visible", true)),
        notes: hidden.length > 0 ? [`A hidden parent or a switch still hides ${labelsOf(hidden)}.`] : [],
      };
    },
  }),

  editTool({
    name: "hide_nodes",
    description:
      "Turns nodes' visibility off, and with it their children's. Use it to get parts out of the way; nothing is deleted.",
    phrases: [
      "make the roof invisible",
      "take the doors off",
      "get rid of it from the view",
      "turn the object off",
      "switch visibility off",
      "remove the glass from view",
      "conceal these nodes",
      "lose the mannequin from view",
      "turn parts off",
    ],
    input: nodeSelection,
    async plan(args, { vred }) {
      const nodes = atLeastOne(await vred.rows({ ...selecting(args), fields: ["visible"] }));
      return {
        summary: `Hide ${labelsOf(nodes)}`,
        changes: nodes.map((node) => change(node, "visible", false)),
      };
    },
  }),
];
