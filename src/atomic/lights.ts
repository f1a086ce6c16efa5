import * as z from "zod";
import { mm3 } from "../lib/geometry/boxes.ts";
import { first, unlessEmpty } from "../lib/lists.ts";
import { planBackplate } from "../scene/backplates.ts";
import { describeLight, ENVIRONMENT, planEnvironment, planLight } from "../scene/lighting.ts";
import { describeNode } from "../scene/nodes.ts";
import { worldPositionOf } from "../scene/transforms.ts";
import { color, name, uniquePath } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";

export const lightTools = [
  tool({
    name: "get_lights",
    description:
      "Lists the lights with their settings (color is linear), the environments and the backplates. Use it before changing the lighting.",
    phrases: [
      "how is the scene lit",
      "which lamps are on",
      "list light sources",
      "which HDRIs are available",
      "what lights are in the scene",
      "read the lights' intensity and colour",
    ],
    input: paging,
    async run(args, { vred }) {
      const { lights, environment, scene } = await vred.read({
        lights: { from: "lights", fields: ["light", "light_kind", "world"] },
        environment: ENVIRONMENT,
        scene: { from: "scene", fields: ["backplates"] },
      });
      const { choice, choices } = first(environment.rows);
      return {
        ...pageOf("lights", lights.rows, args, (row) => ({
          ...describeNode(row),
          light_kind: row.light_kind,
          ...(row.light && describeLight(row.light)),
          position: mm3(worldPositionOf(row)),
        })),
        environment: choices?.[choice ?? -1],
        environments: choices,
        backplates: unlessEmpty(first(scene.rows).backplates.plates),
      };
    },
  }),

  editTool({
    name: "set_light",
    description:
      "Switches one light on or off, or sets its intensity, colour or temperature. Use it to tune the lighting.",
    phrases: [
      "dim the key light",
      "brighten the lamp",
      "turn off the spot",
      "warmer light in kelvin",
      "change a light's intensity",
      "set the colour of the fill light",
      "switch a light on or off",
    ],
    input: {
      unique_path: uniquePath,
      on: z.boolean().optional(),
      intensity: z.number().min(0).max(1e9).optional(),
      color: color.optional(),
      temperature: z.int().min(1000).max(40_000).optional().describe("Kelvin, in place of color"),
    },
    plan: ({ unique_path, ...given }, { vred }) => planLight(vred, unique_path, given),
  }),

  editTool({
    name: "set_environment",
    description:
      "Chooses the environment around the model, or sets its exposure or rotation. Use it to change the backdrop and its light.",
    phrases: [
      "switch the HDRI",
      "put the car in the studio",
      "night sky background",
      "raise the exposure of the dome",
      "change the environment",
      "use the outdoor dome",
      "swap the backdrop to sunset",
      "different surroundings",
      "rotate the HDRI to move the reflections",
    ],
    input: {
      name: name.optional().describe("One of the environments that get_lights lists"),
      exposure: z.number().min(-1000).max(1000).optional(),
      rotation: z.number().min(-360).max(360).optional().describe("Degrees about the upright axis"),
    },
    plan: (args, { vred }) => planEnvironment(vred, args),
  }),

  editTool({
    name: "set_backplate",
    description:
      "Shows a photograph behind the model in place of the environment, which still lights it; clear shows the environments again. Use it to put the model in front of a picture.",
    phrases: [
      "put this photo behind the car",
      "use a backplate",
      "background image",
      "remove the backplate",
      "place the car in front of a street photograph",
      "show a sceneplate behind the model",
    ],
    input: {
      path: name.optional().describe("An image in the input folder or the save folder"),
      name: name.optional().describe("A backplate that get_lights lists"),
      clear: z.literal(true).optional(),
    },
    plan: planBackplate,
  }),
];
