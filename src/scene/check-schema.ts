import * as z from "zod";
import { RELATIONS } from "../lib/geometry/relations.ts";
import { fromJsonText } from "../lib/json.ts";
import { name, uniquePaths } from "../tool/inputs.ts";

/** Statements about the scene, as a goal, a plan or a recipe writes them. */

/** An expected value, also as JSON text, with one message for all that can be wrong with it. */
function expecting<T>(schema: z.ZodType<T>, what: string) {
  return z.unknown().transform((given, context): T => {
    const parsed = schema.safeParse(typeof given === "string" ? fromJsonText(given) : given);
    if (!parsed.success) context.addIssue({ code: "custom", message: `must be ${what}` });
    return parsed.data as T;
  });
}

const distance = z.number().min(0);
const axes = z
  .array(z.number().nullable())
  .length(3)
  .refine((values) => values.some((value) => value !== null));
const range = z
  .strictObject({ min: distance.optional(), max: distance.optional() })
  .refine(({ min, max }) => (min ?? max) !== undefined && (min ?? 0) <= (max ?? Infinity));

const common = { id: name, unique_paths: uniquePaths, tolerance: distance.optional() };

export const checkSchema = z.discriminatedUnion(
  "kind",
  [
    z.strictObject({
      ...common,
      kind: z.literal("visible"),
      expected: expecting(z.boolean(), "true or false"),
    }),
    z.strictObject({
      ...common,
      kind: z.literal("position"),
      expected: expecting(
        axes,
        "the world centre [x, y, z] in mm, with null for an axis that may be anything",
      ),
    }),
    z.strictObject({
      ...common,
      kind: z.literal("size"),
      expected: expecting(axes, "the world size [x, y, z] in mm, with null for an axis that may be anything"),
    }),
    z.strictObject({
      ...common,
      kind: z.literal("gap"),
      unique_paths: uniquePaths.length(2, "must be the two parts that the gap is between"),
      expected: expecting(
        z.union([distance, range, z.enum(RELATIONS)]),
        `a distance in mm, {min, max}, or one of ${RELATIONS.join(", ")}`,
      ),
    }),
    z.strictObject({
      ...common,
      kind: z.literal("material"),
      expected: z.string("must be a material's name").min(1),
    }),
    z.strictObject({
      ...common,
      kind: z.literal("in_frame"),
      expected: expecting(
        z.union([z.boolean(), z.literal("partly")]),
        "true (wholly in frame), false (not at all) or partly",
      ),
    }),
  ],
  { error: "must be a check of kind visible, position, size, gap, material or in_frame" },
);

export type Check = z.output<typeof checkSchema>;
export type TrackedCheck = Check & { status: "pending" | "passed" | "failed" | "stale" | "waived" };
