import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { authorize } from "../changes/policy.ts";
import { invalid } from "../lib/errors.ts";
import { first, unlessEmpty } from "../lib/lists.ts";
import { remarksOn } from "../rendering/checks.ts";
import { describeSetup, describeSubject } from "../rendering/labels.ts";
import { planOutput } from "../rendering/output.ts";
import { checkedPath, imagePath } from "../rendering/pictures.ts";
import { type CurrentView, planShots, shotOptions } from "../rendering/shots.ts";
import { renderStill, stillName } from "../rendering/still.ts";
import type { Takes } from "../rendering/takes.ts";
import { CURRENT_VIEW } from "../scene/views.ts";
import { name, uniquePaths } from "../tool/inputs.ts";
import { type MacroContext, macro } from "./macro.ts";

/** A resumed run keeps its view, so that navigating does not cost the picture that VRED rendered meanwhile. */
async function earlierView({ job, vred }: MacroContext): Promise<CurrentView | undefined> {
  const { epoch, current }: { epoch?: string; current?: CurrentView } = job.work;
  if (!current || job.isNewCall) return undefined;
  await vred.rows({ from: "scene" });
  return epoch === vred.scene.epoch ? current : undefined;
}

export const renderImage = macro({
  name: "render_image",
  description:
    "Renders one image at a chosen size, view and variant, saves it, and puts the scene back. Use it for a single still; stage_variant_review makes many.",
  phrases: [
    "print quality A3 picture at 300 dpi",
    "transparent TIFF or EXR with passes",
    "render a 4K still",
    "one high resolution picture",
    "export a PNG from the hero view",
    "single beauty shot",
    "render an image at 1920x1080",
    "one render of a variant from a given view",
    "produce a hi-res shot to a file",
  ],
  effect: "write_file",
  repeatable: true,
  resumable: true,
  forOneRun: ["retake"],
  input: {
    viewpoint: name
      .default(CURRENT_VIEW)
      .describe(
        "A saved viewpoint, a camera, or front, rear, left, right, top, bottom, three_quarter, rear_three_quarter",
      ),
    variant_sets: z.array(name).max(100).default([]).describe("Applied in order; later ones win"),
    isolate: uniquePaths.optional().describe("Parts to show alone"),
    ...shotOptions,
    path: imagePath,
    retake: z.boolean().optional().describe("Replace the file at path, if this flow wrote it"),
  },
  async run(args, context) {
    const path = checkedPath(context, args.path);
    if (args.retake && !path) throw invalid("retake needs the path of the picture to replace.");
    const { job } = context;
    const plan = await planShots(context, [args], { ...args, current: await earlierView(context) });
    const { shots, confirm, objects, forward, warnings } = plan;
    const file = stillName(path, args.format);
    const shot = { ...first(shots), file };
    const output = await planOutput(context, [shot], args);
    const label = [...shot.variant_sets, shot.viewpoint].join(" ");
    const intent = { summary: `Render ${label}`, confirm, objects };
    const about = { variant_sets: shot.variant_sets, viewpoint: shot.viewpoint, forward, ...output.about };
    if (context.dryRun) {
      const remarks = {
        warnings: unlessEmpty(remarksOn(shot, { warnings })),
        skipped: unlessEmpty(shot.skipped),
      };
      return { ...remarks, ...forecast(context, intent), ...about, ...output.forecast };
    }
    await authorize(context, intent);
    job.work = { epoch: context.vred.scene.epoch, current: plan.current };
    const finished = first(await plan.finish());
    const takes = { ...(job.memory.takes as Takes | undefined) };
    const result = await renderStill(context, {
      shot: first(output.apply([{ ...finished, file }])),
      path,
      retake: args.retake,
      takes,
      label,
      warnings,
      flowFolder: job.folder,
      advance: job.advance,
      secondsEach: output.seconds,
    });
    job.work = {};
    job.memory = { ...job.memory, takes };
    await job.advance(1, 1);
    return { ...result, ...about, ...describeSubject(finished), ...describeSetup(finished) };
  },
});
