import { Box3, Matrix4, Vector3 } from "three";
import { ToolError } from "../../lib/errors.ts";
import { centerOf, sizeOf, union } from "../../lib/geometry/boxes.ts";
import { matrix } from "../../lib/geometry/matrix.ts";
import { nearestAmong } from "../../lib/geometry/nearest.ts";
import type { Box } from "../../lib/geometry/types.ts";
import { first, groupBy, reachable } from "../../lib/lists.ts";
import { type Part, SAME_PLACE } from "../../lib/revisions/matching.ts";
import { partNumberOf, withoutRevision } from "../../lib/revisions/names.ts";
import type { Vred } from "../../vred/client.ts";
import { type Row, type Target, targetOf } from "../../vred/protocol.ts";
import type { Nodes } from "../hierarchy.ts";
import { LABELLED } from "../metadata.ts";
import { labelOf } from "../nodes.ts";
import { originOf } from "../posing.ts";
import { MOVABLE } from "../transforms.ts";

/** Reads one revision of an assembly, and lays a new one over the old. */

const MAX_NODES = 100_000;
const SAMPLE = 500;

const FIELDS = [
  ...MOVABLE,
  ...LABELLED,
  "parent",
  "visible",
  "chosen",
  "material",
  "material_group",
  "poses",
  "object_box",
  "triangles",
  "spread",
] as const;
type NodeRow = Row<(typeof FIELDS)[number]>;

export interface AssemblyNode extends Part {
  row: NodeRow;
  parent?: AssemblyNode;
  children: AssemblyNode[];
  /** In the world, around all the geometry in it. */
  box: Box3;
}

/** The top comes first, and every parent before its children. */
export type Assembly = AssemblyNode[];

/** A geometry with this box in object space. */
export function measured(objectBox: Box, world: Matrix4) {
  const own = union([objectBox]);
  const size = sizeOf(own).multiply(new Vector3().setFromMatrixScale(world));
  const box = own.applyMatrix4(world);
  return { world, size, box, centre: centerOf(box) };
}

export function assemble(rows: NodeRow[]): Assembly {
  const nodes = new Map<number | undefined, AssemblyNode>();
  for (const row of rows) {
    const { name, triangles, object_box } = row;
    const [world, parent] = [matrix(row.world), nodes.get(row.parent)];
    const place = object_box
      ? measured(object_box, world)
      : { world, box: new Box3(), centre: originOf(world) };
    const number = partNumberOf(name, row.metadata);
    const node = { row, name, number, triangles, parent, children: [], ...place };
    parent?.children.push(node);
    nodes.set(row.id, node);
  }
  for (const node of [...nodes.values()].reverse()) {
    if (!node.size && !node.box.isEmpty()) node.centre = centerOf(node.box);
    if (!node.parent?.size) node.parent?.box.union(node.box);
  }
  return [...nodes.values()];
}

export async function readAssembly(vred: Vred, top: Target): Promise<Assembly> {
  const subtree = { from: "nodes", targets: [targetOf(top)], expand: "subtree" } as const;
  const { nodes } = await vred.read({ nodes: { ...subtree, fields: FIELDS, max_rows: MAX_NODES } });
  if (nodes.total > MAX_NODES) {
    const message = `${labelOf(top)} has ${nodes.total} nodes. Update assemblies of up to ${MAX_NODES} at a time.`;
    throw new ToolError("LIMIT_EXCEEDED", message);
  }
  const children = groupBy(nodes.rows, ({ parent }) => parent);
  const tops = nodes.rows.filter(({ id }) => id === top.id);
  return assemble([...reachable(tops, ({ id }) => children.get(id) ?? [])]);
}

/** Single nodes, without what is in them. */
export async function readNodes(vred: Vred, nodes: Nodes): Promise<AssemblyNode[]> {
  const rows = await vred.rows({ from: "nodes", ...nodes, fields: FIELDS });
  return rows.flatMap((row) => assemble([row]));
}

export function geometryOf(nodes: Assembly): AssemblyNode[] {
  return nodes.filter(({ size }) => size);
}

/** A node, and the only children below it. An import adds such wrappers for the file and its units. */
export function wrappers(top: AssemblyNode, toGeometry: boolean): AssemblyNode[] {
  const chain = [top];
  for (const { children, size } of chain)
    if (!size && children.length === 1 && (toGeometry || !first(children).size)) chain.push(first(children));
  return chain;
}

/** Of some ways to move the new revision, the first that puts the most parts where old ones are. */
function bestMotion(olds: Assembly, news: Assembly, motions: Matrix4[]): Matrix4 {
  const nearest = nearestAmong(geometryOf(olds), ({ centre }) => centre);
  const sample = geometryOf(news).filter((_, index, { length }) => index % Math.ceil(length / SAMPLE) === 0);
  const scored = motions.map((motion) => {
    const hits = sample.filter(
      ({ centre }) => nearest(centre.clone().applyMatrix4(motion)).distance <= SAME_PLACE,
    );
    const [a, b] = [first(olds).box, first(news).box.clone().applyMatrix4(motion)];
    return {
      motion,
      hits: hits.length,
      misfit: Math.round(a.min.distanceTo(b.min) + a.max.distanceTo(b.max)),
    };
  });
  return first(scored.sort((a, b) => b.hits - a.hits || a.misfit - b.misfit)).motion;
}

/**
 * The node of an import that stands for the old assembly, with all below it, as it will be once it has
 * the old one's parent and placement.
 */
export function layOver(olds: Assembly, imported: Assembly): Assembly {
  const old = first(olds);
  const [oldChain, newChain] = [wrappers(old, false), wrappers(first(imported), Boolean(old.size))];
  const isNamesake = ({ name }: AssemblyNode) => withoutRevision(name) === withoutRevision(old.name);
  const level = newChain.at(-oldChain.length) ?? first(newChain);
  const top = old.size || isNamesake(level) ? level : (newChain.findLast(isNamesake) ?? level);
  const frames = [top, ...newChain].filter(({ world }) => world.determinant() !== 0);
  const motions = oldChain.flatMap(({ world }) =>
    frames.map((each) => each.world.clone().invert().premultiply(world)),
  );
  const motion = bestMotion(olds, imported, [...motions, new Matrix4()]);
  const moved = (world?: number[]) => matrix(world).premultiply(motion).toArray();
  const frameOf = new Map([[top.row.parent, old.row.parent_world]]);
  const rows = imported.slice(imported.indexOf(top)).map(({ row }) => {
    const parent_world = frameOf.get(row.parent) ?? moved(row.parent_world);
    // A switch or a plain group has no transform, so its children take its placement.
    const world = row.transform ? moved(row.world) : parent_world;
    frameOf.set(row.id, world);
    return { ...row, world, parent_world };
  });
  return assemble(rows);
}

/** The topmost nodes that have a transform. */
export function carriersOf(node: AssemblyNode): AssemblyNode[] {
  return node.row.transform ? [node] : node.children.flatMap(carriersOf);
}
