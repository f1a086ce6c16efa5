import * as z from "zod";

export const kindSchema = z.enum([
  "node",
  "material",
  "camera",
  "viewpoint",
  "annotation",
  "variant_set",
  "scene",
]);

/** `id` holds within one epoch. `path` is a node's unique path, and anything else's name. */
export const targetSchema = z
  .object({ kind: kindSchema, id: z.int(), path: z.string(), name: z.string(), type: z.string() })
  .meta({ title: "Target" });
