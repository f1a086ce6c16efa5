import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { authorize } from "../changes/policy.ts";
import { datedStem } from "../config/folders.ts";
import { extensionOf } from "../lib/images/images.ts";
import { first, unlessEmpty } from "../lib/lists.ts";
import { takeScreenshot, takeShot } from "../rendering/capture.ts";
import { remarksOn } from "../rendering/checks.ts";
import { checkedPath, path, presentPicture } from "../rendering/pictures.ts";
import { planShots, shotOptions } from "../rendering/shots.ts";
import { CURRENT_VIEW } from "../scene/views.ts";
import { name, uniquePaths } from "../tool/inputs.ts";
import { tool } from "../tool/tool.ts";

export const pictureTools = [
  tool({
    name: "capture_screenshot",
    description:
      "Shows you VRED's view as it is now, and saves it if given a path. Use it to look; it changes nothing in the scene.",
    phrases: [
      "grab the viewport",
      "what does it look like right now",
      "screen capture",
      "quick picture of the window",
      "take a screenshot",
      "picture of the current view as it is",
      "show me what is on screen",
      "photo of the render window as it is",
      "let me see the current screen",
      "snap what is on screen now",
    ],
    input: { path },
    writes: ({ path }) => path !== undefined,
    async run(args, context) {
      const path = checkedPath(context, args.path);
      return presentPicture(context, await takeScreenshot(context.vred), context.dryRun ? {} : { path });
    },
  }),

  tool({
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
    previews: true,
    input: {
      viewpoint: name
        .default(CURRENT_VIEW)
        .describe("A saved viewpoint, a camera, or front, rear, left, right, top, three_quarter"),
      variant_sets: z.array(name).max(100).default([]).describe("Applied together"),
      isolate: uniquePaths.optional().describe("Parts to show alone"),
      ...shotOptions,
      path,
    },
    async run(args, context) {
      const path = checkedPath(context, args.path);
      const { shots, confirm, objects, forward, warnings } = await planShots(context.vred, [args], args);
      const shot = first(shots);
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
      const picture = await takeShot(context, shot);
      const fallback = datedStem(context.settings, label) + extensionOf(picture.bytes);
      return { ...(await presentPicture(context, picture, { path, fallback, shot, warnings })), ...about };
    },
  }),
];
