import * as z from "zod";
import { targetSchema } from "../target.ts";
import type { Operations } from "./topic.ts";

export const optimizingOperations = {
  /** Saves a safety copy and then optimises, in one frame, so that the copy holds all that is changed. */
  optimize: {
    args: z.object({
      /** The copy's name in the save folder, without an extension. It never overwrites a file. */
      stem: z.string(),
      empty_groups: z.array(targetSchema),
      merge_materials: z.boolean(),
      share_geometry: z.boolean(),
      /** Chord deviation in mm, normal tolerance in degrees and longest chord in mm. */
      tessellation: z.array(z.number()).optional(),
    }),
    result: z.object({
      safety_copy: z.object({ path: z.string(), bytes: z.int() }).meta({ title: "SafetyCopy" }),
    }),
    mutates: true,
    usesFiles: true,
  },
} satisfies Operations;
