import * as z from "zod";
import { invalid } from "../lib/errors.ts";
import { first } from "../lib/lists.ts";
import { selectBranches } from "../scene/hierarchy.ts";
import { farPivotWarning, planTurn } from "../scene/hinges.ts";
import { labelOf } from "../scene/nodes.ts";
import { PLACED, planTranslation, readMovable, setComponent, swingOf } from "../scene/transforms.ts";
import { nodeSelection, uniquePath, vec3 } from "../tool/inputs.ts";
import { editTool } from "../tool/tool.ts";

const relative = z.boolean().default(false);

export const transformTools = [
  editTool({
    name: "set_node_translation",
    description:
      "Moves one node to or by a value. Use space world for millimetres along the scene's axes (Z is up); local values follow the parent's scale and rotation.",
    phrases: [
      "move the seat back 50 mm",
      "raise the body",
      "lower it",
      "nudge or shift a part",
      "set its position",
      "translate a node along X",
      "offset the bumper by 10 mm",
      "place the object at these coordinates",
      "slide it forward",
      "set the XYZ position of a part",
    ],
    input: {
      unique_path: uniquePath,
      value: vec3,
      relative: relative.describe("Add to the present value"),
      space: z.enum(["local", "world"]).default("local"),
    },
    plan: async ({ unique_path, value, relative, space }, { vred }) =>
      planTranslation(await readMovable(vred, unique_path), value, relative, space),
  }),

  editTool({
    name: "set_node_rotation",
    description:
      "Sets one node's Euler angles in degrees, about its own pivot. Use it to turn, tilt or open a part; center_offset, in a dry run too, says which way it swings.",
    phrases: [
      "open the door 40 degrees",
      "steer the wheel",
      "spin it around",
      "tilt or angle the spoiler",
      "rotate a node about Z",
      "turn the part by 90 degrees",
      "set its Euler angles",
      "tilt the seat back",
      "change a part's orientation",
    ],
    input: { unique_path: uniquePath, value: vec3, relative: relative.describe("Add to the present angles") },
    async plan({ unique_path, value, relative }, { vred }) {
      const node = first(await vred.rows({ from: "nodes", refs: [unique_path], fields: PLACED }));
      const turn = setComponent(node, "rotation", value, relative);
      const reply = { center_offset: swingOf(node, turn.after) };
      return { summary: `Rotate ${labelOf(node)}`, changes: [turn], reply, warnings: farPivotWarning(node) };
    },
  }),

  editTool({
    name: "rotate_nodes",
    description:
      "Turns nodes about any axis in the world, anticlockwise as seen from its tip. Use it to swing a door on its hinge; center_offset, in a dry run too, says which way it goes.",
    phrases: [
      "pop the hood around its rear edge",
      "toe in a wheel",
      "swing the door open about its hinge",
      "rotate around a point and an axis",
      "open the bonnet on its hinge line",
      "set the pivot to the hinge",
      "turn several parts together about one axis",
    ],
    input: {
      ...nodeSelection,
      point: vec3.describe(
        'On the axis, in the world. In a plan, "$steps.ID.nodes.0.center" takes it from measure_nodes on the hinge',
      ),
      axis: vec3.describe("Its direction in the world"),
      degrees: z.number().min(-3600).max(3600),
      keep_pivot: z.boolean().default(false).describe("Make the point the nodes' pivot"),
    },
    plan: async ({ unique_paths, where, ...turn }, { vred }) =>
      planTurn(vred, await selectBranches(vred, { unique_paths, where }), turn),
  }),

  editTool({
    name: "set_node_scale",
    description: "Sets one node's scale factors. Use it to make a part larger or smaller.",
    phrases: [
      "make the wheels 10 percent bigger",
      "shrink it",
      "resize",
      "stretch or enlarge a part",
      "scale a node by a factor",
      "make it half the size",
      "uniform scaling",
      "double its size",
      "scale it up or down",
    ],
    input: {
      unique_path: uniquePath,
      value: vec3,
      relative: relative.describe("Multiply the present factors"),
    },
    async plan({ unique_path, value, relative }, { vred }) {
      if (value.includes(0)) throw invalid("A scale of 0 would flatten the node. Use hide_nodes to hide it.");
      const node = await readMovable(vred, unique_path);
      return { summary: `Scale ${labelOf(node)}`, changes: [setComponent(node, "scale", value, relative)] };
    },
  }),
];
