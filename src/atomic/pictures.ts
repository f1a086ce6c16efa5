import { takeScreenshot } from "../rendering/capture.ts";
import { checkedPath, presentPicture, SCREENSHOT_EXTENSIONS, screenshotPath } from "../rendering/pictures.ts";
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
    input: { path: screenshotPath },
    writes: ({ path }) => path !== undefined,
    async run(args, context) {
      const path = checkedPath(context, args.path, SCREENSHOT_EXTENSIONS);
      return presentPicture(context, await takeScreenshot(context.vred), context.dryRun ? undefined : path);
    },
  }),
];
