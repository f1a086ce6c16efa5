import * as z from "zod";
import { targetSchema } from "../target.ts";
import { transform } from "./nodes.ts";

/** The name of the hidden group under the root that holds what was discarded. */
export const DISCARD_BIN = "Discarded by vred-mcp";

export const creations = {
  /** A copy or a clone, with all below it. An import is recorded as one too, without a spec. */
  branch: {
    kind: "node",
    spec: z.object({
      name: z.string(),
      source: targetSchema,
      clone: z.boolean(),
      transform: transform.optional(),
    }),
  },
  /** A hidden group inside the scene's one bin, which comes with the first of them and goes with the last. */
  discard_group: { kind: "node", spec: z.object({ name: z.string(), transform }) },
} as const;
