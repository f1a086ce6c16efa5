/** Whether a camera sees a part, and what is in its way. */

import { Box2 } from "three";
import type { Json } from "../lib/errors.ts";
import type { Solid } from "../lib/geometry/solid.ts";
import { byId, groupBy, uniqueById } from "../lib/lists.ts";
import type { Vred } from "../vred/client.ts";
import type { Row } from "../vred/protocol.ts";
import {
  type Basis,
  basisOf,
  boxOfParts,
  hasGeometry,
  MAX_SHAPES,
  MAX_TRIANGLES,
  type Part,
  SHAPE_FIELDS,
  shapesQuery,
  solidOf,
} from "./parts.ts";
import { fillPaths } from "./paths.ts";
import type { Outline, Sight } from "./sight.ts";

const BLOCKERS_SHOWN = 3;
/** Millimetres. A surface must be this far in front of another to cover it. */
const IN_FRONT = 0.02;
/** VRED tests each box against each space, so more parts share one. */
const MAX_SPACES = 6;

export const COVER_FIELDS = [...SHAPE_FIELDS, "material", "material_group"] as const;
type Cover = Row<(typeof COVER_FIELDS)[number]> & { under: number };

interface Sighted {
  part: Part;
  outline: Outline;
}

/** All that can lie between the camera and the parts. */
interface Covers {
  from: Basis;
  opaque: { shapes: Cover[]; solid: Solid };
  glass: Covers["opaque"];
}

function spacesBefore(sighted: Sighted[], sight: Sight): number[][][] {
  const groups = sighted.length > MAX_SPACES ? [sighted] : sighted.map((each) => [each]);
  return groups.map((group) => {
    const box = boxOfParts(group.map(({ part }) => part));
    const rect = group.reduce((all, { outline }) => all.union(outline.rect), new Box2());
    return sight.spaceBefore(box, rect).map(({ normal, constant }) => [...normal, constant]);
  });
}

/** Reads only what may lie in front of the parts. Their own `shapes` are not read a second time. */
async function readCovers(
  vred: Vred,
  sight: Sight,
  sighted: Sighted[],
  shapes: Cover[],
): Promise<Covers | undefined> {
  const known = byId(sighted.flatMap(({ part }) => (part.from === "meshes" ? part.node : [])));
  const { others } = await vred.read({
    others: {
      ...shapesQuery({}),
      fields: COVER_FIELDS,
      within: spacesBefore(sighted, sight),
      without: [...known.keys()],
    },
  });
  if (others.total > others.rows.length) return undefined;
  // A part cannot cover itself.
  const own = sighted.length > 1 ? shapes.filter(({ under }) => known.has(under)) : [];
  const surfaces = uniqueById([...others.rows, ...own]).filter(({ triangles }) => triangles);
  const byGlass = groupBy(surfaces, (row) => (row.material_group ?? row).material?.type === "Glass");
  const layer = async (shapes: Cover[] = []) => ({ shapes, solid: await solidOf(shapes) });
  return {
    from: basisOf(surfaces),
    opaque: await layer(byGlass.get(false)),
    glass: await layer(byGlass.get(true)),
  };
}

const hundredths = (share: number) => Math.round(share * 100) / 100;

async function occlusion(
  vred: Vred,
  sight: Sight,
  { part, outline }: Sighted,
  covers: Covers,
): Promise<Json> {
  const own = byId(part.shapes);
  const lines = sight.linesTo(part.solid, outline);
  const blockersIn = ({ shapes, solid }: Covers["opaque"]) =>
    lines.flatMap(({ ray, distance }) => {
      const shape = shapes[solid.firstHit(ray, distance - IN_FRONT)?.shape ?? -1];
      return shape && !own.has(shape.id) ? [shape] : [];
    });
  const blockers = blockersIn(covers.opaque);
  const isOccluded = blockers.length > 0 && blockers.length === lines.length;
  const behind_glass = (!isOccluded && blockersIn(covers.glass).length > lines.length / 2) || undefined;
  if (blockers.length === 0) return { behind_glass };
  const worst = [...groupBy(blockers, (shape) => shape)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, BLOCKERS_SHOWN)
    .map(([shape]) => shape);
  await fillPaths(vred, worst);
  const paths = worst.map(({ path }) => path);
  // A box covers more than its part does, so it proves nothing.
  if (covers.from === "boxes" || part.from === "boxes") return { maybe_behind: paths };
  return {
    ...(isOccluded && { status: "occluded" }),
    covered: isOccluded ? 1 : Math.min(0.99, Math.max(0.01, hundredths(blockers.length / lines.length))),
    by: paths,
    behind_glass,
  };
}

function limitOf(covers: Covers | undefined): string[] {
  if (!covers) return [`Occlusion was not tested: more than ${MAX_SHAPES} meshes may be in the way.`];
  const note = `Occlusion is from boxes, as more than ${MAX_TRIANGLES} triangles may be in the way. The picture settles it.`;
  return covers.from === "boxes" ? [note] : [];
}

/** One row for each part. `shapes` are those of the parts. */
export async function describeInView(
  vred: Vred,
  sight: Sight,
  parts: Part[],
  shapes: Cover[],
): Promise<{ rows: Json[]; notes: string[] }> {
  const rows: Json[] = [];
  const sighted: (Sighted & { row: Json })[] = [];
  for (const part of parts) {
    const outline = part.node.shown && hasGeometry(part) ? sight.outline(part.solid) : undefined;
    const row: Json = { unique_path: part.node.path, status: outline?.framing ?? "hidden" };
    rows.push(row);
    if (!outline || outline.framing === "off_frame") continue;
    row.rect = [...outline.rect.min, ...outline.rect.max].map(hundredths);
    sighted.push({ part, outline, row });
  }
  if (sighted.length === 0) return { rows, notes: [] };
  const covers = await readCovers(vred, sight, sighted, shapes);
  if (covers) for (const each of sighted) Object.assign(each.row, await occlusion(vred, sight, each, covers));
  return { rows, notes: limitOf(covers) };
}
