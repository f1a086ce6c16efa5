import * as z from "zod";

export const materialFields = {
  textures: z.array(z.object({ path: z.string(), missing: z.boolean() })),
  used: z.boolean(),
  node_count: z.int(),
};
