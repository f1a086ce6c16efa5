import { change, creation, type Plan } from "../changes/plan.ts";
import { same } from "../changes/values.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import { byId, first, groupBy, someOf, uniqueById } from "../lib/lists.ts";
import { type NodeSelection, selecting } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import type { Edit, Place } from "../vred/edits.ts";
import type { Specs } from "../vred/properties.ts";
import type { Query, Row } from "../vred/protocol.ts";
import { isTarget, type Target, targetOf } from "../vred/target.ts";
import { atLeastOne, labelOf, labelsOf, refuseExceptedClones, refuseExceptedContents } from "./nodes.ts";
import {
  choiceLeaves,
  poseShifts,
  reportBreakage,
  SETS_QUERY,
  type SetRow,
  setsActingOn,
} from "./set-breakage.ts";
import { MOVABLE, placeAt } from "./transforms.ts";

const NODE = [...MOVABLE, "parent", "index", "shown", "material_group", "transform_variants"] as const;
const PARENT = ["parent", "world", "chosen", "shares_children", "shown", "material_group"] as const;
export type Node = Row<(typeof NODE)[number]>;
type Parent = Row<(typeof PARENT)[number]>;

/** Some nodes, with all that an edit of their places needs to know. */
export interface Branches {
  /** Each once, in the order given. */
  nodes: Node[];
  /** The topmost nodes with a transform in each. A switch or a plain group moves by moving these. */
  carriers: (Node & Row<"carried">)[];
  /** The ancestors of the nodes, and of the new parent. */
  above: Map<number, Parent>;
  sets: SetRow[];
}

export interface Family extends Branches {
  /** Where the nodes are to go. */
  parent: Parent;
  /** The new parent's present children. */
  siblings: Target[];
}

export type Planned = Required<Pick<Plan, "changes" | "notes">> &
  Pick<Plan, "lastingNotes" | "warnings" | "reply" | "skipped">;

/** Nodes by their references, or as already found. */
export type Nodes = Pick<Query, "refs" | "targets" | "discarded_too">;

/** The nodes that an edit names or finds. What `where` finds inside another find goes along with that one. */
export async function selectBranches(vred: Vred, selection: NodeSelection): Promise<Nodes> {
  const query = selecting(selection);
  if (!selection.where) return { refs: query.refs };
  await refuseExceptedContents(vred, selection);
  const found = atLeastOne(await vred.rows({ ...query, fields: ["clones"] }));
  await refuseExceptedClones(vred, found, selection.where.except);
  return { targets: topmost(await readFamily(vred, { targets: found.map(targetOf) })).map(targetOf) };
}

/** Without `parent`, it is the scene's root. */
export async function readFamily(vred: Vred, nodes: Nodes, parent: Nodes = {}): Promise<Family> {
  const [moved, top] = [{ from: "nodes", ...nodes } as const, { from: "nodes", ...parent } as const];
  const tables = await vred.read({
    nodes: { ...moved, fields: NODE },
    carriers: { ...moved, expand: "carriers", fields: [...NODE, "carried"] },
    aboveNodes: { ...moved, expand: "ancestors", fields: PARENT },
    parent: { ...top, fields: PARENT },
    aboveParent: { ...top, expand: "ancestors", fields: PARENT },
    siblings: { ...top, expand: "subtree", depth: 1, offset: 1 },
    sets: SETS_QUERY,
  });
  return {
    nodes: uniqueById(tables.nodes.rows),
    carriers: uniqueById(tables.carriers.rows),
    parent: first(tables.parent.rows),
    siblings: tables.siblings.rows,
    above: byId([...tables.aboveNodes.rows, ...tables.aboveParent.rows]),
    sets: tables.sets.rows,
  };
}

/** From a node's parent up to the root. */
export function ancestorsOf(node: Row<"parent">, { above }: Branches): Parent[] {
  const found: Parent[] = [];
  for (let each = above.get(node.parent ?? -1); each; each = above.get(each.parent ?? -1)) found.push(each);
  return found;
}

/** Leaves out the nodes that lie inside another of them, and so go along with it. */
export function topmost(branches: Branches): Node[] {
  const named = byId(branches.nodes);
  return branches.nodes.filter((node) => !ancestorsOf(node, branches).some(({ id }) => named.has(id)));
}

/** Looks up the nodes whose transforms move a node, and no other of `nodes` first. */
export function carriersAmong(nodes: Node[], { carriers }: Branches): (node: Node) => Node[] {
  const named = byId(nodes);
  const byOwner = groupBy(carriers, ({ id, carried }) => [id, ...carried].find((each) => named.has(each)));
  return ({ id }) => byOwner.get(id) ?? [];
}

export function refuseClones(parent: Row<"shares_children">): void {
  if (!parent.shares_children) return;
  const message = `${labelOf(parent)} has clones, which share its children, so they would change too. Nothing was changed.`;
  throw new ToolError("CONFLICT", message);
}

/** The present parent of a node that is to leave it, or to get a sibling. */
export function parentOf(node: Node, { above }: Branches): Parent {
  const parent = above.get(node.parent ?? -1);
  if (!parent) throw invalid("The scene's root cannot be moved, copied or discarded.");
  refuseClones(parent);
  return parent;
}

/** Puts the nodes in a row from `start` on, with their local transforms as they are. */
export function planRow(nodes: Node[], start: Place, branches: Branches): Planned {
  const [choices, moves]: [Plan["changes"], Plan["changes"]] = [[], []];
  const notes: string[] = [];
  nodes.forEach((node, position) => {
    const old = parentOf(node, branches);
    if (old.id !== start.parent.id && isTarget(old.chosen) && old.chosen.id === node.id) {
      choices.push(change(old, "chosen", "none"));
      notes.push(`The switch ${labelOf(old)} showed ${labelOf(node)}, and now shows nothing.`);
    }
    const previous = nodes[position - 1];
    const to = previous ? { parent: start.parent, follows: targetOf(previous) } : start;
    const from = { parent: targetOf(old), index: node.index };
    moves.push({ op: "move", target: targetOf(node), from, to, keeps_world: node.transform !== undefined });
  });
  return { changes: [...choices, ...moves], notes };
}

export function inSwitches(nodes: Node[], { above }: Branches): Node[] {
  return nodes.filter(({ parent }) => above.get(parent ?? -1)?.type === "Switch");
}

function keepInPlace(carrier: Node, parent: Parent): Plan["changes"][number] {
  const frame = matrix(parent.world);
  const refuse = (cause: string) =>
    new ToolError("CONFLICT", `${labelOf(carrier)} cannot keep its position in the world: ${cause}`);
  if (carrier.clones)
    throw refuse("its clones share its transform. Put it in a new group first, and move that.");
  if (frame.determinant() === 0) throw refuse(`${labelOf(parent)} is scaled to zero.`);
  return placeAt(carrier, matrix(carrier.world), frame);
}

/** Says which sets control a group that the nodes leave or enter. */
function controlNote(arriving: Node[], family: Family): string[] {
  const entered = new Set([family.parent, ...ancestorsOf(family.parent, family)].map(({ id }) => id));
  const differing = arriving.flatMap((node) => {
    const left = new Set(ancestorsOf(node, family).map(({ id }) => id));
    return [...left, ...entered].filter((id) => left.has(id) !== entered.has(id));
  });
  const names = someOf(setsActingOn(family.sets, differing), 10);
  return names ? [`These variant sets control a node that it leaves or enters: ${names}.`] : [];
}

/** Moves the family's nodes, in place. `start.parent` is the family's parent, or a new node inside it. */
function planReparenting(family: Family, start: Place): Planned {
  const { nodes, parent } = family;
  const inside = byId([parent, ...ancestorsOf(parent, family)]);
  const circular = nodes.find(({ id }) => inside.has(id));
  if (circular)
    throw invalid(`${labelOf(circular) || "The root"} cannot be moved into itself, or into a node below it.`);
  const { changes, notes } = planRow(nodes, start, family);
  const displaced = nodes.filter((node) => !same(node.parent_world, parent.world));
  const carriers = displaced.flatMap(carriersAmong(nodes, family));
  const arriving = nodes.filter((node) => node.parent !== start.parent.id);
  const groupOver =
    parent.type === "MaterialGroup" ? (parent.material_group ?? parent) : parent.material_group;
  const repainted = nodes.filter((node) => node.material_group?.id !== groupOver?.id);
  if (repainted.length > 0)
    notes.push(`Entering or leaving a material group changes how ${labelsOf(repainted)} looks.`);
  return {
    changes: [...changes, ...carriers.map((each) => keepInPlace(each, parent))],
    notes,
    lastingNotes: controlNote(arriving, family),
    ...reportBreakage(family.sets, [
      choiceLeaves(inSwitches(arriving, family)),
      poseShifts(carriers, "its old parent"),
    ]),
  };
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
export function planMove(family: Family, index?: number): Planned {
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
  const plan = planReparenting({ ...family, nodes: isInPlace ? [] : nodes }, start);
  return { ...plan, notes: [...plan.notes, ...hiddenNote(showsNewChild(parent) ? [] : arriving)] };
}

/** A move follows a sibling, which the artist may have shifted since the plan was made. */
export async function checkIndex(vred: Vred, { nodes }: Family, wanted: number) {
  const { index } = first(
    await vred.rows({ from: "nodes", targets: [targetOf(first(nodes))], fields: ["index"] }),
  );
  return index === wanted ? { verified: true } : { verified: false, index };
}

/** A new last child of the family's parent, which takes the family's nodes in. */
export function planNode(family: Family, spec: Omit<Specs["node"], "parent">): Planned {
  const { nodes, parent } = family;
  refuseClones(parent);
  const created = creation("node", { ...spec, parent: targetOf(parent) });
  // A switch whose shown child is wrapped goes on showing it, through the new node.
  const wrapped = nodes.find(({ id }) => isTarget(parent.chosen) && parent.chosen.id === id);
  const emptied = { ...parent, chosen: "none" as const };
  const above = wrapped ? new Map(family.above).set(parent.id, emptied) : family.above;
  const plan = planReparenting({ ...family, above }, { parent: created.target, index: 0 });
  const shown = wrapped ?? nodes.find((node) => node.shown) ?? nodes[0];
  const isDrawn = wrapped ? parent.shown : showsNewChild(parent);
  const hidden = nodes.filter((node) => !isDrawn || (spec.type === "switch" && node !== shown));
  return {
    ...plan,
    changes: [
      created,
      ...(wrapped ? [change(parent, "chosen", "none")] : []),
      ...plan.changes,
      ...(wrapped ? [change(emptied, "chosen", created.target)] : []),
      ...(spec.type === "switch" && shown ? [change(created.target, "chosen", shown)] : []),
    ],
    notes: [...plan.notes, ...hiddenNote(hidden)],
    reply: { ...plan.reply, shows: spec.type === "switch" ? shown?.name : undefined },
  };
}

/** With no nodes, the root. */
export async function parentOfFirst(vred: Vred, refs: string[]): Promise<Nodes> {
  const [parent] = await vred.rows({ from: "nodes", refs: refs.slice(0, 1), expand: "ancestors", limit: 1 });
  return { targets: parent && [parent] };
}

/** For a reply, since a move changes a node's path. */
export function movedPaths(applied: Edit[]) {
  return { unique_paths: applied.flatMap(({ op, target }) => (op === "move" ? target.path : [])) };
}
