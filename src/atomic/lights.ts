import * as z from "zod";
import { change, type PlannedChange } from "../changes/plan.ts";
import { readable } from "../changes/values.ts";
import { describeColor } from "../lib/colors.ts";
import { invalid, type Json } from "../lib/errors.ts";
import { mm3, vector } from "../lib/geometry/boxes.ts";
import { first, unlessEmpty } from "../lib/lists.ts";
import { choose, describeNode, indexOfChoice, labelOf } from "../scene/nodes.ts";
import { color, name, uniquePath } from "../tool/inputs.ts";
import { pageOf, paging } from "../tool/paging.ts";
import { editTool, tool } from "../tool/tool.ts";
import type { Light } from "../vred/protocol.ts";

const ENVIRONMENT = { from: "environment", fields: ["chosen", "choice", "choices", "members"] } as const;

function describeLight({ on, intensity, use_temperature, temperature, color }: Light): Json {
  return readable({
    on,
    intensity,
    ...(use_temperature ? { temperature } : { color, ...describeColor(color) }),
  }) as Json;
}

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
        lights: { from: "lights", fields: ["light", "world"] },
        environment: ENVIRONMENT,
        scene: { from: "scene", fields: ["backplates"] },
      });
      const { choice, choices } = first(environment.rows);
      return {
        ...pageOf("lights", lights.rows, args, (row) => ({
          ...describeNode(row),
          ...(row.light && describeLight(row.light)),
          position: mm3(vector(row.world.slice(12))),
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
    async plan({ unique_path, ...given }, { vred }) {
      if (Object.keys(given).length === 0) throw invalid("Give on, intensity, color or temperature.");
      if (given.color && given.temperature) throw invalid("Give color or temperature, not both.");
      const node = first(await vred.rows({ from: "nodes", refs: [unique_path], fields: ["light"] }));
      if (!node.light)
        throw invalid(`${node.path} is of type ${node.type}, not a light. get_lights lists them.`);
      const light: Light = { ...node.light, ...given };
      if (given.color) Object.assign(light, { glossy_color: given.color, use_temperature: false });
      if (given.temperature) light.use_temperature = true;
      return {
        summary: `Set the light ${labelOf(node)}`,
        changes: [change(node, "light", light)],
        reply: describeColor(given.color),
      };
    },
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
    async plan({ name, exposure, rotation }, { vred }) {
      const isAdjusted = (exposure ?? rotation) !== undefined;
      if (name === undefined && !isAdjusted) throw invalid("Give name, exposure or rotation.");
      const { environment, materials } = await vred.read({
        environment: ENVIRONMENT,
        materials: {
          from: "materials",
          fields: ["look", "environment_rotation"],
          limit: isAdjusted ? undefined : 0,
        },
      });
      const dome = first(environment.rows);
      const member = dome.members[name === undefined ? (dome.choice ?? -1) : indexOfChoice(dome, name)];
      const changes: PlannedChange[] = name === undefined ? [] : [choose(dome, name)];
      const material = materials.rows.find(({ id }) => id === member?.id);
      if (exposure !== undefined) {
        if (material?.look.exposure === undefined)
          throw invalid("The chosen environment has no exposure to set.");
        changes.push(change(material, "look", { ...material.look, exposure }));
      }
      if (rotation !== undefined) {
        if (!material?.environment_rotation) throw invalid("The chosen environment cannot be rotated.");
        const [x, y] = material.environment_rotation;
        changes.push(change(material, "environment_rotation", [x, y, rotation]));
      }
      return { summary: `Set the environment ${member?.name}`, changes };
    },
  }),
];
