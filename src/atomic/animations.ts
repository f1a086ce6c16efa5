import { round } from "../changes/values.ts";
import { first } from "../lib/lists.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { tool } from "../tool/tool.ts";

export const getAnimations = tool({
  name: "get_animations",
  description:
    "Lists the animation clips, with their start and end in seconds. Use it to find the clip that render_film takes.",
  phrases: [
    "which animations are there",
    "list the animation clips",
    "how long is the door animation",
    "is anything animated",
    "what is on the timeline",
  ],
  input: paging,
  async run(args, { vred }) {
    const { clips } = first(await vred.rows({ from: "scene", fields: ["clips"] }));
    return pageOf("clips", clips, args, ({ name, seconds }) => ({
      name,
      start_s: seconds && round(seconds[0]),
      end_s: seconds && round(seconds[1]),
    }));
  },
});
