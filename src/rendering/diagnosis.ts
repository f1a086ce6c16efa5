import * as z from "zod";
import { authorize } from "../changes/policy.ts";
import { type Json, ToolError } from "../lib/errors.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import { first, unlessEmpty } from "../lib/lists.ts";
import { standardView } from "../scene/framing.ts";
import { HEADING_QUERIES, headingOf, modelBox } from "../scene/heading.ts";
import { COVER_FIELDS, describeInView } from "../scene/occlusion.ts";
import { describeBasis, nodesQuery, partsOf, shapesQuery } from "../scene/parts.ts";
import { Sight } from "../scene/sight.ts";
import {
  asStandardView,
  CURRENT_VIEW,
  findView,
  LENS_QUERIES,
  type Tables,
  VIEW_QUERIES,
  windowAspect,
} from "../scene/views.ts";
import { forward, name, uniquePaths } from "../tool/inputs.ts";
import { page, paging, windowOf } from "../tool/paging.ts";
import type { Args, Context } from "../tool/tool.ts";
import type { Camera } from "../vred/protocol.ts";
import { takeScreenshot, takeShot } from "./capture.ts";
import { presentPicture } from "./pictures.ts";
import { planShots } from "./shots.ts";

/** What a view shows of some parts, worked out from their meshes, with a picture if one is wanted. */

const PICTURE_WIDTH = 1280;
type ViewTables = Tables<typeof VIEW_QUERIES & typeof LENS_QUERIES> & Partial<Tables<typeof HEADING_QUERIES>>;

function cameraFor(
  tables: ViewTables,
  reference: string,
  given?: Forward,
): { view: string; camera: Camera; forward?: Forward; warnings?: string[] } {
  const found = findView(tables, reference);
  const { camera } = first(tables.camera.rows);
  if (found === CURRENT_VIEW) return { view: found, camera };
  if (typeof found !== "string") return { view: found.name, camera: found.camera };
  const box = modelBox(tables);
  if (box.isEmpty())
    throw new ToolError("NOT_FOUND", `There is no visible geometry to frame from the ${found}.`);
  const { forward, warnings } = headingOf(tables, given);
  return {
    warnings: unlessEmpty(warnings),
    view: found,
    forward,
    camera: standardView(camera, { box, forward, aspect: windowAspect(tables) }, found),
  };
}

/** The window as it is, or a picture of the same shape from another view, after which the camera is put back. */
async function pictureOf(
  context: Context,
  tables: ViewTables,
  viewpoint: string,
  forward?: Forward,
): Promise<Json | undefined> {
  const { vred } = context;
  if (findView(tables, viewpoint) === CURRENT_VIEW)
    return presentPicture(context, await takeScreenshot(vred));
  if (context.dryRun) return undefined;
  const size = { width: PICTURE_WIDTH, height: Math.round(PICTURE_WIDTH / windowAspect(tables)) };
  const { shots, confirm } = await planShots(context, [{ variant_sets: [], viewpoint }], {
    ...size,
    forward,
  });
  await authorize(context, { summary: `Look from ${viewpoint}`, confirm });
  return presentPicture(context, await takeShot(context, first(shots)));
}

export const diagnosisInputs = {
  unique_paths: uniquePaths.optional(),
  viewpoint: name.optional().describe("Viewpoint, camera, front, rear, left, right, top or three_quarter"),
  picture: z.boolean().optional(),
  forward,
  ...paging,
};

export async function diagnoseView(
  { unique_paths, viewpoint = CURRENT_VIEW, picture, forward, ...args }: Args<typeof diagnosisInputs>,
  context: Context,
): Promise<Json> {
  const { offset, limit } = windowOf(args);
  const selection = unique_paths
    ? { refs: unique_paths.slice(offset, offset + limit) }
    : { parts: { offset, limit } };
  const tables = await context.vred.read({
    ...VIEW_QUERIES,
    ...LENS_QUERIES,
    ...(asStandardView(viewpoint) ? HEADING_QUERIES : {}),
    nodes: nodesQuery(selection),
    shapes: { ...shapesQuery(selection), fields: COVER_FIELDS },
    all: { from: "nodes", ...(unique_paths ? {} : { parts: {} }), limit: 0 },
    scene: { from: "scene", fields: ["clipping"] },
  });
  const { camera, ...view } = cameraFor(tables, viewpoint, forward);
  const sight = new Sight(camera, windowAspect(tables));
  const parts = await partsOf(tables.nodes, tables.shapes);
  const { rows, notes } = await describeInView(context.vred, sight, parts, tables.shapes.rows);
  if (first(tables.scene.rows).clipping.enabled)
    notes.push("The clipping plane is on, and these figures ignore it.");
  return {
    ...view,
    ...describeBasis(parts),
    ...page("parts", rows, unique_paths?.length ?? tables.all.total, args),
    notes: unlessEmpty(notes),
    picture: picture ? await pictureOf(context, tables, viewpoint, forward) : undefined,
  };
}
