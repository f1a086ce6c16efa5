import * as z from "zod";
import { slot } from "../edits.ts";
import { type Field, type Fields, fieldsSchema } from "../fields.ts";
import type { Target } from "../protocol.ts";
import { targetSchema } from "../target.ts";
import type { Operations } from "./topic.ts";

const names = z.array(z.string()).readonly();

const where = z
  .object({
    /** Any of these, in any letter case. */
    names: z.array(z.string()),
    match: z.enum(["contains", "exact", "wildcard"]),
    under: z.string(),
    type: z.string(),
    material: z.string(),
    /** The material may be any choice of a switch material, not only the chosen one. */
    any_choice: z.boolean(),
    tag: z.string(),
    /** KEY=VALUE, or one text for either. Each is matched whole, with * and ?. */
    metadata: z.string(),
    /** Leaves out these nodes, what is in them and what holds them. */
    outside: z.array(z.string()),
  })
  .partial()
  .meta({ title: "Where" });
export type Where = z.output<typeof where>;

const pinnedNodes = z.record(z.string(), targetSchema.pick({ id: true, type: true }).meta({ title: "Pin" }));

const query = z
  .object({
    /** `nodes` alone is the root. */
    from: z.enum([
      "scene",
      "nodes",
      "selection",
      "mirrored",
      "discarded",
      "lights",
      "references",
      "materials",
      "selected_materials",
      "environment",
      "cameras",
      "active_camera",
      "viewpoints",
      "annotations",
      "sceneplates",
      "variant_sets",
    ]),
    /** Unique paths or unshared names: one row each, in this order. */
    refs: names.optional(),
    /** Otherwise only its present path leads to a discarded node. */
    discarded_too: z.boolean().optional(),
    /** The nodes at these unique paths. Any other text is passed over. */
    paths: names.optional(),
    where: where.optional(),
    targets: z.array(targetSchema).readonly().optional(),
    /** The root, and what lies below it through nodes of these names, or of the names along these paths. */
    through: z.object({ names, paths: names }).optional(),
    /** Narrows a collection other than `nodes` to these names. */
    named: names.optional(),
    /** A reference that names no single node gives an empty table with a `refusal`, and the read goes on. */
    optional: z.boolean().optional(),
    /** Before `expand`, replaces the nodes by their children with geometry, from below single-child wrappers. */
    parts: z.object({ offset: z.int(), limit: z.int() }).partial().optional(),
    /**
     * Replaces the nodes by their `subtree` (themselves included), the geometry `shown` in them, their
     * `ancestors`, their `surroundings` (ancestors and the children of those) or their `materials`, all or the
     * `worn_materials`; by the `pieces` that each comes apart into, or the `carriers` whose transforms move it.
     * `meshes_above_parts` is the geometry that `parts` passes on its way down.
     * `tree` is the subtree of one node, at fewer calls to VRED.
     */
    expand: z
      .enum([
        "subtree",
        "tree",
        "shown",
        "ancestors",
        "surroundings",
        "materials",
        "worn_materials",
        "pieces",
        "carriers",
        "meshes_above_parts",
      ])
      .optional(),
    /** For `shown`: a shell is one row with one mesh, unless some of its surfaces are hidden or moved. */
    whole_shells: z.boolean().optional(),
    /** Narrows `shown` to the geometry whose box one of these rays meets. Each is an origin and a direction. */
    along: z.array(z.array(z.number())).optional(),
    /** Or to that whose box may reach into one of these spaces: the positive side of planes `x, y, z, offset`. */
    within: z.array(z.array(z.array(z.number()))).optional(),
    /** For `shown`: the ids of branches to leave out. */
    without: z.array(z.int()).optional(),
    depth: z.int().optional(),
    /** For `tree` and `shown`: deeper rows are `pathless`, with their name for a path. */
    path_depth: z.int().optional(),
    /** For any other nodes, if they are only to be told apart by id: all rows are `pathless`. */
    pathless: z.boolean().optional(),
    fields: z
      .array(fieldsSchema.keyof().meta({ title: "FieldName" }))
      .readonly()
      .optional(),
    /** Needed with `mesh`, which is left out of every row if the rows have more triangles. */
    max_triangles: z.int().optional(),
    /** With more rows than this, only their total is given. */
    max_rows: z.int().optional(),
    offset: z.int().optional(),
    limit: z.int().optional(),
    /** Nodes to use by id in place of these references. */
    pinned: pinnedNodes.optional(),
    /** The rows will be stored, so the bridge follows their objects through saves and loads. */
    follow: z.boolean().optional(),
    /** Asks for the table's `resolved`. */
    trace: z.boolean().optional(),
    /** Asks for the table's `parents`. A unique path's format is undocumented, so it never tells kinship. */
    kinship: z.boolean().optional(),
  })
  .meta({ title: "Query" });
export type Query = z.output<typeof query>;

/** Reads one property of each recorded target, by id. */
const valuesQuery = z.object({ slots: z.array(slot).readonly() }).meta({ title: "ValuesQuery" });
export type ValuesQuery = z.output<typeof valuesQuery>;

const resolved = z
  .object({
    nodes: pinnedNodes,
    /** The id and name of all that `where`, `named` or the selection gave, or of the named switches' `choices`. */
    matches: z.array(z.tuple([z.int(), z.string()])).optional(),
  })
  .meta({ title: "Resolved" });
export type Resolved = z.output<typeof resolved>;

const table = z
  .object({
    total: z.int(),
    rows: z.array(z.unknown()),
    refusal: z.string().optional(),
    resolved: resolved.optional(),
    /** The id of each row and of each of its ancestors, with that of its parent. */
    parents: z.array(z.tuple([z.int(), z.int()])).optional(),
  })
  .meta({ title: "Table" });
export type Table<R> = Omit<z.output<typeof table>, "rows"> & { rows: R[] };

export type Row<F extends Field = never> = Target & Pick<Fields, F>;

/** A table's rows follow from its query. */
export type TableOf<Q> = Q extends ValuesQuery
  ? Table<{ target: Target; value: unknown } | null>
  : Table<
      Row<Q extends { fields: readonly (infer F extends Field)[] } ? F : never> &
        (Q extends { expand: "shown" } ? { under: number } : unknown) &
        (Q extends { expand: "tree" } ? { pathless?: boolean } : unknown)
    >;

export const readingOperations = {
  read: {
    args: z.record(z.string(), z.union([query, valuesQuery])),
    result: z.record(z.string(), table),
    repeatable: true,
  },
} satisfies Operations;
