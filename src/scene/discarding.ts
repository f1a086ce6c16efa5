import { creation, type Plan } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import { byId, first, groupBy, reachable } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { Row, Target } from "../vred/protocol.ts";
import { ancestorsOf, inSwitches, type Nodes, parentOf, planRow, readFamily, topmost } from "./hierarchy.ts";
import { labelOf, labelsOf } from "./nodes.ts";
import { AT_REST, withMatrix } from "./posing.ts";
import { choiceLeaves, reportBreakage, targetGoes } from "./set-breakage.ts";

export const BINS = { from: "discarded" } as const;
const PARENTS_SHOWN = 10;

/** For the rows of a subtree: leaves out the bins among them, with all that they hold. */
export function withoutDiscarded<R extends Row<"parent">>(nodes: R[], bins: Target[]): R[] {
  if (bins.length === 0) return nodes;
  const [binIds, children] = [byId(bins), groupBy(nodes, ({ parent }) => parent)];
  const tops = nodes.filter(({ id }) => binIds.has(id));
  const gone = reachable(tops, ({ id }) => children.get(id) ?? []);
  return nodes.filter((node) => !gone.has(node));
}

/**
 * Moves nodes into hidden groups that stand where their parents stood. So each keeps both its own
 * transform and its place in the world, and can be taken out again either way.
 */
export async function planDiscard(vred: Vred, nodes: Nodes): Promise<Plan> {
  const family = await readFamily(vred, nodes);
  const { inside, bins, camera } = await vred.read({
    inside: { from: "nodes", ...nodes, expand: "subtree" },
    bins: BINS,
    camera: { from: "active_camera" },
  });
  // The artist's emptying the bin would delete these.
  const isActive = ({ type, name }: Target) => type === "Camera" && name === first(camera.rows).name;
  const needed = inside.rows.find((node) => node.type === "Environment" || isActive(node));
  if (needed)
    throw invalid(`${labelOf(needed)} is the scene's environment or active camera, and cannot be discarded.`);
  const binIds = byId(bins.rows);
  const leaving = topmost(family).filter(
    (node) => ![node, ...ancestorsOf(node, family)].some(({ id }) => binIds.has(id)),
  );
  const toRoot = matrix(family.parent.world).invert();
  const rows = [...groupBy(leaving, ({ parent }) => parent).values()].map((row) => {
    const parent = parentOf(first(row), family);
    const frame = toRoot.clone().multiply(matrix(parent.world));
    const isFlat = frame.determinant() === 0;
    const transform = isFlat ? AT_REST : withMatrix(AT_REST, frame);
    const group = creation("discard_group", { name: `From ${labelOf(parent) || "the root"}`, transform });
    const { changes, notes } = planRow(row, { parent: group.target, index: 0 }, family);
    const moves = changes.map((edit) =>
      isFlat && edit.op === "move" ? { ...edit, keeps_world: false } : edit,
    );
    return { changes: [group, ...moves], notes, parent };
  });
  const tests =
    leaving.length > 0 ? [choiceLeaves(inSwitches(leaving, family)), targetGoes(inside.rows)] : [];
  const { warnings, reply } = reportBreakage(family.sets, tests);
  return {
    summary: `Discard ${labelsOf(leaving.length > 0 ? leaving : family.nodes)}`,
    changes: rows.flatMap(({ changes }) => changes),
    notes: rows.flatMap(({ notes }) => notes),
    whyUnchanged: "It has been discarded already.",
    warnings,
    // The groups that hold them are no result, and would be taken for parts.
    reply: {
      ...reply,
      name: undefined,
      changed: leaving.length,
      changes: undefined,
      taken_from:
        labelsOf(
          rows.map(({ parent }) => parent),
          PARENTS_SHOWN,
        ) || undefined,
    },
  };
}
