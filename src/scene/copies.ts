import { Plane } from "three";
import { creation, type Plan } from "../changes/plan.ts";
import { invalid } from "../lib/errors.ts";
import { type Axis, along } from "../lib/geometry/boxes.ts";
import { matrix } from "../lib/geometry/matrix.ts";
import { byId, idsOf, someOf } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import { targetOf } from "../vred/target.ts";
import { type Branches, type Node, type Nodes, parentOf, readFamily, topmost } from "./hierarchy.ts";
import { reflectionIn } from "./mirroring.ts";
import { labelOf, labelsOf } from "./nodes.ts";
import { AT_REST } from "./posing.ts";
import { setsActingOn } from "./set-breakage.ts";
import { placeAt } from "./transforms.ts";

export interface CopyOptions {
  clone?: boolean;
  mirror?: Axis;
  mirror_at?: number;
  name?: string;
}

function planCopy(node: Node, branches: Branches, options: CopyOptions): Plan["changes"] {
  const { clone = false, mirror, mirror_at = 0 } = options;
  const parent = targetOf(parentOf(node, branches));
  if (clone && /(Light|Camera)$/.test(node.type))
    throw invalid(
      `A clone of ${labelOf(node)} could not have a place of its own. Put it in a new group, and clone that.`,
    );
  const name = options.name ?? `${node.name}_${mirror ? "mirrored" : clone ? "clone" : "copy"}`;
  const spec = { name, source: targetOf(node), clone };
  if (!mirror) return [creation("branch", spec)];

  // VRED's own mirroring does not say which origin it uses, so the copy is given its transform.
  const mirrored = reflectionIn(new Plane(along(mirror), -mirror_at)).multiply(matrix(node.world));
  const { after: transform, world } = placeAt({ ...node, transform: node.transform ?? AT_REST }, mirrored);
  if (node.transform) return [{ ...creation("branch", { ...spec, transform }), world }];
  const group = creation("node", { type: "group", name: `${name}_group`, parent });
  const copy = creation("branch", spec);
  return [
    group,
    copy,
    { op: "move", target: copy.target, from: { parent }, to: { parent: group.target } },
    { op: "set", target: group.target, property: "transform", before: null, after: transform, world },
  ];
}

/** Each copy lands under its original's parent. */
export async function planCopies(vred: Vred, nodes: Nodes, options: CopyOptions): Promise<Plan> {
  const { clone, mirror, mirror_at } = options;
  if (mirror_at !== undefined && !mirror) throw invalid("mirror_at needs mirror, the axis to flip.");
  const branches = await readFamily(vred, nodes);
  const originals = topmost(branches);
  const inside = await vred.rows({ from: "nodes", targets: originals.map(targetOf), expand: "subtree" });
  const tops = byId(originals);
  const below = inside.filter(({ id }) => !tops.has(id));
  const sets = setsActingOn(branches.sets, idsOf(below));
  const unchosen = originals.filter((node) => (parentOf(node, branches).chosen ?? "all") !== "all");
  const wrapped = mirror ? originals.filter(({ transform }) => !transform) : [];
  const plane = mirror ? `, mirrored in the plane ${mirror} = ${mirror_at ?? 0}` : "";
  return {
    summary: `${clone ? "Clone" : "Duplicate"} ${labelsOf(originals)}${plane}`,
    changes: originals.flatMap((node) => planCopy(node, branches, options)),
    lastingNotes: [
      below.length > 0 &&
        `The nodes inside keep their names (${labelsOf(below, 5)}), so give unique paths for those from now on.`,
      sets.length > 0 &&
        `Where they find their targets by name, these variant sets act on the copy too: ${someOf(sets, 10)}.`,
    ].filter((note) => note !== false),
    notes: [
      unchosen.length > 0 &&
        `The copy of ${labelsOf(unchosen)} is a new choice of its switch, and is not shown.`,
      wrapped.length > 0 &&
        `${labelsOf(wrapped)} has no transform, so a new group around its copy mirrors it.`,
    ].filter((note) => note !== false),
  };
}
