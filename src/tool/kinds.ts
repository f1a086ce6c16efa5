import * as z from "zod";
import type { Where } from "../vred/protocol.ts";

/** What an input names in the scene. Goals fill inputs by their kind, and questions list its options. */
export interface InputKind {
  names: "variant_set" | "variant_group" | "view" | "camera" | "node" | "material";
  /** For a variant set: only those of this group. */
  group?: string;
  /** For a node: only these. */
  where?: Where;
}

const kinds = z.registry<InputKind>();

export function withKind<Schema extends z.ZodType>(schema: Schema, kind: InputKind): Schema {
  const marked = schema.clone();
  kinds.add(marked, kind);
  return marked;
}

/** The kind of an input's values, through `optional`, `default` and `array`. */
export function kindOf(schema: z.ZodType): (InputKind & { isList: boolean }) | undefined {
  const own = kinds.get(schema);
  if (own) return { ...own, isList: false };
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault)
    return kindOf(schema.unwrap() as z.ZodType);
  const element = schema instanceof z.ZodArray ? kindOf(schema.element as z.ZodType) : undefined;
  return element && { ...element, isList: true };
}
