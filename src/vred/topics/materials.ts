import * as z from "zod";
import type { Look } from "../protocol.ts";
import { targetSchema } from "../target.ts";

export const materialFields = {
  look: z.custom<Look>(),
  members: z.array(targetSchema),
  textures: z.array(z.object({ path: z.string(), missing: z.boolean() })),
  used: z.boolean(),
  node_count: z.int(),
};
