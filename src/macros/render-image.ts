import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { authorize } from "../changes/policy.ts";
import { datedStem } from "../config/folders.ts";
import { extensionOf } from "../lib/images/images.ts";
import { first, unlessEmpty } from "../lib/lists.ts";
import { takeShot } from "../rendering/capture.ts";
import { remarksOn } from "../rendering/checks.ts";
import { checkedPath, path, presentPicture } from "../rendering/pictures.ts";
import { planShots, shotOptions } from "../rendering/shots.ts";
import { CURRENT_VIEW } from "../scene/views.ts";
import { name, uniquePaths } from "../tool/inputs.ts";
import { macro } from "./macro.ts";

export const renderImage = macro({
  name: "render_image",
  description:
    "Renders one image at a chosen size, view and variant, saves it, and puts the scene back. Use it for a single still; stage_variant_review makes many.",
  phrases: [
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
  input: {
    viewpoint: name
      .default(CURRENT_VIEW)
      .describe(
        "A saved viewpoint, a camera, or front, rear, left, right, top, bottom, three_quarter, rear_three_quarter",
      ),
    variant_sets: z.array(name).max(100).default([]).describe("Applied together"),
    isolate: uniquePaths.optional().describe("Parts to show alone"),
    ...shotOptions,
    path,
  },
  async run(args, context) {
    const path = checkedPath(context, args.path);
    const { shots, confirm, objects, forward, warnings, finish } = await planShots(context, [args], args);
    let shot = first(shots);
    const label = [...shot.variant_sets, shot.viewpoint].join(" ");
    const intent = { summary: `Render ${label}`, confirm, objects };
    const about = { variant_sets: shot.variant_sets, viewpoint: shot.viewpoint, forward };
    if (context.dryRun) {
      const remarks = {
        warnings: unlessEmpty(remarksOn(shot, { warnings })),
        skipped: unlessEmpty(shot.skipped),
      };
      return { ...remarks, ...forecast(context, intent), ...about };
    }
    await authorize(context, intent);
    shot = first(await finish());
    const picture = await takeShot(context, shot);
    const fallback = datedStem(context.settings, label) + extensionOf(picture.bytes);
    return { ...(await presentPicture(context, picture, { path, fallback, shot, warnings })), ...about };
  },
});
