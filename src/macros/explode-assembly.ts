import { commit } from "../changes/commit.ts";
import { invalid, ToolError } from "../lib/errors.ts";
import { centerOf, mm, mm3, sizeOf, union } from "../lib/geometry/boxes.ts";
import { awayFrom, explosion } from "../lib/geometry/explosion.ts";
import { abridged, count, first, itemAt, unique } from "../lib/lists.ts";
import { HEADING_QUERIES, modelBox } from "../scene/heading.ts";
import { Kinship } from "../scene/kinship.ts";
import { labelOf, labelsOf } from "../scene/nodes.ts";
import { PLACED, type Placed } from "../scene/transforms.ts";
import { axis, length, uniquePaths } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import type { Table } from "../vred/protocol.ts";
import { macro } from "./macro.ts";
import { boxOf, moveClones, planShifts, rereadQuery, shiftError } from "./support/moves.ts";

const MAX_PIECES = 5000;
const MOVES_SHOWN = 10;

/** One assembly comes apart into its pieces; several parts are the pieces themselves. */
async function readPieces(vred: Vred, refs: string[]): Promise<Table<Placed> & { given: Placed[] }> {
  const { named, pieces } = await vred.read({
    named: { from: "nodes", refs, fields: PLACED, kinship: true },
    pieces: {
      from: "nodes",
      refs: refs.length === 1 ? refs : [],
      expand: "pieces",
      fields: PLACED,
      limit: MAX_PIECES,
    },
  });
  const given = new Kinship(named).outermost(named.rows);
  if (refs.length === 1) return { given, ...pieces };
  return given.length === 1
    ? readPieces(
        vred,
        given.map(({ path }) => path),
      )
    : { given, rows: given, total: given.length };
}

export const explodeAssembly = macro({
  name: "explode_assembly",
  description:
    "Moves an assembly's visible parts apart, outward or along an axis. Use it for an exploded view; undo puts them together again.",
  phrases: [
    "exploded view of the door",
    "blow the wheels apart by 200 mm",
    "pull the assembly apart",
    "spread the components out along z",
    "take it to pieces so I can see how it is built",
    "separate the parts from each other",
    "fan out the layers of the seat",
    "disassemble the headlamp",
    "teardown or breakdown of the car",
    "blow it apart",
  ],
  wording: ["explode", "exploded view", "blow apart", "pull apart"],
  input: {
    unique_paths: uniquePaths.describe("One assembly, or several parts to move away from each other"),
    distance: length
      .positive()
      .optional()
      .describe("How far the outermost part moves. Default: a quarter of the assembly's size"),
    axis: axis.describe("A world axis. Default: outward"),
    move_clones: moveClones,
  },
  async run({ unique_paths, distance, axis, move_clones }, context) {
    const { vred } = context;
    const { given, rows, total } = await readPieces(vred, unique(unique_paths));
    if (total > MAX_PIECES) {
      const message = `That is ${total} parts, and at most ${MAX_PIECES} can be exploded at once. Choose a smaller assembly.`;
      throw new ToolError("LIMIT_EXCEEDED", message);
    }
    const pieces = rows.filter((row) => row.shown_box);
    if (pieces.length === 0)
      throw invalid(
        `${labelsOf(given)} has no visible parts to move apart. Give its parent, or several parts.`,
      );

    const whole = union(given.map((row) => row.shown_box));
    const reach = distance ?? sizeOf(whole).length() / 4;
    const spread = explosion(pieces.map(boxOf), whole, reach, axis);
    const offsets = axis
      ? awayFrom(modelBox(await vred.read({ model: HEADING_QUERIES.model })), whole, spread, axis, reach)
      : spread;
    const shifted = offsets.map((offset, index) => ({ ...itemAt(pieces, index), offset }));
    const hasOwnMesh = given.length === 1 && given[0]?.type === "Geometry";
    const plan = {
      isRelative: true,
      summary: `Explode ${labelsOf(given)} ${axis ? `along ${axis}` : "outward"} into ${count(pieces.length, "part")}`,
      changes: await planShifts(context, shifted, move_clones),
      reply: { distance: mm(reach) },
      notes: hasOwnMesh ? [`The mesh of ${labelsOf(given)} stays in place, and its children move.`] : [],
    };
    return commit(context, plan, async () => {
      const now = await vred.rows({ ...rereadQuery(pieces), fields: ["shown_box"] });
      const { error, isWithin } = shiftError(shifted, now);
      const travels = shifted
        .map((piece, index) => ({
          name: labelOf(piece),
          offset: centerOf(union([now[index]?.shown_box])).sub(centerOf(boxOf(piece))),
        }))
        .sort((a, b) => b.offset.length() - a.offset.length());
      const { shown, rest } = abridged(travels, MOVES_SHOWN);
      return {
        verified: isWithin,
        moved: shown.map(({ name, offset }) => ({ name, world_offset: mm3(offset) })),
        moved_not_listed: rest,
        affected: undefined,
        measured: { farthest_move: mm(first(travels).offset.length()), error: mm(error) },
      };
    });
  },
});
