import * as z from "zod";
import { type Target, targetSchema } from "../target.ts";
import { vec3 } from "../topics/topic.ts";
import { NOT_STORED, property } from "./rows.ts";

const clipping = z.object({
  enabled: z.boolean(),
  position: vec3,
  normal: vec3,
  flipped: z.boolean(),
});

/** A selection has no order that VRED is known to keep. */
function sameSelection(a: Target[], b: Target[]): boolean {
  const ids = new Set(b.map(({ id }) => id));
  return a.length === b.length && a.every(({ id }) => ids.has(id));
}

/** Annotations are feedback on the scene and no part of its design, so checkpoints leave them alone. */
const OF_NOTE = { ...NOT_STORED, sharedByClones: false } as const;

export const properties = {
  note_text: property({ value: z.string(), label: "text", compare: "exact", ...OF_NOTE }),
  note_position: property({ value: vec3, label: "position", compare: "exact", ...OF_NOTE }),
  /** The node that it is pinned to, or none. */
  note_nodes: property({
    value: z.array(targetSchema),
    label: "part",
    compare: sameSelection,
    ...OF_NOTE,
  }),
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
    ...NOT_STORED,
    sharedByClones: false,
  }),
};

export const creations = {
  annotation: {
    kind: "annotation",
    spec: z.object({ name: z.string(), text: z.string(), position: vec3, node: targetSchema.nullish() }),
  },
} as const;
