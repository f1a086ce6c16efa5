import * as z from "zod";
import { targetSchema } from "../target.ts";
import { vec3 } from "./topic.ts";

/** Of the scene as a whole, its cameras and its annotations. */
export const sceneFields = {
  note: z.object({ name: z.string(), text: z.string(), position: vec3, node: targetSchema.nullable() }),
  vred: z.object({ version: z.string(), year: z.string(), build_date: z.string(), unit_scale: z.number() }),
  /** Equal while the scene looks the same. Reading it walks the whole scene. */
  fingerprint: z.string(),
  /** A camera's sensor: width and height in millimetres. */
  sensor: z.tuple([z.number(), z.number()]),
  /** The top-level animation clips, with their start and end where VRED tells them. */
  clips: z.array(z.object({ name: z.string(), seconds: z.tuple([z.number(), z.number()]).optional() })),
  read_only: z.boolean(),
  /** Width and height. */
  window: z.tuple([z.int(), z.int()]),
  root: targetSchema,
};
