import * as z from "zod";
import { isRecord } from "../lib/json.ts";

const kindSchema = z
  .enum(["node", "material", "camera", "viewpoint", "annotation", "sceneplate", "variant_set", "scene"])
  .meta({ title: "Kind" });

/**
 * `id` holds within one epoch. A negative one refers to what an earlier edit of the same list creates.
 * `path` is a node's unique path, and anything else's name.
 */
export const targetSchema = z
  .object({ kind: kindSchema, id: z.int(), path: z.string(), name: z.string(), type: z.string() })
  .meta({ title: "Target" });

export interface Target extends z.output<typeof targetSchema> {}

/** A node's material. That of a shell comes with the surfaces that wear another. */
export const wornSchema = targetSchema
  .extend({
    surfaces: z
      .array(z.object({ index: z.int(), centre: z.array(z.number()), material: targetSchema.nullable() }))
      .optional(),
  })
  .meta({ title: "Worn" });
export type Worn = z.output<typeof wornSchema>;
export type Kind = Target["kind"];

/** The collection of a query that lists each kind. Nodes form a tree instead. */
export const LISTED_IN = {
  material: "materials",
  camera: "cameras",
  viewpoint: "viewpoints",
  annotation: "annotations",
  sceneplate: "sceneplates",
  variant_set: "variant_sets",
  scene: "scene",
} as const satisfies Record<Exclude<Kind, "node">, string>;

export const SCENE: Target = { kind: "scene", id: 0, path: "", name: "", type: "Scene" };

export function targetOf({ kind, id, path, name, type }: Target): Target {
  return { kind, id, path, name, type };
}

export function isTarget(value: unknown): value is Worn {
  return isRecord(value) && "kind" in value && "id" in value;
}

/** The targets that a value names, at any depth. */
export function targetsIn(value: unknown): Target[] {
  if (isTarget(value)) return [value, ...targetsIn(value.surfaces)];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(targetsIn) : [];
}
