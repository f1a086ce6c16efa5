import { Box3, Vector3 } from "three";
import * as z from "zod";
import { commit } from "../changes/commit.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { type Alignment, type Edge, facingSide, gapOf, seated } from "../lib/geometry/alignment.ts";
import {
  AXES,
  type Axis,
  along,
  centerOf,
  longestAxis,
  mm,
  mm3,
  toleranceIn,
  union,
} from "../lib/geometry/boxes.ts";
import type { Forward } from "../lib/geometry/heading.ts";
import { first, groupBy, itemAt } from "../lib/lists.ts";
import { bearing } from "../scene/framing.ts";
import { HEADING_QUERIES, headingOf } from "../scene/heading.ts";
import { Kinship } from "../scene/kinship.ts";
import { labelOf, labelsOf } from "../scene/nodes.ts";
import { basisOf, shapesQuery, solidOf, withoutMesh } from "../scene/parts.ts";
import { PLACED, type Placed } from "../scene/transforms.ts";
import type { Tables } from "../scene/views.ts";
import { axis, forward, length, uniquePath, uniquePaths } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import type { Table, Target } from "../vred/protocol.ts";
import { ask, macro } from "./macro.ts";
import { boxOf, moveClones, planShifts, rereadQuery } from "./support/moves.ts";
import { optionsFor } from "./support/options.ts";

const MODES = [
  "against",
  "above",
  "below",
  "in_front",
  "behind",
  "left",
  "right",
  "top",
  "bottom",
  "min",
  "center",
  "max",
  "ground",
] as const;
type Mode = (typeof MODES)[number];

const MOVES_SHOWN = 10;
const GROUND = new Box3(new Vector3(), new Vector3());
const FROM_BOXES =
  "Some meshes could not be read, or had too many triangles, so VRED's boxes stood in. A turned part may end up further off than the gap.";
const AZIMUTHS: Partial<Record<Mode, number>> = { in_front: 0, left: 90, behind: 180, right: 270 };

function isEdge(mode: Mode | undefined): mode is Edge {
  return mode === "min" || mode === "center" || mode === "max";
}

function alignmentFor(
  mode: Mode,
  part: Box3,
  target: Box3,
  axis: Axis | undefined,
  forward: Forward,
): Alignment {
  if (mode === "against") return facingSide(part, target, axis ? [axis] : AXES);
  if (isEdge(mode)) {
    if (!axis) throw invalid(`The mode ${mode} needs an axis.`);
    return { axis, edge: mode, to: mode, sign: 1 };
  }
  if (mode === "top" || mode === "bottom") {
    if (axis && axis !== "z") throw invalid(`The mode ${mode} works along z, not ${axis}. Leave axis out.`);
    return alignmentFor(mode === "top" ? "max" : "min", part, target, "z", forward);
  }
  const azimuth = AZIMUTHS[mode];
  const direction = azimuth === undefined ? along("z", mode === "below" ? -1 : 1) : bearing(forward, azimuth);
  const own = longestAxis(direction);
  if (axis && axis !== own)
    throw invalid(`The mode ${mode} works along ${own}, not ${axis}. Leave axis out.`);
  return seated(own, direction[own] > 0);
}

/** The move across the alignment's axis that centres a part on the target. */
function toCenter(part: Box3, target: Box3, { axis }: Alignment): Vector3 {
  const offset = centerOf(target).sub(centerOf(part));
  offset[axis] = 0;
  return offset;
}

function boxQueries(refs: string[], target: string[]) {
  return {
    parts: { from: "nodes", refs, fields: PLACED, kinship: true },
    target: { from: "nodes", refs: target, fields: ["shown_box", "clones"], kinship: true },
    partShapes: shapesQuery({ refs }),
    targetShapes: { ...shapesQuery({ refs: target }), kinship: true },
  } as const;
}
type BoxTables = Tables<ReturnType<typeof boxQueries>>;

const isWhole = ({ rows, total }: Table<unknown>) => rows.length === total;

/** A target that holds the parts is measured without them. */
async function targetBox(vred: Vred, tables: BoxTables, parts: Target[]): Promise<Box3> {
  const { target, targetShapes } = tables;
  const [node] = target.rows;
  if (!node) return GROUND;
  const whole = boxOf(node);
  const kinship = new Kinship(tables.parts, targetShapes);
  const moves = kinship.withinAny(parts);
  let rest = whole;
  if (isWhole(targetShapes)) rest = (await solidOf(targetShapes.rows.filter((shape) => !moves(shape)))).box;
  else if (parts.some(kinship.withinAny([node]))) {
    const { meshes } = await vred.read({
      meshes: { ...rereadQuery([node]), expand: "shown", fields: ["own_box"], kinship: true },
    });
    const isMoved = new Kinship(meshes).withinAny(parts);
    rest = union(meshes.rows.filter((mesh) => !isMoved(mesh)).map((mesh) => mesh.own_box));
  }
  if (rest.isEmpty()) throw invalid(`${labelOf(node)} has no visible geometry besides the parts to move.`);
  return rest;
}

/** VRED's box of a turned part is looser than the part, so the meshes are used while they are few enough. */
async function measure(vred: Vred, tables: BoxTables, together?: boolean) {
  const parts = new Kinship(tables.parts).outermost(tables.parts.rows);
  const shapes = groupBy(tables.partShapes.rows, ({ under }) => under);
  const tightBoxOf = async (part: Placed) => {
    const [loose, own] = [boxOf(part), shapes.get(part.id)];
    return own ? (await solidOf(own)).box : loose;
  };
  const each = await Promise.all(parts.filter((part) => !together || part.shown_box).map(tightBoxOf));
  const all = union(each);
  const isTight = [tables.partShapes, tables.targetShapes].every(
    (table) => isWhole(table) && basisOf(table.rows) === "meshes",
  );
  return {
    boxes: together ? parts.map((part) => (all.isEmpty() ? boxOf(part) : all)) : each,
    fixed: await targetBox(vred, tables, parts),
    isTight,
  };
}

export const alignParts = macro({
  name: "align_parts",
  description:
    "Measures and moves parts until they are beside, level with or centred on a target, or on the ground, plus a gap, and says how far they went. Mode top, gap 50 puts their top 50 mm over the target's. Use it to place one part by another's extent.",
  phrases: [
    "put the hood 5 mm above the body",
    "drop the car onto the ground",
    "it is floating, sit it on the floor",
    "line up the badge with the grille",
    "centre the plate on the bumper",
    "make the tops flush and level",
    "snap the splitter against the bumper so they touch",
    "leave a 4 mm gap between the door and the fender",
    "rest the spoiler on top of the trunk",
    "bring both lamps to the same height",
    "butt it up to the panel with 2 mm clearance",
    "centre the logo on the panel",
    "space two parts 5 mm apart",
    "raise it until its top is 30 mm above the highest point of another part",
    "lower it until its underside is level with the lowest point of the sill",
    "slide it until it is flush with the rear end, and tell me how far it moved",
  ],
  dependsOnOtherParts: true,
  input: {
    unique_paths: uniquePaths.describe("The parts to move"),
    target: uniquePath.optional().describe("The part that stays. None for the ground"),
    mode: z
      .enum(MODES)
      .optional()
      .describe(
        "A side of the target, moving only that way; against (default): the side a part is on; top, bottom: level these; min, center, max: line up along axis; ground: z = 0",
      ),
    axis: axis.describe("A world axis"),
    gap: length.default(0).describe("Millimetres between them; when lining up, toward +axis"),
    also_center: z.boolean().optional().describe("Centre on the target along the other two axes too"),
    together: z.boolean().optional().describe("Move the parts as one. Default: each by itself"),
    forward,
    move_clones: moveClones,
  },
  async complete({ target, mode, axis }, { vred }) {
    const questions = [];
    if (!mode && target === undefined) questions.push(ask("mode", "How should they be placed?", [...MODES]));
    if (isEdge(mode) && !axis) questions.push(ask("axis", "Along which world axis? Z is up.", [...AXES]));
    if (target === undefined && mode !== "ground") {
      const prompt = "Which part stays, as the target? None for the mode ground.";
      questions.push(ask("target", prompt, await optionsFor(vred, { names: "node" })));
    }
    return { questions };
  },
  async run(
    { unique_paths, mode = "against", axis, gap, together, also_center, forward, move_clones, ...args },
    context,
  ) {
    const { vred } = context;
    if ((mode === "ground") === (args.target !== undefined))
      throw invalid("Give either a target or the mode ground.");
    if (also_center && mode === "ground") throw invalid("also_center needs a target.");
    const isByHeading = mode in AZIMUTHS;
    const queries = boxQueries(unique_paths, args.target === undefined ? [] : [args.target]);
    const tables = await vred.read({ ...queries, ...(isByHeading && !forward ? HEADING_QUERIES : {}) });
    const parts = new Kinship(tables.parts).outermost(tables.parts.rows);
    const [target] = tables.target.rows;
    if (target && new Kinship(tables.target).withinAny(parts)(target))
      throw invalid(`The target ${labelOf(target)} would move with ${labelsOf(parts)}.`);
    if (target?.clones && parts.some(({ clones }) => clones?.group === target.clones?.group))
      throw new ToolError(
        "CONFLICT",
        `The target ${labelOf(target)} is a clone of a part, and would move with it. Move a parent instead.`,
      );

    const { boxes, fixed, isTight } = await measure(vred, tables, together);
    const { forward: heading, warnings: guessed } = headingOf(tables, forward);
    const shifted = boxes.map((box, index) => {
      const alignment = alignmentFor(mode, box, fixed, axis, heading);
      const offset = along(alignment.axis, alignment.sign * (gap - gapOf(box, fixed, alignment)));
      if (also_center) offset.add(toCenter(box, fixed, alignment));
      return { ...itemAt(parts, index), alignment, offset };
    });
    const place = target ? `${mode.replace("_", " ")} of ${labelOf(target)}` : "the ground";
    const plan = {
      summary: `Align ${labelsOf(parts)}: ${place.replace(/^(against|above|below|behind) of/, "$1")}, gap ${gap} mm${also_center ? ", centred" : ""}`,
      changes: await planShifts(context, shifted, move_clones),
      warnings: isByHeading ? guessed : [],
      notes: isTight ? [] : [FROM_BOXES],
      reply: {
        moved: shifted
          .slice(0, MOVES_SHOWN)
          .map((part) => ({ name: labelOf(part), world_offset: mm3(part.offset) })),
        from: isTight ? "meshes" : "boxes",
        without_mesh: withoutMesh([...tables.partShapes.rows, ...tables.targetShapes.rows]),
        axis: first(shifted).alignment.axis,
        forward: isByHeading ? heading : undefined,
      },
    };
    return commit(context, plan, async () => {
      const now = await measure(vred, await vred.read(queries), together);
      const alignmentOf = (index: number) => (shifted[index] ?? first(shifted)).alignment;
      const gaps = now.boxes.map((box, index) => gapOf(box, now.fixed, alignmentOf(index)));
      const offCenter = now.boxes.reduce(
        (most, box, index) =>
          also_center ? Math.max(most, toCenter(box, now.fixed, alignmentOf(index)).length()) : 0,
        0,
      );
      const worst = gaps.reduce((a, b) => (Math.abs(b - gap) > Math.abs(a - gap) ? b : a));
      const reach = union([...boxes, ...now.boxes]);
      return {
        verified: Math.max(Math.abs(worst - gap), offCenter) <= toleranceIn(reach),
        measured: { gap: mm(worst), off_center: also_center ? mm(offCenter) : undefined },
      };
    });
  },
});
