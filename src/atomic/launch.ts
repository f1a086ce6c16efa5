import { launchFor } from "../scene/launching.ts";
import { name } from "../tool/inputs.ts";
import { tool } from "../tool/tool.ts";

export const launchVred = tool({
  name: "launch_vred",
  description:
    "Starts a new VRED, with a scene from the allowed folder if one is given, and waits for its bridge. Use it when no VRED is running, or to open a scene beside the artist's. Repeat the call while it says starting.",
  phrases: [
    "start VRED",
    "launch the application",
    "VRED is not running, boot it up",
    "open this scene in a second VRED",
    "fire up another instance",
  ],
  effect: "write_file",
  previews: true,
  input: { path: name.optional().describe("A scene inside VRED_ALLOWED_SAVE_DIR, or relative to it") },
  run: ({ path }, context) => launchFor(context, path),
});
