import { union } from "../lib/geometry/boxes.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import { first } from "../lib/lists.ts";
import { fold, matching, notFound, pick, referencesFor } from "../lib/names.ts";
import type { Row, TableOf } from "../vred/protocol.ts";
import { forwardFrom, STANDARD_VIEWS, type StandardView } from "./framing.ts";

/** Queries about views, to add to a tool's own read, and what their tables tell. */

export type Tables<Queries> = { [K in keyof Queries]: TableOf<Queries[K]> };

export const LENS_QUERIES = {
  camera: { from: "active_camera", fields: ["camera"] },
  window: { from: "scene", fields: ["window"] },
} as const;

export function windowAspect({ window }: Pick<Tables<typeof LENS_QUERIES>, "window">): number {
  const [width, height] = first(window.rows).window;
  return width > 0 && height > 0 ? width / height : 16 / 9;
}

const partsNamed = (names: string[]) =>
  ({ from: "nodes", where: { names }, fields: ["shown_box"], limit: 24 }) as const;

export const HEADING_QUERIES = {
  model: { from: "nodes", fields: ["shown_box"] },
  frontParts: partsNamed(["front", "headlight", "headlamp"]),
  rearParts: partsNamed(["rear", "taillight", "taillamp"]),
} as const;

/** A view labelled "rear" must show the rear, so the usual -X gives way to clear signs in the scene. */
export function forwardOf({
  model,
  frontParts,
  rearParts,
}: Partial<Tables<typeof HEADING_QUERIES>>): Forward {
  const boxes = (table?: { rows: Row<"shown_box">[] }) => table?.rows.map((row) => row.shown_box) ?? [];
  return forwardFrom(union(boxes(model)), boxes(frontParts), boxes(rearParts)) ?? "-x";
}

export const VIEW_QUERIES = {
  viewpoints: { from: "viewpoints", fields: ["camera"] },
  cameras: { from: "cameras", fields: ["camera"] },
} as const;

/** The view that the artist has now. */
export const CURRENT_VIEW = "current";

export function asStandardView(name: string): StandardView | undefined {
  const plain = fold(name)
    .replace(/[\s-]+/g, "_")
    .replace(/^back$/, "rear")
    .replace(/^(front_)?(3\/4|three_quarter)(_front)?$/, "three_quarter");
  return STANDARD_VIEWS.find((view) => view === plain);
}

export function viewNames({ viewpoints, cameras }: Tables<typeof VIEW_QUERIES>): string[] {
  const saved = [...viewpoints.rows, ...cameras.rows];
  return [...STANDARD_VIEWS, ...saved.map(referencesFor(saved))];
}

/**
 * A saved viewpoint or camera, or the name of a standard view. The exact name of a saved one comes
 * first: VRED has cameras called Front and Top, and `front` does not mean those.
 */
export function findView(
  tables: Tables<typeof VIEW_QUERIES>,
  name: string,
): Row<"camera"> | StandardView | typeof CURRENT_VIEW {
  const { viewpoints, cameras } = tables;
  const builtIn = fold(name) === CURRENT_VIEW ? CURRENT_VIEW : asStandardView(name);
  if (builtIn && ![...viewpoints.rows, ...cameras.rows].some((row) => row.name === name)) return builtIn;
  if (matching(viewpoints.rows, name).length > 0) return pick(viewpoints.rows, name, "viewpoint");
  if (matching(cameras.rows, name).length > 0) return pick(cameras.rows, name, "camera");
  throw notFound("viewpoint, camera or standard view", name, viewNames(tables));
}
