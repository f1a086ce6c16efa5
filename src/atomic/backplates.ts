import * as z from "zod";
import { planBackplate } from "../scene/backplates.ts";
import { name } from "../tool/inputs.ts";
import { editTool } from "../tool/tool.ts";

export const setBackplate = editTool({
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
});
