import { Box3, Vector3 } from "three";
import * as z from "zod";
import { labelOf, labelsOf } from "../atomic/nodes.ts";
import { forwardOf, HEADING_QUERIES } from "../atomic/views.ts";
import type { Row, Target } from "../bridge/protocol.ts";
import type { Vred } from "../bridge/vred.ts";
import { invalid, ToolError } from "../core/errors.ts";
import { first } from "../core/lists.ts";
import { type Alignment, facingSide, gapOf, seated } from "../scene/alignment.ts";
import { AXES, type Axis, along, longestAxis, mm, toleranceIn, union } from "../scene/boxes.ts";
import { bearing, type Forward } from "../scene/framing.ts";
import { outermost, withinAny } from "../scene/paths.ts";
import { forward, length, uniquePath, uniquePaths } from "../tool/inputs.ts";
import { completeAlignment, isEdge, MODES, type Mode } from "./goal/alignment.ts";
import { macro } from "./macro.ts";
import { again, axis, boxOf, moveClones, PLACED, planShifts } from "./support/moves.ts";
import { commitAndVerify } from "./support/verify.ts";

const GROUND = new Box3(new Vector3(), new Vector3());
const AZIMUTHS: Partial<Record<Mode, number>> = { in_front: 0, left: 90, behind: 180, right: 270 };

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
  const azimuth = AZIMUTHS[mode];
  const direction = azimuth === undefined ? along("z", mode === "below" ? -1 : 1) : bearing(forward, azimuth);
  const own = longestAxis(direction);
  if (axis && axis !== own)
    throw invalid(`The mode ${mode} works along ${own}, not ${axis}. Leave axis out.`);
  return seated(own, direction[own] > 0);
}

/** A target that holds the parts is measured without them, in one more round trip. */
async function targetBox(vred: Vred, target: Row<"shown_box"> | undefined, parts: Target[]): Promise<Box3> {
  if (!target) return GROUND;
  if (!parts.some(withinAny([target]))) return boxOf(target);
  const meshes = await vred.rows({ ...again([target]), expand: "shown", fields: ["own_box"] });
  const moves = withinAny(parts);
  const rest = union(meshes.filter((mesh) => !moves(mesh)).map((mesh) => mesh.own_box));
  if (rest.isEmpty()) throw invalid(`${labelOf(target)} has no visible geometry besides the parts to move.`);
  return rest;
}

export const alignParts = macro({
  name: "align_parts",
  description:
    "Aligns parts with a target, seats or spaces them against it, or puts them on the ground, with a stated gap. It works from world bounding boxes, not surfaces. Use it to place one part by another.",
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
  ],
  cues: [
    "align !photo !mirror !camera !note !original !others",
    "ground move|assign|set|carPart|length !hide !light !material !substance !explode",
    "gap length !measure !list !check",
    "length compare carPart|node|properName !measure !list !check",
  ],
  covers: ["set_node_translation", "measure_nodes"],
  input: {
    unique_paths: uniquePaths.describe("The parts to move"),
    target: uniquePath.optional().describe("The part that stays. None for the ground"),
    mode: z
      .enum(MODES)
      .optional()
      .describe(
        "A side of the target; against (default): the side a part is on; min, center, max: line up along axis; ground: z = 0",
      ),
    axis: axis.describe("A world axis"),
    gap: length.default(0).describe("Millimetres between them; when lining up, toward +axis"),
    together: z.boolean().optional().describe("Move the parts as one. Default: each by itself"),
    forward,
    move_clones: moveClones,
  },
  complete: (given, { text }, { vred }) => completeAlignment(given, text, vred),
  async run({ unique_paths, mode = "against", axis, gap, together, forward, move_clones, ...args }, context) {
    const { vred } = context;
    if ((mode === "ground") === (args.target !== undefined))
      throw invalid("Give either a target or the mode ground.");
    const isByHeading = mode in AZIMUTHS;
    const tables = await vred.read({
      parts: { from: "nodes", refs: unique_paths, fields: PLACED },
      target: {
        from: "nodes",
        refs: args.target === undefined ? [] : [args.target],
        fields: ["shown_box", "clones"],
      },
      ...(isByHeading && !forward ? HEADING_QUERIES : {}),
    });
    const parts = outermost(tables.parts.rows);
    const [target] = tables.target.rows;
    if (target && withinAny(parts)(target))
      throw invalid(`The target ${labelOf(target)} would move with ${labelsOf(parts)}.`);
    if (target?.clones && parts.some(({ clones }) => clones?.group === target.clones?.group))
      throw new ToolError(
        "CONFLICT",
        `The target ${labelOf(target)} is a clone of a part, and would move with it. Move a parent instead.`,
      );

    const fixed = await targetBox(vred, target, parts);
    const heading = forward ?? forwardOf(tables);
    const boxesOf = (rows: Row<"shown_box">[]) => {
      const all = union(rows.map((row) => row.shown_box));
      return rows.map((row) => (together ? all : boxOf(row)));
    };
    const shifted = boxesOf(parts).map((box, index) => {
      const alignment = alignmentFor(mode, box, fixed, axis, heading);
      const offset = along(alignment.axis, alignment.sign * (gap - gapOf(box, fixed, alignment)));
      return { ...(parts[index] as (typeof parts)[number]), alignment, offset };
    });
    const place = target ? `${mode.replace("_", " ")} of ${labelOf(target)}` : "the ground";
    const plan = {
      summary: `Align ${labelsOf(parts)}: ${place.replace(/^(against|above|below|behind) of/, "$1")}, gap ${gap} mm`,
      changes: await planShifts(context, shifted, move_clones),
      reply: {
        from: "boxes",
        axis: first(shifted).alignment.axis,
        forward: isByHeading ? heading : undefined,
      },
    };
    return commitAndVerify(context, plan, async () => {
      const now = await vred.read({
        parts: { ...again(parts), fields: ["shown_box"] },
        target: { ...again(tables.target.rows), fields: ["shown_box"] },
      });
      const fixedNow = await targetBox(vred, now.target.rows[0], parts);
      const gaps = boxesOf(now.parts.rows).map((box, index) =>
        gapOf(box, fixedNow, (shifted[index] ?? first(shifted)).alignment),
      );
      const worst = gaps.reduce((a, b) => (Math.abs(b - gap) > Math.abs(a - gap) ? b : a));
      const reach = union([...parts, ...now.parts.rows].map((row) => row.shown_box));
      return { verified: Math.abs(worst - gap) <= toleranceIn(reach), measured: { gap: mm(worst) } };
    });
  },
});
