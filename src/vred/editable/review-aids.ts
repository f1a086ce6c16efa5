import * as z from "zod";
import { type Target, targetSchema } from "../target.ts";
import { vec3 } from "../topics/topic.ts";
import { property } from "./rows.ts";

export const clipping = z.object({
  enabled: z.boolean(),
  position: vec3,
  normal: vec3,
  flipped: z.boolean(),
});
export type Clipping = z.infer<typeof clipping>;

/** A selection has no order that VRED is known to keep. */
function sameSelection(a: Target[], b: Target[]): boolean {
  const ids = new Set(b.map(({ id }) => id));
  return a.length === b.length && a.every(({ id }) => ids.has(id));
}

export const properties = {
  selection: property({
    value: z.array(targetSchema),
    label: "selection",
    compare: sameSelection,
    storedFor: ["scene"],
    checkpoint: false,
    snapshot: "selection",
    undo: "view",
    sharedByClones: false,
  }),
  clipping: property({
    value: clipping,
    label: "clipping",
    compare: "exact",
    storedFor: [],
    checkpoint: false,
    snapshot: false,
    undo: "work",
    sharedByClones: false,
  }),
};

export const creations = {
  annotation: {
    kind: "annotation",
    spec: z.object({ name: z.string(), text: z.string(), position: vec3, node: targetSchema.nullish() }),
  },
} as const;
