import * as z from "zod";
import { authorize } from "../changes/policy.ts";
import { type Json, ToolError } from "../lib/errors.ts";
import { union } from "../lib/geometry/boxes.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import type { Solid } from "../lib/geometry/solid.ts";
import { byId, first, groupBy, unlessEmpty } from "../lib/lists.ts";
import { takeScreenshot, takeShot } from "../rendering/capture.ts";
import { presentPicture } from "../rendering/pictures.ts";
import { planShots } from "../rendering/shots.ts";
import { standardView } from "../scene/framing.ts";
import { HEADING_QUERIES, headingOf } from "../scene/heading.ts";
import {
  type Basis,
  basisOf,
  describeBasis,
  hasGeometry,
  MAX_SHAPES,
  MAX_TRIANGLES,
  nodesQuery,
  type Part,
  partsOf,
  SHAPE_FIELDS,
  shapesQuery,
  solidOf,
} from "../scene/parts.ts";
import { type Outline, Sight } from "../scene/sight.ts";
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
import { type Context, tool } from "../tool/tool.ts";
import type { Camera, Row, Table } from "../vred/protocol.ts";

const PICTURE_WIDTH = 1280;
const BLOCKERS_SHOWN = 3;
/** Millimetres. A surface must be this far in front of another to cover it. */
const IN_FRONT = 0.02;

const COVER_FIELDS = [...SHAPE_FIELDS, "material", "material_group"] as const;
type Cover = Row<(typeof COVER_FIELDS)[number]>;

/** All that can stand between the camera and a part. */
interface Covers {
  from: Basis;
  opaque: { shapes: Cover[]; solid: Solid };
  glass: Covers["opaque"];
}

async function coversOf({ rows, total }: Table<Cover>): Promise<Covers | undefined> {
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

function describePart(part: Part, sight: Sight, covers: Covers | undefined): Json {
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
  const box = union([tables.model?.rows[0]?.shown_box]);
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

function caveats(covers: Covers | undefined, isClipped: boolean): string[] | undefined {
  const notes = [
    !covers && `Occlusion was not tested: the scene shows more than ${MAX_SHAPES} meshes.`,
    covers?.from === "boxes" &&
      `Occlusion is from boxes, as past ${MAX_TRIANGLES} triangles in the scene. The picture settles it.`,
    isClipped && "The clipping plane is on, and these figures ignore it.",
  ].filter((note) => typeof note === "string");
  return unlessEmpty(notes);
}

export const viewDiagnostics = tool({
  name: "scene_view_diagnostics",
  description:
    "Tells if parts are in frame, partly, off frame, hidden or occluded, and by what. rect is left, top, right, bottom, 0 to 1. Use it to check a view.",
  phrases: [
    "can the camera see this part",
    "why can't I see it",
    "is anything cut off or out of frame",
    "what is blocking the view",
    "which parts are visible from this camera",
    "is the badge in shot or occluded",
    "which parts lie outside the picture",
    "is it covered by other parts",
    "why can't I see the part from here",
    "does the wheel fit inside the picture",
    "framing check",
  ],
  input: {
    unique_paths: uniquePaths.optional(),
    viewpoint: name.optional().describe("Viewpoint, camera, front, rear, left, right, top or three_quarter"),
    picture: z.boolean().optional(),
    forward,
    ...paging,
  },
  async run({ unique_paths, viewpoint = CURRENT_VIEW, picture, forward, ...args }, context) {
    const { offset, limit } = windowOf(args);
    const selection = unique_paths
      ? { refs: unique_paths.slice(offset, offset + limit) }
      : { parts: { offset, limit } };
    const tables = await context.vred.read({
      ...VIEW_QUERIES,
      ...LENS_QUERIES,
      ...(asStandardView(viewpoint) ? HEADING_QUERIES : {}),
      nodes: nodesQuery(selection),
      shapes: shapesQuery(selection),
      all: { from: "nodes", ...(unique_paths ? {} : { parts: {} }), limit: 0 },
      covers: { ...shapesQuery({}), fields: COVER_FIELDS },
      scene: { from: "scene", fields: ["clipping"] },
    });
    const { camera, ...view } = cameraFor(tables, viewpoint, forward);
    const sight = new Sight(camera, windowAspect(tables));
    const [parts, covers] = await Promise.all([
      partsOf(tables.nodes, tables.shapes),
      coversOf(tables.covers),
    ]);
    const rows = parts.map((part) => describePart(part, sight, covers));
    return {
      ...view,
      ...describeBasis(parts),
      ...page("parts", rows, unique_paths?.length ?? tables.all.total, args),
      notes: caveats(covers, first(tables.scene.rows).clipping.enabled),
      picture: picture ? await pictureOf(context, tables, viewpoint, forward) : undefined,
    };
  },
});
