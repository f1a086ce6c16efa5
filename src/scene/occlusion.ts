/** Whether a camera sees a part, and what is in its way. */

import type { Json } from "../lib/errors.ts";
import type { Solid } from "../lib/geometry/solid.ts";
import { byId, groupBy, unlessEmpty } from "../lib/lists.ts";
import type { Row, Table } from "../vred/protocol.ts";
import {
  type Basis,
  basisOf,
  hasGeometry,
  MAX_SHAPES,
  MAX_TRIANGLES,
  type Part,
  SHAPE_FIELDS,
  solidOf,
} from "./parts.ts";
import type { Outline, Sight } from "./sight.ts";

const BLOCKERS_SHOWN = 3;
/** Millimetres. A surface must be this far in front of another to cover it. */
const IN_FRONT = 0.02;

export const COVER_FIELDS = [...SHAPE_FIELDS, "material", "material_group"] as const;
type Cover = Row<(typeof COVER_FIELDS)[number]>;

/** All that can lie between the camera and a part. */
export interface Covers {
  from: Basis;
  opaque: { shapes: Cover[]; solid: Solid };
  glass: Covers["opaque"];
}

export async function coversOf({ rows, total }: Table<Cover>): Promise<Covers | undefined> {
  if (total > rows.length) return undefined;
  const surfaces = rows.filter(({ triangles }) => triangles);
  const byGlass = groupBy(surfaces, (row) => (row.material_group ?? row).material?.type === "Glass");
  const layer = async (shapes: Cover[] = []) => ({ shapes, solid: await solidOf(shapes) });
  return {
    from: basisOf(surfaces),
    opaque: await layer(byGlass.get(false)),
    glass: await layer(byGlass.get(true)),
  };
}

const hundredths = (share: number) => Math.round(share * 100) / 100;

function occlusion(part: Part, outline: Outline, sight: Sight, covers: Covers): Json {
  const own = byId(part.shapes);
  const lines = sight.linesTo(part.solid, outline);
  const blockersIn = ({ shapes, solid }: Covers["opaque"]) =>
    lines.flatMap(({ ray, distance }) => {
      const shape = shapes[solid.firstHit(ray, distance - IN_FRONT)?.shape ?? -1];
      return shape && !own.has(shape.id) ? [shape.path] : [];
    });
  const blockers = blockersIn(covers.opaque);
  const isOccluded = blockers.length > 0 && blockers.length === lines.length;
  const behind_glass = (!isOccluded && blockersIn(covers.glass).length > lines.length / 2) || undefined;
  if (blockers.length === 0) return { behind_glass };
  const worst = [...groupBy(blockers, String)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, BLOCKERS_SHOWN)
    .map(([path]) => path);
  // A box covers more than its part does, so it proves nothing.
  if (covers.from === "boxes" || part.from === "boxes") return { maybe_behind: worst };
  return {
    ...(isOccluded && { status: "occluded" }),
    covered: isOccluded ? 1 : Math.min(0.99, Math.max(0.01, hundredths(blockers.length / lines.length))),
    by: worst,
    behind_glass,
  };
}

export function describeInView(part: Part, sight: Sight, covers: Covers | undefined): Json {
  const unique_path = part.node.path;
  if (!part.node.shown || !hasGeometry(part)) return { unique_path, status: "hidden" };
  const outline = sight.outline(part.solid);
  const { framing: status, rect } = outline;
  if (status === "off_frame") return { unique_path, status };
  return {
    unique_path,
    status,
    rect: [...rect.min, ...rect.max].map(hundredths),
    ...(covers && occlusion(part, outline, sight, covers)),
  };
}

export function notesOnOcclusion(covers: Covers | undefined, isClipped: boolean): string[] | undefined {
  const notes = [
    !covers && `Occlusion was not tested: the scene shows more than ${MAX_SHAPES} meshes.`,
    covers?.from === "boxes" &&
      `Occlusion is from boxes, as past ${MAX_TRIANGLES} triangles in the scene. The picture settles it.`,
    isClipped && "The clipping plane is on, and these figures ignore it.",
  ].filter((note) => typeof note === "string");
  return unlessEmpty(notes);
}
