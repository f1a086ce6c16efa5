import * as z from "zod";
import { targetSchema } from "../target.ts";

const shape = z.string().optional();
const contents = z.string().optional();

/** What tells an object from its namesakes after a reload, when ids mean nothing. */
export const markSchema = targetSchema
  .omit({ path: true })
  .extend({
    parent: z.int().optional(),
    shape,
    contents,
    transform: z.unknown().optional(),
    look: z.unknown().optional(),
    /** It had too many namesakes for them to be recorded. */
    crowded: z.boolean().optional(),
  })
  .meta({ title: "Mark" });
export type Mark = z.output<typeof markSchema>;

export const markFields = {
  /** A checksum of a geometry's own mesh. */
  shape,
  /** A checksum of the names and shapes of the first few nodes below. */
  contents,
  /** The marks of the node, its ancestors and the namesakes of all those. */
  lineage: z.array(markSchema),
};
