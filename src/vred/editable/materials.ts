import * as z from "zod";
import { targetSchema, wornSchema } from "../target.ts";
import { vec3 } from "../topics/topic.ts";
import { NOT_STORED, OF_MATERIAL, property } from "./rows.ts";

/** Only the values that the material's class has. */
export const look = z.object({
  color: vec3.optional(),
  roughness: z.number().optional(),
  use_roughness: z.boolean().optional(),
  exposure: z.number().optional(),
});
export type Look = z.infer<typeof look>;

const layer = z.object({
  color: vec3.optional(),
  edge_color: vec3.optional(),
  roughness: z.number().optional(),
  reflectivity: z.number().optional(),
  size: z.number().optional(),
  density: z.number().optional(),
});

/** Of a car paint, each with the values that its class has. */
const layers = z.object({ clearcoat: layer.optional(), flakes: layer.optional() });
export type Layers = z.infer<typeof layers>;

export const properties = {
  material: property({
    value: wornSchema.nullable(),
    label: "material",
    compare: "exact",
    storedFor: ["node"],
    checkpoint: true,
    snapshot: "material",
    undo: "work",
    sharedByClones: true,
  }),
  look: property({
    value: look,
    label: "look",
    compare: "exact",
    ...OF_MATERIAL,
  }),
  layers: property({
    value: layers,
    label: "paint layers",
    compare: "exact",
    ...OF_MATERIAL,
  }),
  members: property({
    value: z.array(targetSchema),
    label: "choices",
    compare: "exact",
    ...NOT_STORED,
    sharedByClones: false,
  }),
};

export const creations = {
  material: {
    kind: "material",
    spec: z.object({ name: z.string(), type: z.string(), look, like: targetSchema.optional() }),
  },
} as const;
