import * as z from "zod";
import { PROPERTIES } from "../properties.ts";
import { targetSchema, wornSchema } from "../target.ts";
import { base64, box, matrix, vec3 } from "./topic.ts";

const extent = z.object({
  box,
  /** Otherwise the box may be too large. */
  exact: z.boolean(),
});
export type Extent = z.output<typeof extent>;

export const nodeFields = {
  // These properties apply to some nodes only.
  transform: PROPERTIES.transform.value.optional(),
  chosen: PROPERTIES.chosen.value.optional(),
  material: wornSchema.optional(),
  light: PROPERTIES.light.value.optional(),
  /** Such as spot, directional, point or rectangular. */
  light_kind: z.string().optional(),
  /** The index of the chosen child. */
  choice: z.int().optional(),
  choices: z.array(z.string()).optional(),
  /** A switch node's choices themselves, since their names may repeat and their order may change. */
  child_choices: z.array(targetSchema).optional(),
  parent: z.int().optional(),
  /** The parent's name, and how many children it has. */
  family: z.object({ name: z.string(), size: z.int() }).optional(),
  index: z.int().optional(),
  children: z.int(),
  world: matrix,
  parent_world: matrix.optional(),
  /** Drawn: its own and its ancestors' flags are on, and every switch above chooses it. */
  shown: z.boolean(),
  in_environment: z.boolean(),
  /** Shown or not, but other than environments and lights. */
  holds_geometry: z.boolean(),
  /** The group above whose material is displayed in place of the node's own. */
  material_group: targetSchema.extend({ material: targetSchema }).optional(),
  /** A material group that is turned off, and so overrides nothing. */
  disabled: z.literal(true).optional(),
  /** On a geometry or material group: the material displayed on it, then those that show through that one. */
  wears: z.array(targetSchema.pick({ id: true, name: true })).optional(),
  /** As `shown_box` and `own_box`, but from the vertices of turned parts while those are few. */
  extent: extent.optional(),
  own_extent: extent.optional(),
  /** World box of the geometry that is drawn when the node is, environments aside. */
  shown_box: box.optional(),
  /** World box of a geometry without its children. */
  own_box: box.optional(),
  object_box: box.optional(),
  triangles: z.int().optional(),
  /** 32-bit floats in object space, and 32-bit indices. */
  mesh: z.object({ positions: base64, indices: base64 }).optional(),
  /** The mean of the vertices in object space, then the root mean square of their distances from it. */
  spread: z.array(z.number()).optional(),
  /** In object space. `centre` is what a shell's `material` knows a surface by. */
  shell_surfaces: z.array(z.object({ name: z.string(), centre: vec3, box: box.nullish() })).optional(),
  totals: z.object({ nodes: z.int(), triangles: z.int() }),
  /** NURBS surfaces in the subtree. */
  surfaces: z.int(),
  /** Twins share a `group`, and all properties but visibility. */
  clones: z.object({ group: z.int(), count: z.int() }).optional(),
  /** It has clones of any kind, so its children are theirs too. */
  shares_children: z.boolean(),
  /** The ids of the ancestors that have no transform, up to the first that has one. */
  carried: z.array(z.int()),
  tags: z.array(z.string()),
  metadata: z.array(z.object({ key: z.string(), value: z.unknown(), set: z.string() })),
  transform_variants: z
    .array(z.object({ name: z.string(), translation: vec3, rotation: vec3, scale: vec3 }))
    .optional(),
  reference: z
    .object({ kind: z.string(), file: z.string(), state: z.string(), loaded: z.boolean() })
    .optional(),
};
