import * as z from "zod";
import { type Check, commit } from "../changes/commit.ts";
import { change } from "../changes/plan.ts";
import { byId, first, uniqueById } from "../lib/lists.ts";
import { boxToFrame } from "../scene/cameras.ts";
import { framed } from "../scene/framing.ts";
import { Kinship } from "../scene/kinship.ts";
import { labelsOf } from "../scene/nodes.ts";
import { LENS_QUERIES, windowAspect } from "../scene/views.ts";
import { isolator, surroundingsOf } from "../scene/visibility.ts";
import { uniquePaths } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import type { Target } from "../vred/protocol.ts";
import { macro } from "./macro.ts";
import { rereadQuery } from "./support/moves.ts";

async function measure(vred: Vred, parts: Target[]): ReturnType<Check> {
  const { own, above, around } = await vred.read({
    own: { ...rereadQuery(parts), fields: ["shown"] },
    above: { ...rereadQuery(parts), expand: "ancestors" },
    around: {
      ...rereadQuery(parts),
      expand: "surroundings",
      fields: ["shown", "holds_geometry"],
      kinship: true,
    },
  });
  const [isWanted, ancestors] = [new Kinship(around).withinAny(own.rows), byId(above.rows)];
  const others = around.rows.filter(
    (node) => node.shown && node.holds_geometry && !ancestors.has(node.id) && !isWanted(node),
  );
  const shown = own.rows.filter((part) => part.shown).length;
  return {
    verified: shown === parts.length && others.length === 0,
    measured: { parts_shown: shown, other_branches_shown: others.length },
  };
}

export const isolateParts = macro({
  name: "isolate_parts",
  description:
    "Shows only these parts, hides all other geometry and frames them. Use it to look at something alone; undo brings back exactly what was shown.",
  phrases: [
    "isolate the left door",
    "show only the wheels",
    "hide everything except the seats",
    "solo this part",
    "let me see the headlamp on its own",
    "I just want the dashboard and nothing else",
    "get the rest of the car out of the way",
    "single out the selection",
    "turn off all but the interior",
    "view the bumper by itself, in isolation",
    "engine only, the rest hidden",
  ],
  wording: ["isolate", "solo", "show only"],
  dependsOnOtherParts: true,
  input: {
    unique_paths: uniquePaths.describe("The parts that stay visible"),
    frame: z.boolean().default(true).describe("Move the camera to them"),
  },
  async run({ unique_paths, frame }, context) {
    const named = { from: "nodes", refs: unique_paths } as const;
    const tables = await context.vred.read({
      parts: { ...named, fields: ["shown_box"] },
      around: surroundingsOf(named),
      ...LENS_QUERIES,
    });
    const parts = uniqueById(tables.parts.rows);
    const box = boxToFrame(parts);
    const { changes, stillShown } = isolator(tables.around.rows)(parts);
    const lens = first(tables.camera.rows);
    if (frame) changes.push(change(lens, "camera", framed(lens.camera, box, windowAspect(tables))));
    const notes =
      stillShown.length > 0
        ? [
            `The mesh of ${labelsOf(stillShown)} stays visible: hiding a parent would hide the parts in it. It may block the view: scene_view_diagnostics tells, and set_clipping_plane can cut it away.`,
          ]
        : [];
    const plan = { summary: `Isolate ${frame ? "and frame " : ""}${labelsOf(parts)}`, changes, notes };
    return commit(context, plan, () => measure(context.vred, parts));
  },
});
