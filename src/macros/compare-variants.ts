import * as z from "zod";
import { forecast } from "../changes/commit.ts";
import { changesNothing, describeChange } from "../changes/plan.ts";
import { authorize } from "../changes/policy.ts";
import { slotKey } from "../changes/slots.ts";
import { invalid, type Json } from "../lib/errors.ts";
import {
  colorDifferences,
  differencePicture,
  rasterOf,
  VISIBLE_DIFFERENCE,
} from "../lib/images/difference.ts";
import { MAX_PIXELS } from "../lib/images/images.ts";
import { groupBy, itemAt, unique, unlessEmpty } from "../lib/lists.ts";
import { takeShot } from "../rendering/capture.ts";
import { describePutBack } from "../rendering/checked-facts.ts";
import { areVerified, checkPicture, remarksOn } from "../rendering/checks.ts";
import { presentComparison } from "../rendering/reports/comparison-sheet.ts";
import { readState } from "../rendering/scene-state.ts";
import { planShots, stagingOptions } from "../rendering/shots.ts";
import { labelsOf } from "../scene/nodes.ts";
import { name, variantSetName, viewName } from "../tool/inputs.ts";
import type { Vred } from "../vred/client.ts";
import { anySet, type SetEdit } from "../vred/edits.ts";
import { isTarget } from "../vred/target.ts";
import { macro } from "./macro.ts";

const DIFFERENCES_SHOWN = 40;
const PARTS_SHOWN = 8;
const MAX_ROWS = 5000;
const EDITED =
  "The scene was edited during the comparison, so the difference may not be the sets' alone. Call again.";

/** Where two pictures' scenes differed: `before` in the first, `after` in the second. Both began from one state. */
function differencesBetween(first: SetEdit[], second: SetEdit[]): SetEdit[] {
  const slots = new Map<string, SetEdit>();
  for (const each of first)
    slots.set(slotKey(each), anySet(each.target, each.property, each.after, each.before));
  for (const each of second)
    slots.set(
      slotKey(each),
      anySet(each.target, each.property, (slots.get(slotKey(each)) ?? each).before, each.after),
    );
  return [...slots.values()].filter((each) => !changesNothing(each));
}

/** For a switch node, with the parts on each side: its choices' names alone would only repeat the question. */
async function describeDifferences(vred: Vred, differences: SetEdit[]): Promise<Json[]> {
  const isSwitch = ({ property, target }: SetEdit) => property === "chosen" && target.kind === "node";
  const targets = differences.filter(isSwitch).map(({ target }) => target);
  const below = { expand: "subtree", depth: 2, max_rows: MAX_ROWS, fields: ["parent"] } as const;
  const children = groupBy(await vred.rows({ from: "nodes", targets, ...below }), ({ parent }) => parent);
  return differences.map((difference) => {
    const { before, after, ...subject } = describeChange(difference);
    const branches = isSwitch(difference) ? children.get(difference.target.id) : undefined;
    const partsOf = (choice: unknown) => {
      const branch = branches?.find(({ id }) => isTarget(choice) && id === choice.id);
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
  wording: ["compare", "compare with", "compare to", "diff", "difference between"],
  effect: "write_file",
  input: {
    variant_sets: z
      .array(variantSetName)
      .length(2)
      .describe("The two sets, each applied to the scene as it is"),
    base_sets: z.array(name).max(100).default([]).describe("Applied first on both sides"),
    viewpoint: viewName
      .default("three_quarter")
      .describe("A saved viewpoint, a camera, or front, rear, left, right, top, three_quarter, current"),
    ...stagingOptions,
    width: side.default(960),
    height: side.default(540),
  },
  async run(args, context) {
    const { vred } = context;
    const { variant_sets, base_sets, viewpoint, width, height } = args;
    if (unique(variant_sets).length < 2) throw invalid("Give two different variant sets.");
    const requests = variant_sets.map((set) => ({ variant_sets: [...base_sets, set], viewpoint }));
    const { shots, confirm, objects, forward, ...plan } = await planShots(context, requests, args);
    const [first, second] = [itemAt(shots, 0), itemAt(shots, 1)];
    const [firstName = "", secondName = ""] = shots.map((shot) => shot.variant_sets.at(-1));
    const intent = { summary: `Compare ${firstName} with ${secondName}`, confirm, objects };
    const skipped = unlessEmpty(unique(shots.flatMap((shot) => shot.skipped)));
    const about = {
      first: firstName,
      second: secondName,
      viewpoint: first.viewpoint,
      forward,
    };
    if (context.dryRun) {
      const warnings = unlessEmpty(remarksOn(...shots, plan));
      return { warnings, skipped, ...forecast(context, intent), summary: intent.summary, ...about };
    }
    await authorize(context, intent);

    const stateAtStart = await readState(vred, shots);
    const report = { report_changes: true, fingerprint: true };
    const [a, b] = [await takeShot(context, first, report), await takeShot(context, second, report)];
    const stateAtEnd = await readState(vred, shots);
    const isOneState =
      stateAtStart(first, a) === stateAtEnd(first) && stateAtStart(second, b) === stateAtEnd(second);
    const checked = [await checkPicture(vred, a, first), await checkPicture(vred, b, second)];
    const faults = [...(isOneState ? [] : [EDITED]), ...checked.flatMap((each) => each.faults)];
    const differences = differencesBetween(a.changes ?? [], b.changes ?? []);
    const base = await rasterOf(a.bytes);
    const colours = colorDifferences(base, await rasterOf(b.bytes));
    const share = colours.filter((each) => each >= VISIBLE_DIFFERENCE).length / colours.length;
    const percent = Number((100 * share).toPrecision(2));
    const isUnseen = differences.length > 0 && share === 0 && !checked.some(({ blank }) => blank);
    const warnings = isUnseen ? ["The difference does not show from this view."] : [];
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
      verified: areVerified({ faults }),
      warnings: unlessEmpty(remarksOn({ faults, warnings }, ...checked, plan)),
      skipped,
      ...about,
      ...describePutBack(shots),
      total: differences.length,
      differences: await describeDifferences(vred, differences.slice(0, DIFFERENCES_SHOWN)),
      changed_pixels_percent: percent,
      picture: await presentComparison(context, `${firstName} vs ${secondName}`, tiles, width / height),
    };
  },
});
