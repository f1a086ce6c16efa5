import { change, creation, type Plan } from "../changes/plan.ts";
import { same } from "../changes/values.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import { byId, first } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { Place } from "../vred/edits.ts";
import type { Specs } from "../vred/properties.ts";
import type { Row } from "../vred/protocol.ts";
import { isTarget, type Target, targetOf } from "../vred/target.ts";
import { labelOf, labelsOf } from "./nodes.ts";
import { withMatrix } from "./posing.ts";

const NODE = [
  "parent",
  "index",
  "transform",
  "world",
  "parent_world",
  "clones",
  "shown",
  "material_group",
] as const;
const PARENT = ["parent", "children", "world", "chosen", "clones", "shown", "material_group"] as const;
type Node = Row<(typeof NODE)[number]>;
type Parent = Row<(typeof PARENT)[number]>;

/** All that a move needs to know. */
export interface Family {
  /** Each once, in the order given. */
  nodes: Node[];
  parent: Parent;
  /** The new parent's present children. */
  siblings: Target[];
  /** The ancestors of the nodes and of the new parent. */
  above: Map<number, Parent>;
}

/** Without `parent`, it is the scene's root. */
export async function readFamily(vred: Vred, refs: string[], parent: string | undefined): Promise<Family> {
  const moved = { from: "nodes", refs } as const;
  const top = { from: "nodes", refs: parent === undefined ? undefined : [parent] } as const;
  const tables = await vred.read({
    nodes: { ...moved, fields: NODE },
    aboveNodes: { ...moved, expand: "ancestors", fields: PARENT },
    parent: { ...top, fields: PARENT },
    aboveParent: { ...top, expand: "ancestors", fields: PARENT },
    siblings: { ...top, expand: "subtree", depth: 1, offset: 1 },
  });
  return {
    nodes: [...byId(tables.nodes.rows).values()],
    parent: first(tables.parent.rows),
    siblings: tables.siblings.rows,
    above: byId([...tables.aboveNodes.rows, ...tables.aboveParent.rows]),
  };
}

function refuseClones(parent: Parent): void {
  if (!parent.clones) return;
  const message = `${labelOf(parent)} has clones, which share its children, so they would change too. Nothing was changed.`;
  throw new ToolError("CONFLICT", message);
}

/** Refuses what no move can do, and gives the node's present parent. */
function parentOf(node: Node, { parent, above }: Family): Parent {
  const old = above.get(node.parent ?? -1);
  if (!old) throw invalid("The scene's root cannot be moved.");
  for (let each: Parent | undefined = parent; each; each = above.get(each.parent ?? -1)) {
    if (each.id === node.id)
      throw invalid(`${labelOf(node)} cannot be moved into itself, or into a node below it.`);
  }
  refuseClones(old);
  return old;
}

/** The transform that keeps a node where it is in the world, if its new parent lies elsewhere. */
function keepInPlace(node: Node, parent: Parent): Plan["changes"] {
  if (same(node.parent_world, parent.world)) return [];
  const refuse = (cause: string) =>
    new ToolError("CONFLICT", `${labelOf(node)} cannot keep its position in the world: ${cause}`);
  if (!node.transform)
    throw refuse(`a ${node.type} node has no transform. Put it in a new group first, and move that.`);
  if (node.clones)
    throw refuse("its clones share its transform. Put it in a new group first, and move that.");
  const frame = matrix(parent.world);
  if (frame.determinant() === 0) throw refuse(`${labelOf(parent)} is scaled to zero.`);
  return [change(node, "transform", withMatrix(node.transform, frame.invert().multiply(matrix(node.world))))];
}

type Moves = Required<Pick<Plan, "changes" | "notes">>;

/** Puts the nodes in a row from `start` on. `start.parent` is the family's parent, or a new node inside it. */
function planRow(family: Family, start: Place): Moves {
  const { nodes, parent } = family;
  const [before, moves, after]: [Plan["changes"], Plan["changes"], Plan["changes"]] = [[], [], []];
  const notes: string[] = [];
  nodes.forEach((node, position) => {
    const old = parentOf(node, family);
    if (old.id !== start.parent.id && isTarget(old.chosen) && old.chosen.id === node.id) {
      before.push(change(old, "chosen", "none"));
      notes.push(`The switch ${labelOf(old)} showed ${labelOf(node)}, and now shows nothing.`);
    }
    const previous = nodes[position - 1];
    const to = previous ? { parent: start.parent, follows: targetOf(previous) } : start;
    const from = { parent: targetOf(old), index: node.index };
    moves.push({ op: "move", target: targetOf(node), from, to, keeps_world: true });
    after.push(...keepInPlace(node, parent));
  });
  const groupOver =
    parent.type === "MaterialGroup" ? (parent.material_group ?? parent) : parent.material_group;
  const repainted = nodes.filter((node) => node.material_group?.id !== groupOver?.id);
  if (repainted.length > 0)
    notes.push(`Entering or leaving a material group changes how ${labelsOf(repainted)} looks.`);
  return { changes: [...before, ...moves, ...after], notes };
}

function hiddenNote(nodes: Node[]): string[] {
  const hidden = nodes.filter(({ shown }) => shown);
  return hidden.length > 0 ? [`No longer shown in the new place: ${labelsOf(hidden)}.`] : [];
}

/** Whether a child that is new to this parent is drawn. */
function showsNewChild({ shown, chosen }: Parent): boolean {
  return shown && (chosen === undefined || chosen === "all");
}

/** `index` is the position that the first node gets. Without it, they go last, and children stay put. */
export function planMove(family: Family, index?: number): Moves {
  const { parent, siblings } = family;
  refuseClones(parent);
  const arriving = family.nodes.filter((node) => node.parent !== parent.id);
  const nodes = index === undefined ? arriving : family.nodes;
  const moved = byId(nodes);
  const others = siblings.filter(({ id }) => !moved.has(id));
  const position = index ?? others.length;
  if (position > others.length) {
    throw invalid(
      `index must be from 0 to ${others.length}, the number of other children of ${labelOf(parent) || "the root"}.`,
    );
  }
  const isInPlace = nodes.every((node, offset) => siblings[position + offset]?.id === node.id);
  const follows = others[position - 1];
  const start = { parent: targetOf(parent), ...(follows ? { follows: targetOf(follows) } : { index: 0 }) };
  const { changes, notes } = planRow({ ...family, nodes: isInPlace ? [] : nodes }, start);
  return { changes, notes: [...notes, ...hiddenNote(showsNewChild(parent) ? [] : arriving)] };
}

/** A new last child of the family's parent, which takes the family's nodes in. */
export function planNode(family: Family, spec: Omit<Specs["node"], "parent">): Moves {
  const { nodes, parent } = family;
  refuseClones(parent);
  const created = creation("node", { ...spec, parent: targetOf(parent) });
  const { changes, notes } = planRow(family, { parent: created.target, index: 0 });
  const shown = nodes.find((node) => node.shown) ?? nodes[0];
  const choice = spec.type === "switch" && shown ? [change(created.target, "chosen", shown)] : [];
  const hidden = nodes.filter((node) => !showsNewChild(parent) || (spec.type === "switch" && node !== shown));
  return { changes: [created, ...changes, ...choice], notes: [...notes, ...hiddenNote(hidden)] };
}
