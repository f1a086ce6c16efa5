import fc from "fast-check";
import { expect, test } from "vitest";
import { MACROS } from "../../src/macros/index.ts";
import { matchGoal } from "../../src/router/goals/matcher.ts";
import type { InputKind } from "../../src/tool/kinds.ts";

const SCENE: Record<InputKind["names"], string[]> = {
  variant_set: ["Red", "Lagoon Blue", "Aero Wheels", "Black/Tan", "V8", "赤", "Top"],
  variant_group: ["Paint", "EXT/Wheels"],
  view: ["front", "rear", "left", "top", "Hero", "Rear Detail", "Front"],
  camera: [],
  node: ["0:Car", "0:Car/1:Door_L", "0:Car/2:Hood", "0:Car/3:Handle", "0:Car/1:Door_L/0:Handle"],
  material: ["Chrome", "Carbon"],
};

async function prepared(goal: string, scene = SCENE) {
  const match = await matchGoal(goal, MACROS, async ({ names }) =>
    scene[names].map((value) => ({ value, name: names === "node" ? value.split(":").at(-1) : undefined })),
  );
  return match?.unused.length === 0 ? { [match.macro.name]: match.inputs } : undefined;
}

const review = (inputs: object) => ({ stage_variant_review: inputs });
const WHOLE: Record<string, object> = {
  "review every paint from the side and the rear": review({
    variant_groups: ["Paint"],
    viewpoints: ["left", "rear"],
  }),
  "Could you render all the wheels from Rear Detail?": review({
    variant_groups: ["EXT/Wheels"],
    viewpoints: ["Rear Detail"],
  }),
  'Beauty shots of "lagoon blue", Black/Tan and V8.': review({
    variant_sets: ["Lagoon Blue", "Black/Tan", "V8"],
  }),
  "render 赤 from the front and Front": review({ variant_sets: ["赤"], viewpoints: ["front", "Front"] }),
  "compare Red with Lagoon Blue from the Hero view": {
    compare_variants: { variant_sets: ["Red", "Lagoon Blue"], viewpoint: "Hero" },
  },
  "put the left door back": { restore_transform: { unique_paths: ["0:Car/1:Door_L"] } },
  "isolate Door_L and the hood, please": {
    isolate_parts: { unique_paths: ["0:Car/1:Door_L", "0:Car/2:Hood"] },
  },
  "audit the scene": { audit_scene: {} },
};

test.each(Object.entries(WHOLE))("'%s' is accounted for", async (goal, call) => {
  expect(await prepared(goal)).toEqual(call);
});

test.each([
  "render Red with Aero Wheels from Hero",
  "render Red Aero Wheels from Hero",
  "render Red from Hero and Lagoon Blue from the rear",
  "render every paint and Aero Wheels from Hero",
  "render every paint and all wheels from Hero",
  "render Red from the rear left",
  "render Red from the top",
  "render Red -V8 from Hero",
  "compare Red and V8 from Hero and the rear",
  "isolate the handle",
  "isolate the hood of the car",
  "isolate the hood?",
  "save standard views from the hood",
  "move the hood back",
  "replace material Chrome",
  "isolate and explode the hood",
])("'%s' is left to the model", async (goal) => {
  expect(await prepared(goal)).toBeUndefined();
});

test("a name that is also a function word is neither dropped nor guessed", async () => {
  expect(await prepared("review A and B from Hero", { ...SCENE, variant_set: ["A", "B"] })).toBeUndefined();
});

test("any unknown word, number or symbol in a whole goal leaves it to the model", async () => {
  const word = fc.oneof(
    fc.constantFrom(
      ..."not no don't never except without but or then both two half 4K x + - × / & * % 🚗 ohne 以外".split(
        " ",
      ),
    ),
    fc.integer().map(String),
    fc.stringMatching(/^[a-z]{0,6}[jqz][a-z]{0,6}$/),
    fc.integer({ min: 0x2190, max: 0x2bff }).map((code) => String.fromCodePoint(code)),
  );
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.keys(WHOLE)),
    word,
    fc.nat(),
    async (goal, extra, place) => {
      const words = goal.split(" ");
      expect(await prepared(words.toSpliced(place % (words.length + 1), 0, extra).join(" "))).toBeUndefined();
    },
  );
  await fc.assert(property, { seed: 12, numRuns: 1000 });
});
