import * as z from "zod";
import { targetSchema } from "../target.ts";

export const materialFields = {
  members: z.array(targetSchema),
  textures: z.array(z.object({ path: z.string(), missing: z.boolean() })),
  used: z.boolean(),
  node_count: z.int(),
};
