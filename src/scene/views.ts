import { first } from "../lib/lists.ts";
import { fold, matching, notFound, pick, referencesFor } from "../lib/names.ts";
import type { Row, TableOf } from "../vred/protocol.ts";
import { STANDARD_VIEWS, type StandardView } from "./framing.ts";

/** Queries about views, to add to a tool's own read, and what their tables tell. */

export type Tables<Queries> = { [K in keyof Queries]: TableOf<Queries[K]> };

const OPTICS = ["camera", "camera_look", "sensor"] as const;
/** A camera or a viewpoint. */
export type ViewRow = Row<(typeof OPTICS)[number]>;

export const LENS_QUERIES = {
  camera: { from: "active_camera", fields: OPTICS },
  window: { from: "scene", fields: ["window"] },
} as const;

export function windowAspect({ window }: Pick<Tables<typeof LENS_QUERIES>, "window">): number {
  const [width, height] = first(window.rows).window;
  return width > 0 && height > 0 ? width / height : 16 / 9;
}

export const VIEW_QUERIES = {
  viewpoints: { from: "viewpoints", fields: OPTICS },
  cameras: { from: "cameras", fields: OPTICS },
} as const;

/** The view that the artist has now. */
export const CURRENT_VIEW = "current";

export function asStandardView(name: string): StandardView | undefined {
  const plain = fold(name)
    .replace(/[\s-]+/g, "_")
    .replace(/^back$/, "rear")
    .replace(/^(front_)?(3\/4|three_quarter)(_front)?$/, "three_quarter")
    .replace(/^(rear|back)_(3\/4|three_quarter)$|^(3\/4|three_quarter)_(rear|back)$/, "rear_three_quarter")
    .replace(/^under(side|body)$/, "bottom");
  return STANDARD_VIEWS.find((view) => view === plain);
}

export function viewNames({
  viewpoints,
  cameras,
}: Record<keyof typeof VIEW_QUERIES, { rows: Row[] }>): string[] {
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
): ViewRow | StandardView | typeof CURRENT_VIEW {
  const { viewpoints, cameras } = tables;
  const builtIn = fold(name) === CURRENT_VIEW ? CURRENT_VIEW : asStandardView(name);
  if (builtIn && ![...viewpoints.rows, ...cameras.rows].some((row) => row.name === name)) return builtIn;
  if (matching(viewpoints.rows, name).length > 0) return pick(viewpoints.rows, name, "viewpoint");
  if (matching(cameras.rows, name).length > 0) return pick(cameras.rows, name, "camera");
  throw notFound("viewpoint, camera or standard view", name, viewNames(tables));
}

/** The plainest name that `findView` resolves to what it found for `given`. */
export function viewReference(tables: Tables<typeof VIEW_QUERIES>, given: string): string {
  const found = findView(tables, given);
  const saved = [...tables.viewpoints.rows, ...tables.cameras.rows];
  if (typeof found === "string") return saved.some(({ name }) => name === found) ? given : found;
  // A table's cells are trimmed, so a name with spaces around it needs its id too.
  const isPlain = found.name !== "" && found.name === found.name.trim();
  return isPlain ? referencesFor(saved)(found) : `${found.name}#${found.id}`;
}
