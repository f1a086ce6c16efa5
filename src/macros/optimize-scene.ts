import * as z from "zod";
import { type Check, commit } from "../changes/commit.ts";
import { requireFiles } from "../changes/policy.ts";
import { invalid } from "../lib/errors.ts";
import { count, someOf, unlessEmpty } from "../lib/lists.ts";
import { fileStem } from "../lib/portable-names.ts";
import { labelsOf } from "../scene/nodes.ts";
import { compareSets, findWaste, readSceneFigures, type SceneFigures } from "../scene/optimizing.ts";
import { sceneName } from "../scene/scene-name.ts";
import type { Vred } from "../vred/client.ts";
import type { ArgsOf } from "../vred/operations.ts";
import { macro } from "./macro.ts";

/** VRED's own presets: chord deviation in mm, normal tolerance in degrees and longest chord in mm. */
const TESSELLATION = {
  coarse: [1, 30, 400],
  low: [0.15, 20, 300],
  medium: [0.075, 10, 200],
  high: [0.0375, 7.5, 100],
};

const NO_UNDO =
  "This cannot be undone. A safety copy is written to the save folder first. VRED does not document that such a copy holds the variant sets too, so save any new ones before.";
const NO_DECIMATION =
  "VRED cannot decimate meshes. Triangles fall only with a coarser tessellation of NURBS surfaces.";
const NO_SURFACES = "The scene has no NURBS surfaces, so nothing is tessellated again.";
const SHARING_UNREAD =
  "VRED ran the sharing without an error, but no call tells which meshes it shared. verified is for the other steps and the variant sets.";

async function measure(
  vred: Vred,
  before: SceneFigures,
  args: ArgsOf<"optimize">,
  file: string,
): ReturnType<Check> {
  const after = await readSceneFigures(vred);
  const places = await vred.rows({
    slots: args.empty_groups.map((target) => ({ target, place: true as const })),
  });
  const left = places.filter((place) => place !== null).length;
  const variant_sets = compareSets(before, after);
  const warnings = [
    left > 0 && `VRED did not remove ${count(left, "empty group")}.`,
    args.merge_materials &&
      after.figures.materials === before.figures.materials &&
      "No material was merged. VRED compares more of them than can be read here.",
    args.tessellation !== undefined &&
      after.figures.triangles === before.figures.triangles &&
      "Tessellating again left the number of triangles as it was.",
    variant_sets.broken.length > 0 &&
      `These variant sets no longer work as they did: ${someOf(variant_sets.broken, 10)}.`,
    vred.scene.file !== file &&
      `VRED has made ${vred.scene.file} the open scene's file. Use save_scene_as to give it another.`,
  ].filter((warning) => warning !== false);
  return {
    verified: left === 0 && variant_sets.broken.length === 0,
    warnings: unlessEmpty(warnings),
    not_checked: args.share_geometry ? SHARING_UNREAD : undefined,
    after: after.figures,
    variant_sets,
  };
}

export const optimizeScene = macro({
  name: "optimize_scene",
  description:
    "Shares equal geometry, removes empty groups, merges duplicate materials and can retessellate NURBS, after a safety copy and a confirmation. Use it to lighten a scene; it cannot be undone, and cannot decimate meshes.",
  phrases: [
    "optimise the scene",
    "optimize this file so that it runs faster",
    "make the model lighter",
    "remove the empty groups",
    "merge duplicate materials",
    "share identical geometry",
    "retessellate the CAD data more coarsely",
    "reduce the triangle count",
  ],
  wording: ["optimize", "optimise", "optimize scene", "optimise scene"],
  effect: "irreversible",
  input: {
    share_geometry: z.boolean().default(true),
    remove_empty_groups: z.boolean().default(true),
    merge_materials: z.boolean().default(true).describe("Those equal in name and in every property"),
    tessellation: z.enum(["coarse", "low", "medium", "high"]).optional().describe("Default: as it is"),
  },
  async run({ share_geometry, remove_empty_groups, merge_materials, tessellation }, context) {
    const { vred, settings } = context;
    if (!(share_geometry || remove_empty_groups || merge_materials || tessellation))
      throw invalid("Every step is turned off, so there is nothing to do.");
    if (!context.dryRun) requireFiles(settings);
    const before = await readSceneFigures(vred);
    const waste = await findWaste(vred, before);
    const { file } = vred.scene;
    const args = {
      stem: `${fileStem(sceneName(file)?.replace(/\.\w+$/, "") || "scene")}-before-optimizing`,
      empty_groups: remove_empty_groups ? waste.groups : [],
      merge_materials: merge_materials && waste.duplicateMaterials > 0,
      share_geometry: share_geometry && waste.repeatedMeshes > 0,
      tessellation: tessellation && before.surfaces > 0 ? TESSELLATION[tessellation] : undefined,
    };
    const steps = [
      args.empty_groups.length > 0 &&
        `remove ${count(args.empty_groups.length, "empty group")} (${labelsOf(args.empty_groups)})`,
      args.merge_materials && `merge up to ${count(waste.duplicateMaterials, "duplicate material")}`,
      args.tessellation && `tessellate ${count(before.surfaces, "NURBS surface")} at ${tessellation} quality`,
      args.share_geometry && `share the geometry of up to ${count(waste.repeatedMeshes, "repeated part")}`,
    ].filter(Boolean);
    const hasWork = steps.length > 0;
    const plan = {
      summary: hasWork ? `Optimise the scene: ${steps.join(", ")}` : "Optimise the scene",
      changes: [],
      confirm: hasWork ? [NO_UNDO] : [],
      operation: hasWork ? ({ name: "optimize", args } as const) : undefined,
      whyUnchanged: "The chosen steps find nothing to do.",
      skipped: tessellation && !args.tessellation ? [NO_SURFACES] : [],
      notes: [
        ...(args.tessellation ? [] : [NO_DECIMATION]),
        ...(settings.VRED_ALLOW_SAVE
          ? []
          : ["The safety copy needs file operations, which are off (VRED_ALLOW_SAVE)."]),
      ],
      reply: { before: before.figures },
    };
    return commit(context, plan, () => measure(vred, before, args, file));
  },
});
