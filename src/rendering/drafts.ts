import { type Call, ToolError } from "../lib/errors.ts";
import { union } from "../lib/geometry/boxes.ts";
import { first, groupBy } from "../lib/lists.ts";
import { HEADING_QUERIES } from "../scene/heading.ts";
import { planExecution, type SetRow } from "../scene/variants.ts";
import type { Context } from "../tool/tool.ts";
import type { ShotRequest } from "./requests.ts";
import { checkSteps, Setup, type Viewer } from "./setup.ts";
import { Stage } from "./stage.ts";
import { readSubjects, type Subject } from "./subjects.ts";

const MAX_EDITS = 500_000;
/** A preview stops at either of these, so that it stays quick. */
const PREVIEWED = { setups: 100, edits: 20_000 };

/** A request with all that is known of it before its camera is. */
export interface Draft {
  request: ShotRequest;
  sets: SetRow[];
  steps: Call[];
  /** It is planned on the scene as its sets and steps leave it. */
  isStaged: boolean;
  setup?: Setup;
  subject?: Subject;
}

/** A set with effects that cannot be put back must run only once, for the picture itself. */
function newSetup(context: Context, { sets, steps }: Draft, isPreview: boolean): Setup {
  const safe = sets.filter(({ hazards }) => hazards.certain.length === 0);
  const execute = safe.length > 0 ? planExecution(safe, {}).execute : undefined;
  const stage = new Stage(context.vred, isPreview, execute);
  const setup = new Setup(context, stage, checkSteps(context, steps), safe);
  for (const { name } of isPreview ? [] : sets.filter((set) => !safe.includes(set)))
    setup.warnings.push(
      `The setup and framing were planned without '${name}', whose effects cannot be put back.`,
    );
  return setup;
}

/** Plans each distinct setup once, and gives the drafts that share it their subjects. Returns warnings. */
export async function stageAll(
  context: Context,
  drafts: Draft[],
  viewer: Viewer,
  isPreview: boolean,
): Promise<string[]> {
  const keyOf = ({ isStaged, sets, steps }: Draft) =>
    isStaged ? JSON.stringify([steps, isPreview || sets.map(({ id }) => id)]) : "";
  const groups = [...groupBy(drafts, keyOf).values()].map((group) => ({
    group,
    setup: first(group).isStaged ? newSetup(context, first(group), isPreview) : undefined,
  }));
  let [planned, edits, leftOut] = [0, 0, 0];
  for (const { group, setup } of groups) {
    if (setup && isPreview && (planned >= PREVIEWED.setups || edits >= PREVIEWED.edits)) {
      leftOut++;
      continue;
    }
    const stage = setup?.stage ?? new Stage(context.vred, isPreview);
    await setup?.plan(viewer);
    planned++;
    edits += stage.edits.reduce((sum, { changes }) => sum + changes.length, 0);
    if (edits > MAX_EDITS) {
      const remedy = "Split the review, or use a shot's isolate in place of isolate_parts.";
      throw new ToolError("LIMIT_EXCEEDED", `The setups have more than ${MAX_EDITS} edits in all. ${remedy}`);
    }
    const requests = group.map(({ request }) => request);
    const read = () => readSubjects(stage, requests);
    const subjects = await (setup ? setup.unlessUnknown(read) : read());
    const needsModel = setup && !isPreview && subjects?.some(({ box }) => !box);
    const model = needsModel
      ? union([first(await stage.vred.rows(HEADING_QUERIES.model)).shown_box])
      : undefined;
    for (const [index, draft] of group.entries()) {
      const subject = subjects?.[index];
      Object.assign(draft, { setup, subject: subject && { ...subject, box: subject.box ?? model } });
    }
    stage.forgetAnswers();
  }
  return leftOut > 0
    ? [`${leftOut} of the setups were not tried in the preview. All are before the first image.`]
    : [];
}
