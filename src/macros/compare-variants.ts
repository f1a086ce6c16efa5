import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { describeChange, slotKey } from "../changes/plan.ts";
import { authorize } from "../changes/policy.ts";
import { same } from "../changes/values.ts";
import { invalid, type Json } from "../lib/errors.ts";
import {
  colourDifferences,
  differencePicture,
  rasterOf,
  VISIBLE_DIFFERENCE,
} from "../lib/images/difference.ts";
import { inspect, MAX_PIXELS } from "../lib/images/images.ts";
import { groupBy, unique } from "../lib/lists.ts";
import { referencesFor } from "../lib/names.ts";
import { presentComparison } from "../rendering/reports/comparison-sheet.ts";
import { BLANK_WARNING, planShots, type Shot, shotOptions, takeShot } from "../rendering/shots.ts";
import { labelsOf } from "../scene/nodes.ts";
import { VIEW_QUERIES, viewNames } from "../scene/views.ts";
import { name } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import type { Change } from "../vred/protocol.ts";
import { notFoundAs, readGoal } from "./goal/review.ts";
import { wordsOf } from "./goal/text.ts";
import { viewsIn } from "./goal/views.ts";
import { ask, macro } from "./macro.ts";

const DIFFERENCES_SHOWN = 40;
const PARTS_SHOWN = 8;
const MAX_ROWS = 5000;
const COMPARING = wordsOf(
  "what how does difference differ different diff delta change between against tell highlight",
);

/** Where two pictures' scenes differed: `before` in the first, `after` in the second. Both began from one state. */
function differencesBetween(first: Change[], second: Change[]): Change[] {
  const slots = new Map<string, Change>();
  for (const each of first) slots.set(slotKey(each), { ...each, before: each.after, after: each.before });
  for (const each of second)
    slots.set(slotKey(each), { ...(slots.get(slotKey(each)) ?? each), after: each.after });
  return [...slots.values()].filter(({ before, after }) => !same(before, after));
}

/** For a switch node, with the parts on each side: its choices' names alone would only repeat the question. */
async function describeDifferences(vred: Vred, differences: Change[]): Promise<Json[]> {
  const isSwitch = ({ property, target }: Change) => property === "choice" && target.kind === "node";
  const targets = differences.filter(isSwitch).map(({ target }) => target);
  const below = { expand: "subtree", depth: 2, max_rows: MAX_ROWS, fields: ["parent", "index"] } as const;
  const children = groupBy(await vred.rows({ from: "nodes", targets, ...below }), ({ parent }) => parent);
  return differences.map((difference) => {
    const { before, after, ...subject } = describeChange(difference);
    const branches = isSwitch(difference) ? children.get(difference.target.id) : undefined;
    const partsOf = (choice: unknown) => {
      const branch = branches?.find(({ index }) => index === choice);
      const parts = branch && children.get(branch.id);
      return parts && labelsOf(parts, PARTS_SHOWN);
    };
    const [first_parts, second_parts] = [partsOf(difference.before), partsOf(difference.after)];
    return { ...subject, first: before, second: after, first_parts, second_parts };
  });
}

// Larger pictures would only be scaled down for the sheet.
const side = z.int().min(16).max(MAX_PIXELS);

export const compareVariants = macro({
  name: "compare_variants",
  description:
    "Tells what differs between two variant sets, as a list and as a picture with the difference marked, and leaves the scene as it was. Use it to learn what sets two configurations apart.",
  phrases: [
    "what is the difference between these two variants",
    "compare the touring and track trim",
    "sport versus aero wheels, what changes",
    "diff two configurations",
    "how does the base spec differ from the top spec",
    "highlight what changes from one colourway to the other",
    "A/B these two options",
    "are these two variant sets actually the same",
    "what do I get on the launch edition that the standard car lacks",
    "show me the delta between both trim levels",
    "one trim vs another",
  ],
  cues: [
    "compare variant|sets|properName !photo !imageFile !snapshot !many !measure !gap !length",
    "compare colour|substance !photo !snapshot !replace !measure !gap !many",
    "same variant sets|properName !twin !create",
  ],
  covers: ["activate_variant", "get_variant_set_details", "compare_scene_snapshots"],
  effect: "write_file",
  input: {
    variant_sets: z.array(name).length(2).describe("The two sets, each applied to the scene as it is"),
    base_sets: z.array(name).max(100).default([]).describe("Applied first on both sides"),
    viewpoint: name
      .default("three_quarter")
      .describe("A saved viewpoint, a camera, or front, rear, left, right, top, three_quarter, current"),
    ...shotOptions,
    width: side.default(960),
    height: side.default(540),
  },
  async complete(given, goal, { vred }) {
    if (given.variant_sets && (given.viewpoint || goal.words.length === 0)) return {};
    const tables = await vred.read({ sets: { from: "variant_sets", fields: ["group"] }, ...VIEW_QUERIES });
    const sets = tables.sets.rows;
    // Left free, these would pass for part of a name, as in "between sport and aero".
    const inNames = new Set(sets.flatMap(({ name }) => wordsOf(name)));
    goal.take(
      COMPARING.filter((word) => !inNames.has(word)),
      String,
    );
    const { variants, unknownSets, views, unknown } = readGoal(goal, sets, () => viewsIn(goal, tables));
    const reference = referencesFor(sets);
    const { variant_sets = [], variant_groups = [], base_sets = [] } = variants;
    const varied = [
      ...variant_sets,
      ...sets.filter(({ group }) => variant_groups.includes(group ?? "")).map(reference),
    ];
    // In "compare this with that", the second set only looks like a base.
    const [pair, base] = varied.length === 1 ? [[...varied, ...base_sets], []] : [varied, base_sets];
    const hasPair = pair.length === 2 && unknownSets.length === 0;
    const hasView = views.length <= 1 && unknown.length === 0;
    const questions = [];
    if (!given.variant_sets && !hasPair) {
      const options = pair.length > 2 ? pair : sets.map(reference);
      questions.push(
        ask("variant_sets", `${notFoundAs("variant set", unknownSets)}Which two variant sets?`, options),
      );
    }
    if (!given.viewpoint && !hasView)
      questions.push(
        ask("viewpoint", `${notFoundAs("view", unknown)}From which one view?`, viewNames(tables)),
      );
    const inputs = {
      ...(hasPair && { variant_sets: pair }),
      ...(hasPair && base.length > 0 && { base_sets: base }),
      ...(hasView && views[0] && { viewpoint: views[0] }),
    };
    return { inputs, questions };
  },
  async run(args, context) {
    const { vred } = context;
    const { variant_sets, base_sets, viewpoint, width, height } = args;
    if (unique(variant_sets).length < 2) throw invalid("Give two different variant sets.");
    const requests = variant_sets.map((set) => ({ variant_sets: [...base_sets, set], viewpoint }));
    const { shots, confirm, forward } = await planShots(vred, requests, args);
    const [first, second] = shots as [Shot, Shot];
    const [firstName = "", secondName = ""] = shots.map((shot) => shot.variant_sets.at(-1));
    const intent = { summary: `Compare ${firstName} with ${secondName}`, confirm };
    const skipped = unique(shots.flatMap((shot) => shot.skipped));
    const about = {
      first: firstName,
      second: secondName,
      viewpoint: first.viewpoint,
      forward,
      skipped: skipped.length > 0 ? skipped : undefined,
    };
    if (context.dryRun) return { ...forecast(context, intent), summary: intent.summary, ...about };
    await authorize(context, intent);

    const [a, b] = [await takeShot(context, first, true), await takeShot(context, second, true)];
    const differences = differencesBetween(a.changes ?? [], b.changes ?? []);
    const base = await rasterOf(a.bytes);
    const colours = colourDifferences(base, await rasterOf(b.bytes));
    const share = colours.filter((each) => each >= VISIBLE_DIFFERENCE).length / colours.length;
    const percent = Number((100 * share).toPrecision(2));
    const blank = (await Promise.all([inspect(a.bytes), inspect(b.bytes)])).some((each) => each.blank);
    const isUnseen = differences.length > 0 && share === 0 && !blank;
    const warnings = unique([
      ...(blank ? [BLANK_WARNING] : []),
      ...(isUnseen ? ["The difference does not show from this view."] : []),
      ...shots.flatMap((shot) => shot.warnings),
    ]);
    const tiles = [
      { image: a.bytes, title: firstName, caption: first.viewpoint },
      { image: b.bytes, title: secondName, caption: first.viewpoint },
      {
        image: await differencePicture(base, colours),
        title: "Difference",
        caption: `${percent}% of the picture`,
      },
    ];
    return {
      ...about,
      total: differences.length,
      differences: await describeDifferences(vred, differences.slice(0, DIFFERENCES_SHOWN)),
      changed_pixels_percent: percent,
      picture: await presentComparison(context, `${firstName} vs ${secondName}`, tiles, width / height),
      warnings: warnings.length > 0 ? warnings : undefined,
      // Each picture job reads the scene back after restoring it, and fails if anything differs.
      verified: !blank,
    };
  },
});
