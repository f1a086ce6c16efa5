import { Matrix4 } from "three";
import { change, changesNothing, type Plan, type PlannedChange } from "../../changes/plan.ts";
import { sameValue } from "../../changes/values.ts";
import { vector } from "../../lib/geometry/boxes.ts";
import { matrix } from "../../lib/geometry/matrix.ts";
import { unique } from "../../lib/lists.ts";
import { SAME_PLACE } from "../../lib/revisions/matching.ts";
import type { Vred } from "../../vred/client.ts";
import type { Components } from "../../vred/editable/nodes.ts";
import { PROPERTIES } from "../../vred/properties.ts";
import { isTarget, type Target, targetOf } from "../../vred/target.ts";
import { labelsOf } from "../nodes.ts";
import { localMatrix, withMatrix } from "../posing.ts";
import { placeAt } from "../transforms.ts";
import type { Assembly, AssemblyNode } from "./assembly.ts";
import { sharesFrame } from "./differences.ts";
import { carriedMaterials, describeCarried, type Successors } from "./materials.ts";
import type { Moves } from "./moves.ts";
import { planSets, REVISED_SETS } from "./variant-sets.ts";

/** Plans giving the parts of a new revision the artist's work on the old ones. */

/** Also false if a group or a switch that hid it has no counterpart. */
function isVisible(old: AssemblyNode, successors: Successors): boolean {
  const { parent, row } = old;
  if (!parent || !row.visible) return row.visible;
  const { chosen = "all" } = parent.row;
  const isChosen = chosen === "all" || (isTarget(chosen) && chosen.id === row.id);
  const holder = successors.get(parent);
  return (
    (isChosen || holder?.row.type === "Switch") && (holder !== undefined || isVisible(parent, successors))
  );
}

/** From the old node's object space to the new one's. */
function rebasing(old: AssemblyNode, part: AssemblyNode): Matrix4 {
  return sharesFrame(old, part) ? new Matrix4() : part.world.clone().invert().multiply(old.world);
}

function rebased(transform: Components, by: Matrix4): Components {
  const [rotate_pivot, scale_pivot] = [transform.rotate_pivot, transform.scale_pivot].map(
    (pivot) => pivot && vector(pivot).applyMatrix4(by).toArray(),
  );
  return { ...transform, rotate_pivot, scale_pivot };
}

/** The transform whose pivots the new node is to have. */
function basisOf(old: AssemblyNode, part: AssemblyNode): Components | undefined {
  const [before, now] = [old.row.transform, part.row.transform];
  return before && now && !("matrix" in before || "matrix" in now)
    ? rebased(before, rebasing(old, part))
    : undefined;
}

function hasPivot({ row: { transform } }: AssemblyNode): boolean {
  return Boolean(
    transform &&
      !("matrix" in transform) &&
      (transform.rotate_pivot ?? transform.scale_pivot ?? transform.orientation),
  );
}

/** Each pose puts the new part where it put the old one. */
function posesOf(old: AssemblyNode, part: AssemblyNode, successors: Successors) {
  const by = rebasing(old, part);
  const { parent } = old;
  const hasSameParent = parent && part.parent && successors.get(parent) === part.parent;
  const toParent = hasSameParent
    ? rebasing(parent, part.parent as AssemblyNode)
    : matrix(part.row.parent_world).invert().multiply(matrix(old.row.parent_world));
  return (old.row.poses ?? []).map(({ name, transform }) => {
    const local = toParent.clone().multiply(localMatrix(transform)).multiply(by.clone().invert());
    return { name, transform: withMatrix(rebased(transform, by), local) as Components };
  });
}

function ownEdits(old: AssemblyNode, part: AssemblyNode, successors: Successors): PlannedChange[] {
  const [was, now] = [old.row, part.row];
  const keys = new Set(now.metadata.map(({ key }) => key));
  const entries = was.own_entries.filter(({ key, stored_as }) => !keys.has(key) && stored_as !== "other");
  const tags = was.tags.filter((tag) => !now.tags.includes(tag));
  const edits: PlannedChange[] = [
    change(now, "visible", isVisible(old, successors)),
    change(now, "own_tags", unique([...now.own_tags, ...tags])),
    change(now, "own_entries", [...now.own_entries, ...entries]),
  ];
  if (was.poses?.length && now.poses) {
    const poses = new Map([...now.poses, ...posesOf(old, part, successors)].map((pose) => [pose.name, pose]));
    edits.push(change(now, "poses", [...poses.values()]));
  }
  if (was.chosen && now.chosen) {
    const shown = old.children.find(({ row }) => isTarget(was.chosen) && row.id === was.chosen.id);
    const child = shown && successors.get(shown);
    if (typeof was.chosen === "string") edits.push(change(now, "chosen", was.chosen));
    else if (child?.parent === part) edits.push(change(now, "chosen", targetOf(child.row)));
  }
  return edits;
}

/** Clones share most properties, so the first of them decides. `overruled` were to have other values. */
function onePerFamily(edits: PlannedChange[]): { agreed: PlannedChange[]; overruled: Target[] } {
  const decided = new Map<string, PlannedChange>();
  const overruled: Target[] = [];
  for (const edit of edits) {
    const { target, property, clones } = edit;
    const key = `${(PROPERTIES[property].sharedByClones && clones?.group) || target.id}:${property}`;
    const earlier = decided.get(key);
    if (!earlier) decided.set(key, edit);
    else if (property !== "chosen" && !sameValue(property, earlier.after, edit.after)) overruled.push(target);
  }
  return { agreed: [...decided.values()].filter((edit) => !changesNothing(edit)), overruled };
}

function noteAbout(nodes: Target[], sentence: (labels: string) => string): string[] {
  return nodes.length > 0 ? [sentence(labelsOf(nodes, 10))] : [];
}

/** `placed` are the new nodes that have yet to be put where their `world` says, after their `moves`. */
export async function planCarryOver(
  vred: Vred,
  olds: Assembly,
  successors: Successors,
  placed: AssemblyNode[] = [],
  moves: Moves = new Map(),
) {
  const { sets, notes } = await vred.read({
    sets: REVISED_SETS,
    notes: { from: "annotations", fields: ["note_nodes"] },
  });
  const { materials, incomplete } = await carriedMaterials(vred, successors);
  const pairs = [...successors];
  const bases = new Map<AssemblyNode, Components | undefined>(placed.map((part) => [part, undefined]));
  for (const [old, part] of pairs) {
    const basis = (bases.has(part) || hasPivot(old)) && part.world.determinant() !== 0 && basisOf(old, part);
    if (basis) bases.set(part, basis);
  }
  const moved = (world: Matrix4, node?: AssemblyNode) =>
    world.clone().premultiply((node && moves.get(node)) ?? new Matrix4());
  const { agreed, overruled } = onePerFamily([
    ...[...bases].map(([part, basis]) =>
      placeAt(part.row, moved(part.world, part), moved(matrix(part.row.parent_world), part.parent), basis),
    ),
    ...[...materials].map(([{ row }, material]) => change(row, "material", material)),
    ...pairs.flatMap(([old, part]) => ownEdits(old, part, successors)),
  ]);
  const successorOf = new Map(pairs.map(([old, part]) => [old.row.id, targetOf(part.row)]));
  const pins = notes.rows
    .map((note) =>
      change(
        note,
        "note_nodes",
        note.note_nodes.map((node) => successorOf.get(node.id) ?? node),
      ),
    )
    .filter((edit) => !changesNothing(edit));
  const { changes, reach, stranded, warnings = [], reply } = planSets(sets.rows, olds, successors);

  const rows = (nodes: AssemblyNode[]) => nodes.map(({ row }) => row);
  const paired = (test: (old: AssemblyNode, part: AssemblyNode) => unknown) =>
    pairs.flatMap(([old, part]) => (test(old, part) ? part.row : []));
  const flattened = olds.filter(
    (old) => old.row.type === "Switch" && successors.get(old)?.row.type !== "Switch",
  );
  const plan = {
    changes: [...agreed, ...pins, ...changes],
    skipped: [
      ...noteAbout(
        rows(incomplete),
        (labels) => `Some surfaces of ${labels} had a material of their own, and have no certain successor.`,
      ),
      ...noteAbout(
        overruled,
        (labels) => `The new revision has ${labels} as clones, which cannot differ as the old parts did.`,
      ),
      ...noteAbout(
        paired(
          (old, part) => (hasPivot(old) && !bases.get(part)) || (old.row.poses?.length && !part.row.poses),
        ),
        (labels) => `In the new revision ${labels} cannot hold a pivot or poses.`,
      ),
      ...noteAbout(
        rows(flattened),
        (labels) =>
          `The new revision has no switch for ${labels}. The parts that it did not show are hidden.`,
      ),
      ...noteAbout(
        rows(stranded),
        (labels) => `The variant states of ${labels} were not carried over, since no new node is like it.`,
      ),
    ],
    warnings: [
      ...warnings,
      ...noteAbout(
        paired((old, part) => old.row.poses?.length && old.centre.distanceTo(part.centre) > SAME_PLACE),
        (labels) =>
          `The poses of ${labels} were made for the old revision, which stood elsewhere. Check them.`,
      ),
    ],
    reply: { ...reply, materials_carried_over: describeCarried([...materials.values()]) },
  } satisfies Partial<Plan>;
  return { ...plan, reach };
}
