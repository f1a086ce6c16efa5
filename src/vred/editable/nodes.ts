import * as z from "zod";
import { isTarget, targetSchema } from "../target.ts";
import { matrix, vec3 } from "../topics/topic.ts";
import { NOT_STORED, property } from "./rows.ts";

/** The optional components are left out while at rest. */
export const components = z
  .object({
    translation: vec3,
    rotation: vec3,
    scale: vec3,
    order: z.string().optional(),
    orientation: vec3.optional(),
    shear: vec3.optional(),
    rotate_pivot: vec3.optional(),
    rotate_pivot_translation: vec3.optional(),
    scale_pivot: vec3.optional(),
    scale_pivot_translation: vec3.optional(),
  })
  .meta({ title: "Components" });
export type Components = z.infer<typeof components>;

export const transform = z.union([components, z.object({ matrix })]);
export type Transform = z.infer<typeof transform>;

/**
 * What a switch node or a switch material shows. VRED answers with the child itself. A request, or a
 * record of version 1, may describe the child by its name, its index or both.
 */
const chosen = z.union([
  z.enum(["none", "all"]),
  targetSchema.extend({ index: z.number().optional() }),
  z.object({ name: z.string().optional(), index: z.number().optional() }),
]);
export type Chosen = z.infer<typeof chosen>;

type Position = { name?: string; index?: number };

function sameChoice(a: Chosen, b: Chosen): boolean {
  if (typeof a === "string" || typeof b === "string") return a === b;
  if (isTarget(a) && isTarget(b)) return a.id === b.id;
  const [description, child]: [Position, Position] = isTarget(a) ? [b, a] : [a, b];
  return (["name", "index"] as const).every((key) => [undefined, child[key]].includes(description[key]));
}

export const properties = {
  name: property({
    value: z.string(),
    label: "name",
    compare: "exact",
    // Every target comes with its name.
    storedFor: [],
    checkpoint: false,
    snapshot: "renamed",
    undo: "work",
    sharedByClones: true,
  }),
  visible: property({
    value: z.boolean(),
    label: "visible",
    compare: "exact",
    storedFor: ["node"],
    checkpoint: true,
    snapshot: "visibility",
    undo: "work",
    sharedByClones: false,
  }),
  /** Whether VRED's isolate view is on, as a variant set's Isolate state turns it on for this node. */
  isolated: property({
    value: z.boolean(),
    label: "isolated",
    compare: "exact",
    ...NOT_STORED,
    undo: "view",
    sharedByClones: false,
  }),
  transform: property({
    value: transform,
    label: "transform",
    compare: "exact",
    storedFor: ["node"],
    checkpoint: true,
    snapshot: "moved",
    undo: "work",
    sharedByClones: true,
  }),
  chosen: property({
    value: chosen,
    label: "choice",
    compare: sameChoice,
    storedFor: ["node", "material"],
    checkpoint: true,
    snapshot: "switch",
    undo: "work",
    sharedByClones: true,
  }),
};

export const nodeType = z.enum(["group", "switch", "material_group"]);

export const creations = {
  node: { kind: "node", spec: z.object({ name: z.string(), type: nodeType, parent: targetSchema }) },
} as const;
