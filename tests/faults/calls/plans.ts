/** Recipes and plans: some edits, perhaps a save, and perhaps a check that fails until the artist helps. */
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { node } from "../artist.ts";
import { below, draw, fresh, oneIn } from "../random.ts";
import { save } from "./files.ts";
import { LOOK_EDITS } from "./looks.ts";
import { NODE_EDITS } from "./nodes.ts";
import type { Calls, Request, Situation } from "./request.ts";

function drawPlan(situation: Situation) {
  const { scene, pick } = situation;
  const steps = Array.from(
    { length: 1 + below(3) },
    () => draw({ ...NODE_EDITS, ...LOOK_EDITS }, situation)[1],
  );
  if (oneIn(3)) steps.push(save(situation));
  const checked = oneIn(2) ? pick(scene.parts("geometry")) : undefined;
  const checks = checked && [
    { id: "hidden", kind: "visible", unique_paths: [scene.path(checked)], expected: false },
  ];
  const plan = { steps: steps.map(({ tool, args }) => ({ tool, arguments: args })), checks };
  const request = {
    plan,
    isMacro: true,
    remedy:
      checked === undefined
        ? undefined
        : {
            "hides the part that is checked": [
              1,
              ({ scene }) => (scene.has(checked) ? `${node(checked)}.setVisibilityFlag(False)` : ""),
            ],
          },
    expect(expected) {
      let mayRefuse = false;
      for (const step of steps) {
        step.expect(expected);
        mayRefuse ||= expected.mayRefuse;
      }
      const isShown =
        checked !== undefined && expected.scene.with([...expected.required.values()]).isShown(checked);
      expected.mayRefuse = mayRefuse || isShown;
      if (checked) expected.require("the check holds", (after) => !after.isShown(checked));
    },
  } satisfies Partial<Request>;
  return { request, plan };
}

export const PLAN_CALLS: Calls = {
  recipe: [
    4,
    (situation) => {
      const [name, folder] = [fresh("chore"), join(situation.home, "recipes")];
      const write = (plan: object) =>
        writeFileSync(
          join(folder, `${name}.yaml`),
          JSON.stringify({ version: 1, description: "A chore.", ...plan }),
        );
      const { request, plan } = drawPlan(situation);
      const edited = oneIn(5) && drawPlan(situation).plan;
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder);
      write(plan);
      const edit = () => {
        write(edited || plan);
        return `the recipe becomes ${JSON.stringify(edited)}`;
      };
      return { ...request, tool: name, args: {}, afterPreview: edited ? edit : undefined };
    },
  ],
  plan: [
    3,
    (situation) => {
      const { request, plan } = drawPlan(situation);
      return { ...request, tool: "run_plan", args: plan };
    },
  ],
};
