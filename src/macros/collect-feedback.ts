import * as z from "zod";
import { commit, forecast } from "../changes/commit.ts";
import { authorize } from "../changes/policy.ts";
import { count, groupBy, unlessEmpty } from "../lib/lists.ts";
import { QUOTED_TEXT } from "../scene/annotations.ts";
import { name } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { type Collected, collect, MAX_FILES } from "./feedback/collecting.ts";
import { type Pin, planAnnotations } from "./feedback/pins.ts";
import { macro } from "./macro.ts";

/** The images that anyone picked or remarked on, the most picked first. */
function byImage({ review, feedback }: Collected, pins: (Pin & { pinned_to?: string })[]) {
  const picks = groupBy(
    feedback.flatMap(({ reviewer, favourites }) => favourites.map((file) => ({ file, reviewer }))),
    ({ file }) => file,
  );
  const remarks = groupBy(pins, ({ image }) => image);
  return review.images
    .filter(({ file }) => picks.has(file) || remarks.has(file))
    .map(({ file, variant_sets, viewpoint }) => ({
      file,
      variant_sets,
      viewpoint,
      favourites: picks.get(file)?.length ?? 0,
      favourite_of: picks.get(file)?.map(({ reviewer }) => reviewer),
      remarks: remarks.get(file)?.map(({ image: _, ...remark }) => remark),
    }))
    .sort((a, b) => b.favourites - a.favourites);
}

export const collectFeedback = macro({
  name: "collect_feedback",
  description:
    "Sums up the files that reviewers saved from a review page: favourites and remarks by image. Use it after a review; annotate also pins the remarks to the parts under them.",
  phrases: [
    "collect the reviewers' feedback files",
    "which picture did the board like best",
    "sum up the picks and remarks from the review page",
    "count the votes and favourites",
    "turn the pinned remarks into annotations",
    "bring the reviewers' comments back into the scene",
  ],
  wording: ["collect feedback", "sum up feedback"],
  repeatable: true,
  input: {
    paths: z
      .array(name)
      .min(1)
      .max(MAX_FILES)
      .default(["."])
      .describe("Files or folders in the input folder"),
    review: name.optional().describe("Its folder or page. Default: the one that most files are from"),
    annotate: z.boolean().optional(),
    ...paging,
  },
  async run(args, context) {
    const collected = collect(context.settings, args.paths, args.review);
    const { review, feedback, refused, repeated } = collected;
    const pins = feedback
      .flatMap(({ reviewer, remarks }) => remarks.map((remark) => ({ reviewer, ...remark })))
      .map((pin, index) => ({ number: index + 1, ...pin }));
    const reply = {
      repeated: unlessEmpty(repeated),
      quoted_text: QUOTED_TEXT,
      reviewers: feedback.map(({ reviewer }) => reviewer),
      ...pageOf("images", byImage(collected, pins), args),
    };
    const files = { not_verified: unlessEmpty(refused) };
    if (!args.annotate || pins.length === 0) return { verified: refused.length === 0, ...files, ...reply };

    // Whether edits are allowed comes with any answer.
    await context.vred.read({});
    // Finding the parts sets the scene up for a moment, which a dry run must not do.
    const intent = { summary: `Pin up to ${count(pins.length, "remark")} to the model` };
    if (context.dryRun) return { ...files, ...forecast(context, intent), ...intent, ...reply };
    await authorize(context, intent);
    const { pinnedTo, skipped = [], ...plan } = await planAnnotations(context, review, pins);
    const pinned = pins.map((pin) => ({ ...pin, pinned_to: pinnedTo.get(pin) }));
    return commit(context, {
      ...plan,
      skipped: [...refused, ...skipped],
      reply: { ...reply, ...pageOf("images", byImage(collected, pinned), args), changes: undefined },
    });
  },
});
