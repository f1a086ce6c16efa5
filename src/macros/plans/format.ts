import * as z from "zod";
import { filter, name } from "../../tool/inputs.ts";
import { ownArgument, toolDescription, toolName, toolPhrases } from "../../tool/naming.ts";

/** What a recipe file holds. The JSON Schema for editors is made from this. */

export const RECIPE_VERSION = 1;
const MAX_STEPS = 100;

const INPUT_TYPES = [
  "text",
  "number",
  "boolean",
  "vector",
  "color",
  "node",
  "material",
  "variant_set",
  "viewpoint",
  "camera",
] as const;

const input = z.strictObject({
  type: z.enum(INPUT_TYPES),
  description: toolDescription.optional().describe("The question that asks for it"),
  list: z.boolean().optional().describe("Takes several values"),
  default: z.unknown().optional(),
  optional: z.boolean().optional().describe("If it is not given, the arguments that name it are left out"),
  options: z.array(name).min(1).max(100).optional().describe("For text: the values allowed"),
  where: z.strictObject(filter).optional().describe("For a node: which nodes to offer"),
  group: name.optional().describe("For a variant_set: the group to offer"),
});

const stepId = z
  .string()
  .regex(/^[\w-]{1,48}$/, "must be up to 48 letters, digits, _ and -")
  .refine((id) => !(id in Object.prototype), "is a reserved name");

const step = z.strictObject({
  id: stepId.optional().describe("Lets later steps name its result as $steps.ID.KEY"),
  tool: toolName.describe("A tool, macro, recipe or extension"),
  arguments: z
    .looseObject({})
    .default({})
    .describe("A whole value may be $steps.ID.KEY or, in a recipe, $inputs.NAME"),
});

export const recipeSchema = z
  .strictObject({
    version: z.literal(
      RECIPE_VERSION,
      `must be the number ${RECIPE_VERSION}, the format that this vred-mcp reads`,
    ),
    description: toolDescription.describe("What it does and when to use it"),
    phrases: toolPhrases.describe("How people ask for it"),
    inputs: z.record(ownArgument, input).default({}),
    steps: z.array(step).min(1).max(MAX_STEPS),
    checks: z
      .array(z.looseObject({ id: name, kind: name }))
      .max(100)
      .default([])
      .describe("As in set_goal: {id, kind, unique_paths, expected, tolerance?}"),
  })
  .meta({ title: "vred-mcp recipe" });

/** A plan is a recipe without a file. */
export const planSchema = z.object({ steps: recipeSchema.shape.steps, checks: recipeSchema.shape.checks });

export type Plan = z.output<typeof planSchema>;
export type Definition = z.output<typeof recipeSchema>;
export type InputDefinition = z.output<typeof input>;
export type StepDefinition = z.output<typeof step>;

/** A place in a recipe, such as `["steps", 2, "tool"]`. */
export type Place = readonly PropertyKey[];

/** What is wrong with a recipe, and where. */
export class RecipeError extends Error {
  constructor(
    readonly place: Place,
    readonly reason: string,
  ) {
    super(place.length > 0 ? `${place.map(String).join(".")}: ${reason}` : reason);
  }

  static from(issue: z.core.$ZodIssue, base: Place = [], keys: string[] = []): RecipeError {
    const place = [...base, ...issue.path];
    if (issue.code === "unrecognized_keys")
      return new RecipeError(
        [...place, ...issue.keys.slice(0, 1)],
        `unknown key${keys.length > 0 ? `; there are ${keys.join(", ")}` : ""}`,
      );
    const message = (issue.code === "invalid_key" && issue.issues[0]?.message) || issue.message;
    return new RecipeError(place, message.endsWith("received undefined") ? "is missing" : message);
  }
}
