import type { Box3 } from "three";
import type { Json } from "../lib/errors.ts";
import { centerOf, describeBox, mm3, union } from "../lib/geometry/boxes.ts";
import { type Relation, relate } from "../lib/geometry/relations.ts";
import type { Shape, Solid } from "../lib/geometry/solid.ts";
import type { Vec3 } from "../lib/geometry/types.ts";
import { byId, groupBy } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { Extent, Query, Row, Table } from "../vred/protocol.ts";
import { PATH_DEPTH } from "./paths.ts";

/** Reads parts as solids: from their meshes while those are few enough, and else from boxes. */

export const MAX_TRIANGLES = 300_000;
export const MAX_SHAPES = 10_000;

const MAX_NAMED = 10;

export type Basis = "meshes" | "boxes";
export type Selection = Pick<Query, "refs" | "parts" | "optional">;

const NODE_FIELDS = ["shown", "shown_box", "world"] as const;
export const SHAPE_FIELDS = ["world", "object_box", "mesh", "triangles"] as const;
type ShapeRow = Row<(typeof SHAPE_FIELDS)[number]> & { under: number };

export interface Part {
  node: Row<(typeof NODE_FIELDS)[number]>;
  /** The geometry that is drawn when the node is. Empty past MAX_SHAPES. */
  shapes: ShapeRow[];
  solid: Solid;
  from: Basis;
}

export function nodesQuery(selection: Selection) {
  return { from: "nodes", ...selection, fields: NODE_FIELDS } as const;
}

export function shapesQuery(selection: Selection, max_triangles = MAX_TRIANGLES) {
  const limits = { max_triangles, max_rows: MAX_SHAPES, whole_shells: true, path_depth: PATH_DEPTH };
  return { from: "nodes", ...selection, expand: "shown", fields: SHAPE_FIELDS, ...limits } as const;
}

export async function solidOf(shapes: Shape[]): Promise<Solid> {
  const { Solid } = await import("../lib/geometry/solid.ts");
  return new Solid(shapes);
}

export function basisOf(shapes: Shape[]): Basis {
  return shapes.every(({ mesh, object_box }) => mesh || !object_box) ? "meshes" : "boxes";
}

/** One part for each row of `nodesQuery`, from the table of `shapesQuery`. */
export function partsOf(nodes: Table<Part["node"]>, table: Table<ShapeRow>): Promise<Part[]> {
  const byOwner = groupBy(table.rows, ({ under }) => under);
  return Promise.all(
    nodes.rows.map(async (node) => {
      const shapes = byOwner.get(node.id) ?? [];
      const measured = table.total > table.rows.length ? [{ object_box: node.shown_box }] : shapes;
      return { node, shapes, solid: await solidOf(measured), from: basisOf(measured) };
    }),
  );
}

export async function readParts(vred: Vred, refs: string[], maxTriangles?: number): Promise<Part[]> {
  const { nodes, shapes } = await vred.read({
    nodes: nodesQuery({ refs }),
    shapes: shapesQuery({ refs }, maxTriangles),
  });
  return partsOf(nodes, shapes);
}

export function hasGeometry({ solid }: Part): boolean {
  return solid.triangles > 0;
}

export function boxOfParts(parts: Part[]): Box3 {
  return union(parts.map(({ solid }) => solid.box));
}

/** From the centre of one to that of the other. */
export function centerOffset(a: Part, b: Part): Vec3 {
  return mm3(centerOf(b.solid.box).sub(centerOf(a.solid.box)));
}

/** True of a node and one of its own descendants. */
export function shareGeometry(a: Part, b: Part): boolean {
  const own = byId(a.shapes);
  return b.shapes.some(({ id }) => own.has(id));
}

/** The size and centre of some extents together. */
export function describeExtents(...extents: (Extent | undefined)[]): Json {
  const isExact = extents.every((extent) => extent?.exact ?? true);
  return { ...describeBox(union(extents.map((extent) => extent?.box))), estimated: !isExact || undefined };
}

export function notesOnEstimates(extents: (Extent | undefined)[]): string[] | undefined {
  if (extents.every((extent) => extent?.exact ?? true)) return undefined;
  return [
    "A size marked as estimated comes from the boxes of parts that are turned or have no readable mesh, and may be too large. measure_nodes measures the meshes.",
  ];
}

/** The geometry that has a size but no triangles to measure, such as a mesh that could not be read. */
export function withoutMesh(shapes: ShapeRow[]): Json | undefined {
  const paths = new Set(
    shapes.filter(({ object_box, triangles }) => object_box && !triangles).map(({ path }) => path),
  );
  return paths.size > 0 ? { count: paths.size, examples: [...paths].slice(0, MAX_NAMED) } : undefined;
}

/** What a reply's figures rest on. */
export function describeBasis(parts: Part[]): Json {
  if (parts.every(({ from }) => from === "meshes")) return { from: "meshes" };
  return {
    from: "boxes",
    without_mesh: withoutMesh(parts.flatMap(({ shapes }) => shapes)),
    limit: `Boxes stand in past ${MAX_TRIANGLES} triangles or ${MAX_SHAPES} meshes in a call, and for geometry without triangles. Real parts may be smaller and further apart.`,
  };
}

/** `boxes_meet` is all that can be said when boxes are not apart: the parts in them may still be. */
export function relateParts(a: Part, b: Part): { gap: number; relation: Relation | "nested" | "boxes_meet" } {
  if (shareGeometry(a, b)) return { gap: 0, relation: "nested" };
  const found = relate(a.solid, b.solid);
  const isCertain = found.relation === "apart" || (a.from === "meshes" && b.from === "meshes");
  return isCertain ? found : { gap: 0, relation: "boxes_meet" };
}
