import { writeFileSync } from "node:fs";
import { extname } from "node:path";
import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { authorize } from "../changes/policy.ts";
import type { Json } from "../core/errors.ts";
import { createFresh, datedStem, hostPath, outputPath } from "../core/folders.ts";
import { first } from "../core/lists.ts";
import { extensionOf, forAgent, inspect, openImage } from "../scene/images.ts";
import { name, uniquePaths } from "../tool/inputs.ts";
import { type Context, tool } from "../tool/tool.ts";
import { BLANK_WARNING, planShots, shotOptions, takeScreenshot, takeShot } from "./shots.ts";
import { CURRENT_VIEW } from "./views.ts";

const path = name.optional().describe("A .png or .jpg file in the output folder; a taken name gets a number");

function checkedPath({ settings }: Context, given: string | undefined): string | undefined {
  return given === undefined ? undefined : outputPath(settings, given, [".png", ".jpg", ".jpeg"]);
}

/** Writes a picture in the format that the path names, never over an earlier file. */
export async function savePicture(bytes: Buffer, path: string): Promise<string> {
  const extension = extname(path);
  const format = extension.toLowerCase() === ".png" ? ".png" : ".jpg";
  const encoded =
    format === extensionOf(bytes)
      ? bytes
      : await (await openImage(bytes)).toFormat(format === ".png" ? "png" : "jpeg").toBuffer();
  return createFresh(path.slice(0, -extension.length), extension, (fresh) =>
    writeFileSync(fresh, encoded, { flag: "wx" }),
  );
}

/** Shows a picture to the agent, and saves it if there is a path. */
export async function presentPicture(
  context: Context,
  bytes: Buffer,
  path?: string,
  warnings: string[] = [],
): Promise<Json> {
  const { width, height, blank } = await inspect(bytes);
  context.attach(await forAgent(bytes));
  const all = [...warnings, ...(blank ? [BLANK_WARNING] : [])];
  return {
    width,
    height,
    path: path && hostPath(context.settings, await savePicture(bytes, path)),
    blank: blank || undefined,
    warnings: all.length > 0 ? all : undefined,
  };
}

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
    async run(args, context) {
      const path = checkedPath(context, args.path);
      return presentPicture(context, await takeScreenshot(context.vred), context.dryRun ? undefined : path);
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
      const { shots, confirm, forward } = await planShots(context.vred, [args], args);
      const shot = first(shots);
      const label = [...shot.variant_sets, shot.viewpoint].join(" ");
      const intent = { summary: `Render ${label}`, confirm };
      const about = {
        variant_sets: shot.variant_sets,
        viewpoint: shot.viewpoint,
        forward,
        skipped: shot.skipped.length > 0 ? shot.skipped : undefined,
      };
      if (context.dryRun) return { ...forecast(context, intent), ...about };
      authorize(context, intent);
      const { bytes } = await takeShot(context, shot);
      const file = path ?? datedStem(context.settings, label) + extensionOf(bytes);
      return { ...about, ...(await presentPicture(context, bytes, file, shot.warnings)) };
    },
  }),
];
