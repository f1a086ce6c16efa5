import * as z from "zod";
import { commit } from "../changes/commit.ts";
import { invalid } from "../lib/errors.ts";
import { vector } from "../lib/geometry/boxes.ts";
import { count, first, unique } from "../lib/lists.ts";
import { fold, freeName } from "../lib/names.ts";
import { boxToFrame, planViewpoint } from "../scene/cameras.ts";
import {
  distanceOf,
  fillOf,
  orbitView,
  STANDARD_VIEWS,
  type Subject,
  standardView,
  USUAL_VIEWS,
} from "../scene/framing.ts";
import { HEADING_QUERIES, headingOf } from "../scene/heading.ts";
import { labelOf, labelsOf } from "../scene/nodes.ts";
import { LENS_QUERIES, windowAspect } from "../scene/views.ts";
import { forward, name, uniquePaths } from "../tool/inputs.ts";
import type { Camera } from "../vred/protocol.ts";
import { macro } from "./macro.ts";

const MAX_STEPS = 120;
const USUAL_ELEVATION = 12;
const NAMES_SHOWN = 12;

function turntableOf(base: Camera, subject: Subject, steps: number, elevation: number): [string, Camera][] {
  const cameras = Array.from({ length: steps }, (_, step) =>
    orbitView(base, subject, (360 * step) / steps, elevation),
  );
  // One distance for all, so that the subject does not swell and shrink as it turns.
  const distance = Math.max(...cameras.map(distanceOf));
  const far = Math.max(...cameras.map((camera) => camera.far));
  return cameras.map((camera, step) => {
    const from = vector(camera.from)
      .sub(vector(camera.at))
      .setLength(distance)
      .add(vector(camera.at))
      .toArray();
    return [`${Math.round((360 * step) / steps)}`.padStart(3, "0"), { ...camera, from, far }];
  });
}

export const createStandardViews = macro({
  name: "create_standard_views",
  description:
    "Saves viewpoints framed on parts or the whole model: the standard views, or a turntable. It renders nothing and leaves the camera alone. Use it to set up angles for later.",
  phrases: [
    "set up the standard views",
    "12-step turntable of the car",
    "save front, side, rear and top viewpoints",
    "make a ring of cameras around the wheel",
    "bookmark the usual angles on this part",
    "add a viewpoint every 30 degrees",
    "create a 360 orbit of saved views",
    "camera presets from all sides",
    "walk-around positions for the presentation",
    "store plan and elevation views of the seat",
  ],
  wording: ["set up standard views", "save standard views"],
  input: {
    unique_paths: uniquePaths.optional().describe("Default: the whole model"),
    views: z
      .array(z.enum(STANDARD_VIEWS))
      .min(1)
      .max(100)
      .optional()
      .describe("Default: the first six, unless turntable is given"),
    turntable: z
      .int()
      .min(2)
      .max(MAX_STEPS)
      .optional()
      .describe("The number of steps around, from the front"),
    elevation: z
      .number()
      .min(-89)
      .max(89)
      .optional()
      .describe(`A turntable's degrees above level. Default: ${USUAL_ELEVATION}`),
    prefix: name.optional().describe("Starts each name. Default: the part's name"),
    forward,
  },
  async run({ unique_paths, views, turntable, elevation, prefix, forward }, context) {
    const { vred } = context;
    if (elevation !== undefined && !turntable)
      throw invalid("elevation is for a turntable. Give turntable too.");
    const tables = await vred.read({
      parts: { from: "nodes", refs: unique_paths, fields: ["shown_box"] },
      viewpoints: { from: "viewpoints" },
      ...LENS_QUERIES,
      ...(forward ? {} : HEADING_QUERIES),
    });
    const [parts, existing] = [tables.parts.rows, tables.viewpoints.rows];
    const heading = headingOf(tables, forward);
    const subject = {
      box: boxToFrame(parts),
      aspect: windowAspect(tables),
      forward: heading.forward,
    };
    const base = first(tables.camera.rows).camera;
    const poses = [
      ...unique(views ?? (turntable ? [] : USUAL_VIEWS)).map((view): [string, Camera] => [
        view,
        standardView(base, subject, view),
      ]),
      ...(turntable ? turntableOf(base, subject, turntable, elevation ?? USUAL_ELEVATION) : []),
    ];
    const stem = unique_paths ? labelOf(first(parts)) : "Model";
    const taken = new Set(existing.map(({ name }) => fold(name)));
    const start =
      prefix ?? freeName(stem, (each) => poses.some(([label]) => taken.has(fold(`${each} ${label}`))));
    const changes = poses.map(([label, camera]) => planViewpoint(`${start} ${label}`, camera, existing));
    const plan = {
      summary: `Create ${count(changes.length, "viewpoint")} around ${unique_paths ? labelsOf(parts) : "the model"}`,
      changes,
      warnings: heading.warnings,
      // The names say all that the usual list of changes would.
      reply: {
        changes: undefined,
        viewpoints: changes.slice(0, NAMES_SHOWN).map(({ target }) => target.name),
        forward: subject.forward,
      },
    };
    return commit(context, plan, async () => {
      const targets =
        context.records
          .at(-1)
          ?.changes.flatMap(({ target }) => (target.kind === "viewpoint" ? target : [])) ?? [];
      const saved = await vred.rows({ from: "viewpoints", targets, fields: ["camera"] });
      const inFrame = saved.filter(({ camera }) => fillOf(camera, subject.box, subject.aspect) <= 1).length;
      return { verified: inFrame === changes.length, measured: { wholly_in_frame: inFrame } };
    });
  },
});
