import * as z from "zod";
import { linearFromHex } from "../lib/colors.ts";
import { invalid } from "../lib/errors.ts";
import { AXES } from "../lib/geometry/boxes.ts";
import { FORWARD_AXES } from "../lib/geometry/heading.ts";
import type { Vec3 } from "../lib/geometry/types.ts";
import { fromJsonText } from "../lib/json.ts";
import { isWildcard } from "../lib/patterns.ts";
import type { Query, Where } from "../vred/protocol.ts";
import { withKind } from "./kinds.ts";

/** Inputs that several tools share. */

export const text = z.string().max(4000);
export const name = z
  .string()
  .min(1)
  .max(1000)
  .refine((text) => text.trim() !== "", "is blank");
export const variantSetName = withKind(name, { names: "variant_set" });
export const variantGroupName = withKind(name, { names: "variant_group" });
export const viewName = withKind(name, { names: "view" });
export const materialName = withKind(name, { names: "material" });
// A path grows with the depth of its node.
const nodeReference = withKind(z.string().min(1).max(100_000), { names: "node" });
export const uniquePath = nodeReference.describe(
  "Unique path, or a Name or Parent/Name that only one node has",
);
export const uniquePaths = z
  .array(nodeReference)
  .min(1)
  .max(20_000)
  .describe("Unique paths, or each a Name or Parent/Name that only one node has");

export const length = z.number().min(-1e9).max(1e9);

// Some clients reject tuples in a schema.
const triple = (item: z.ZodNumber) => z.array(item).length(3) as unknown as z.ZodType<Vec3, number[]>;
export const vec3 = triple(length);
const COLOR_FORMS = '"#RRGGBB" in sRGB, or [r, g, b] linear from 0 to 1';
const linearColor = triple(z.number().min(0).max(1));
// Some clients reject a choice of types, so the schema says text. The list is taken with or without quotes.
export const color = z
  .unknown()
  .transform((given, context) => {
    const linear = typeof given === "string" ? (linearFromHex(given) ?? fromJsonText(given)) : given;
    const { data } = linearColor.safeParse(linear);
    if (!data) context.addIssue(`must be ${COLOR_FORMS}`);
    return data ?? z.NEVER;
  })
  .meta({ type: "string", description: COLOR_FORMS });

export const force = z.boolean().optional().describe("Overwrite what was changed since. Ask the user first");

export const axis = z
  .string()
  .toLowerCase()
  .pipe(z.enum(AXES))
  .meta({ enum: [...AXES] })
  .optional();
export const forward = z
  .string()
  .toLowerCase()
  .overwrite((axis) => axis.replace("−", "-").replace(/^[xy]$/, "+$&"))
  .pipe(z.enum(FORWARD_AXES))
  .meta({ enum: [...FORWARD_AXES] })
  .optional()
  .describe("Where the model's nose points. Default: as its front and rear parts lie, else -x");

const match = z.enum(["contains", "exact", "wildcard"]);

export const filter = {
  name: text.optional().describe("Letter case is ignored"),
  match: match.optional().describe("Default: wildcard if the name has * or ?, else contains"),
  subtree: uniquePath.optional(),
  type: name.optional().describe("Such as Geometry, Transform, Switch, Group or Light"),
  material: name.optional().describe("Carried, or shown through a switch material or material group"),
  tag: name.optional(),
  metadata: name.optional().describe("KEY=VALUE, or either alone, with * and ?"),
  except: z.array(nodeReference).min(1).max(1000).optional().describe("Nodes to leave out"),
};
const where = z.strictObject(filter);
export type Filter = z.output<typeof where>;

export const nodeSelection = {
  unique_paths: uniquePaths.optional(),
  where: where.optional().describe("The nodes that meet all of these"),
};
export interface NodeSelection {
  unique_paths?: string[];
  where?: Filter;
}

export function whereOf({ name, match, subtree, except, ...rest }: Filter): Where {
  // Every name contains the empty text.
  if (name === "" && match !== "exact")
    throw invalid('name is empty. Give part of a name, or add match: "exact" for the nodes that have none.');
  if (rest.metadata?.trim() === "=") throw invalid("metadata is empty. Give a key, a value or both.");
  const names = name === undefined ? undefined : [name];
  return {
    ...rest,
    names,
    match: match ?? (isWildcard(name ?? "") ? "wildcard" : "contains"),
    under: subtree,
    outside: except,
  };
}

export function selecting({ unique_paths, where }: NodeSelection): Pick<Query, "from" | "refs" | "where"> {
  const { match: _, except, ...conditions } = where ?? {};
  if (except && unique_paths)
    throw invalid("except works on what where finds. Give the group as where.subtree, and no unique_paths.");
  // An empty filter would match the whole scene.
  if (where ? Object.values(conditions).every((each) => each === undefined) : !unique_paths) {
    throw invalid("Give unique_paths, or where with at least one condition.");
  }
  return { from: "nodes", refs: unique_paths, where: where && whereOf(where) };
}
