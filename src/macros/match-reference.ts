import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { authorize } from "../changes/policy.ts";
import { hostInputFolder } from "../config/folders.ts";
import { inspect } from "../lib/images/inspection.ts";
import { type Likeness, likenessOf } from "../lib/images/likeness.ts";
import { unlessEmpty } from "../lib/lists.ts";
import { fold } from "../lib/names.ts";
import { takeScreenshot, takeShot } from "../rendering/capture.ts";
import { areVerified, checkPicture, remarksOn } from "../rendering/checks.ts";
import { presentComparison } from "../rendering/reports/comparison-sheet.ts";
import { planShots, shotOptions } from "../rendering/shots.ts";
import { CURRENT_VIEW } from "../scene/views.ts";
import { name, viewName } from "../tool/inputs.ts";
import type { Args } from "../tool/tool.ts";
import { ask, macro } from "./macro.ts";
import { keepReference, referenceFile } from "./support/reference-image.ts";

// Smaller steps are within the noise of two renderings of one scene.
const OVERLAP_STEP = 0.01;
const COLOUR_STEP = 0.3;
const HOW_TO_READ =
  "An overlap of 1 is the same outline. A colour difference under 2 is hard to see, and over 10 is another colour. To get closer, repeat with this flow_id after an edit, or with other variant_sets or viewpoint; those last for the picture only, and activate_variant applies one.";

const input = {
  path: name.optional().describe("The reference: a PNG, JPEG or WebP file in the input or output folder"),
  image_base64: z.string().min(1).optional().describe("The reference's bytes, in place of path"),
  viewpoint: viewName
    .optional()
    .describe(
      "A saved viewpoint, a camera, or front, rear, left, right, top, three_quarter. Default: current",
    ),
  variant_sets: z.array(name).max(100).optional().describe("Applied for the picture only"),
  forward: shotOptions.forward,
};
type Staging = Pick<Args<typeof input>, "viewpoint" | "variant_sets" | "forward">;
type Figures = Pick<Likeness, "outline_overlap" | "colour_difference">;

/** An edit under the flow clears its inputs, so the staging is remembered here too. */
interface Memory {
  staging?: Staging;
  last?: Figures & { reference: string };
  /** The closest try at the `last` reference. */
  best?: Figures & Staging;
}

function trendOf(before: Figures, now: Figures): string {
  const gains = [
    (now.outline_overlap - before.outline_overlap) / OVERLAP_STEP,
    (before.colour_difference - now.colour_difference) / COLOUR_STEP,
  ];
  const [gained, lost] = [gains.some((gain) => gain >= 1), gains.some((gain) => gain <= -1)];
  if (gained) return lost ? "mixed" : "better";
  return lost ? "worse" : "same";
}

export const matchReference = macro({
  name: "match_reference",
  description:
    "Measures how close a view is to a reference image: outline overlap (1 is the same), colour difference (ΔE, 0 is the same) and a difference picture. Use it to work toward a photo or sketch: after edits, repeat it with only the flow_id to learn if they helped.",
  phrases: [
    "compare the view with this reference photo",
    "how close are we to the designer's sketch",
    "does the render match the press shot",
    "check the silhouette against the key sketch",
    "line the camera up with this photograph",
    "overlay the target image and show where it is off",
    "is the paint colour the same as in the brochure picture",
    "did that tweak get us nearer to the reference",
    "match the look of the approved image",
    "how far off is the model from the photo of the clay",
  ],
  wording: ["compare with reference", "compare with this"],
  effect: "write_file",
  repeatable: true,
  input,
  async complete(given, { settings, folder, memory }) {
    await keepReference(settings, folder, given);
    const questions = existsSync(referenceFile(folder))
      ? []
      : [ask("path", `Which reference image? Give a file in ${hostInputFolder(settings)}, or image_base64.`)];
    const inputs = { ...(memory as Memory).staging, path: undefined, image_base64: undefined };
    return { inputs, questions };
  },
  async run({ path, image_base64, ...staging }, context) {
    const { vred, job, settings } = context;
    await keepReference(settings, job.folder, { path, image_base64 });
    const reference = readFileSync(referenceFile(job.folder));
    const { width, height } = await inspect(reference);
    const { viewpoint = CURRENT_VIEW, variant_sets = [], forward } = staging;
    const isStaged = fold(viewpoint) !== CURRENT_VIEW || variant_sets.length > 0;
    const plan = isStaged
      ? await planShots(context, [{ viewpoint, variant_sets }], { width, height, forward })
      : undefined;
    const shot = plan?.shots[0];
    const intent = {
      summary: `Compare the view ${viewpoint} with the flow's reference image (${width} × ${height})`,
      confirm: plan?.confirm,
      objects: plan?.objects,
    };
    if (context.dryRun) {
      const warnings = unlessEmpty(remarksOn(shot ?? {}, plan ?? {}));
      return { warnings, dry_run: true, ...(shot && forecast(context, intent)), summary: intent.summary };
    }
    if (shot) await authorize(context, intent);

    const picture = shot ? await takeShot(context, shot) : await takeScreenshot(vred);
    const checked = await checkPicture(vred, picture, shot);
    if (!areVerified(checked)) return { verified: false, warnings: remarksOn(checked) };
    const view = picture.bytes;
    const { difference, aspect, warnings, ...figures } = await likenessOf(reference, view);
    const { outline_overlap, colour_difference } = figures;
    const digest = createHash("sha1").update(reference).digest("hex");
    const { last, best: earlier } = job.memory as Memory;
    const before = last?.reference === digest ? last : undefined;
    const now = { outline_overlap, colour_difference };
    const unbeaten = before && earlier && trendOf(earlier, now) !== "better" ? earlier : undefined;
    const best = unbeaten ?? { ...now, ...staging };
    job.memory = { ...job.memory, staging, last: { ...now, reference: digest }, best };

    const tiles = [
      { image: reference, title: "Reference", caption: "" },
      { image: view, title: "VRED", caption: [...variant_sets, viewpoint].join(", ") },
      {
        image: difference,
        title: `Overlap ${outline_overlap}, ΔE ${colour_difference}`,
        caption: "Blue: only in the reference. Pink: only in VRED. Amber to red: colour",
      },
    ];
    return {
      verified: true,
      warnings: unlessEmpty(remarksOn({ warnings }, checked, plan ?? {})),
      skipped: unlessEmpty(shot?.skipped),
      viewpoint: shot?.viewpoint ?? CURRENT_VIEW,
      variant_sets: unlessEmpty(variant_sets),
      ...figures,
      trend: before && trendOf(before, figures),
      previous: before && { ...before, reference: undefined },
      best_so_far: unbeaten,
      picture: await presentComparison(context, "reference match", tiles, aspect),
      forward: plan?.forward,
      notes: before ? undefined : [HOW_TO_READ],
    };
  },
});
