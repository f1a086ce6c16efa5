import * as z from "zod";
import { vec3 } from "../topics/topic.ts";
import { property } from "./rows.ts";

export const light = z.object({
  on: z.boolean(),
  intensity: z.number(),
  temperature: z.number(),
  use_temperature: z.boolean(),
  color: vec3,
  glossy_color: vec3,
});
export type Light = z.infer<typeof light>;

export const properties = {
  light: property({
    value: light,
    label: "light",
    compare: "exact",
    storedFor: ["node"],
    checkpoint: true,
    snapshot: "light",
    undo: "work",
    sharedByClones: true,
  }),
};
