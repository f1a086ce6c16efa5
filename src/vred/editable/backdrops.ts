import * as z from "zod";
import { vec3 } from "../topics/topic.ts";
import { NOT_STORED, OF_MATERIAL, property } from "./rows.ts";

const backplates = z.object({
  /** The render window's two switches. A backplate shows only while both are on. */
  sceneplates_on: z.boolean(),
  backplates_on: z.boolean(),
  /** Oldest first. An edit can show or hide them, and add to the end or take off what it added. */
  plates: z.array(z.object({ name: z.string(), visible: z.boolean(), image: z.string() })),
});

export const properties = {
  environment_rotation: property({
    value: vec3.optional(),
    label: "rotation",
    compare: "exact",
    ...OF_MATERIAL,
  }),
  /** A hidden environment still lights the scene. */
  environment_visible: property({
    value: z.boolean().optional(),
    label: "visible",
    compare: "exact",
    ...OF_MATERIAL,
  }),
  backplates: property({
    value: backplates,
    label: "backplates",
    compare: "exact",
    ...NOT_STORED,
    sharedByClones: false,
  }),
};
