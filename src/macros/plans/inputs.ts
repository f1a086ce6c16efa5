import * as z from "zod";
import { first } from "../../lib/lists.ts";
import {
  color,
  materialName,
  name,
  text,
  uniquePath,
  variantSetName,
  vec3,
  viewName,
  whereOf,
} from "../../tool/inputs.ts";
import { withKind } from "../../tool/kinds.ts";
import { type Definition, type InputDefinition, RecipeError } from "./format.ts";
import { restoreSpelling, valueAt } from "./spelling.ts";

const SCHEMAS: Record<InputDefinition["type"], z.ZodType> = {
  text,
  number: z.number(),
  boolean: z.boolean(),
  vector: vec3,
  color,
  node: uniquePath,
  material: materialName,
  variant_set: variantSetName,
  viewpoint: viewName,
  camera: withKind(name, { names: "camera" }),
};
const ONLY_FOR = { options: "text", where: "node", group: "variant_set" } as const;

function valueSchema({ type, options, where, group }: InputDefinition): z.ZodType {
  if (options) return z.enum(options);
  if (where) return withKind(uniquePath, { names: "node", where: whereOf(where) });
  return group ? withKind(name, { names: "variant_set", group }) : SCHEMAS[type];
}

function schemaOf(key: string, input: InputDefinition, typed: unknown): z.ZodType {
  for (const [field, type] of Object.entries(ONLY_FOR)) {
    if (field in input && input.type !== type)
      throw new RecipeError(["inputs", key, field], `is only for the type ${type}`);
  }
  const one = valueSchema(input);
  const schema = input.list ? z.array(one).min(1).max(20_000) : one;
  restoreSpelling(z.object({ default: schema.optional() }), input, valueAt(typed, ["inputs", key]));
  const fault = input.default === undefined ? undefined : schema.safeParse(input.default).error;
  if (fault) throw RecipeError.from(first(fault.issues), ["inputs", key, "default"]);
  const lenient =
    input.default !== undefined ? schema.default(input.default) : input.optional ? schema.optional() : schema;
  return input.description ? lenient.describe(input.description) : lenient;
}

export function inputShape({ inputs }: Definition, typed: unknown): Record<string, z.ZodType> {
  return Object.fromEntries(Object.entries(inputs).map(([key, input]) => [key, schemaOf(key, input, typed)]));
}
