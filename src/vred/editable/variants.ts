import * as z from "zod";
import { targetSchema } from "../target.ts";

export const creations = {
  variant_set: {
    kind: "variant_set",
    spec: z.object({
      name: z.string(),
      group: z.string().nullish(),
      states: z.array(z.object({ type: z.string(), item: targetSchema, value: z.string() })),
    }),
  },
} as const;
