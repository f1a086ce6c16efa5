/** The scene that each round starts from: small, so that it reads and saves fast, and full of namesakes. */
import type { NodeSpec, SceneSpec, Vec3 } from "../support/scenes.ts";

const part = (name: string, box: Vec3, translation: Vec3, material = "Steel"): NodeSpec => ({
  name,
  box,
  translation,
  material,
});
const bolt = (x: number, y = 0) => part("Bolt", [10, 10, 40], [x, y, 300]);
const door = (name: string, y: number): NodeSpec => ({
  name,
  translation: [0, y, 600],
  children: [part("Panel", [900, 40, 600], [0, 0, 0], "Paint"), part("Handle", [90, 20, 20], [300, 0, 100])],
});
const sets = (type: "Material" | "Scenegraph", target: string, states: string[]) =>
  states.map((state) => ({ name: `${state} ${target}`, group: target, states: [{ type, target, state }] }));

export const PLAIN_MATERIALS = ["Steel", "Clay", "Rubber", "Chrome"];

export const START: SceneSpec = {
  materials: [
    ...[...PLAIN_MATERIALS, "Red", "Blue"].map((name) => ({ name })),
    { name: "Paint", choices: ["Red", "Blue"] },
  ],
  nodes: [
    {
      name: "Model",
      children: [
        {
          name: "Shell",
          children: [
            part("Hood", [1200, 1500, 50], [-1300, 0, 900], "Paint"),
            part("Roof", [1400, 1300, 40], [200, 0, 1400], "Paint"),
          ],
        },
        door("Door_L", -850),
        door("Door_R", 850),
        { name: "Bolts", children: [0, 200, 400, 600].map((x) => bolt(x)) },
        { name: "Bracket", children: [bolt(900, -300), part("Clip", [30, 30, 10], [950, -300, 300])] },
        { name: "Bracket", children: [bolt(900, 300), { name: "Clip", cloneOf: "Clip" }] },
        {
          name: "Wheels",
          type: "switch",
          choice: 2,
          children: ["Old", "Small", "Medium", "Large"].map((name, index) =>
            part(name, [500 + 50 * index, 200, 500], [-1300, -800, 300], "Rubber"),
          ),
        },
        {
          name: "Spoilers",
          type: "switch",
          children: [1000, 1100, 1200].map((z) => part("Spoiler", [200, 1400, 30], [2000, 0, z], "Chrome")),
        },
      ],
    },
    { name: "KeyLight", translation: [0, 0, 3000], light: { type: "Point" } },
  ],
  variantSets: [
    ...sets("Material", "Paint", ["Red", "Blue"]),
    ...sets("Scenegraph", "Wheels", ["Small", "Large"]),
  ],
  viewpoints: [{ name: "Hero", from: [-6000, -5000, 2000], at: [0, 0, 600] }],
};
