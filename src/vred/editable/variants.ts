import * as z from "zod";
import { targetSchema } from "../target.ts";
import { components } from "./nodes.ts";
import { NOT_STORED, property } from "./rows.ts";

/** A state is pinned to one `item`, or has a `search` for its targets. */
const storedState = z
  .object({
    type: z.string(),
    item: targetSchema.optional(),
    search: z.object({ method: z.string(), text: z.string() }).optional(),
    value: z.string(),
    /** Its options in VRED. A state that is only planned has none yet. */
    details: z.record(z.string(), z.unknown()).optional(),
  })
  .meta({ title: "StoredState" });
export type StoredState = z.infer<typeof storedState>;

function sameState(a: StoredState, b: StoredState | undefined): boolean {
  const key = ({ type, item, search, value, details }: StoredState) =>
    JSON.stringify([type, item?.id, search?.method, search?.text, value, a.details && b?.details && details]);
  return b !== undefined && key(a) === key(b);
}

export const properties = {
  /** Absent without vrVariantService, as is `includes`. In the order of the field `states`. */
  variant_states: property({
    ...NOT_STORED,
    value: z.array(storedState),
    label: "states",
    compare: (a, b) => a.length === b.length && a.every((state, at) => sameState(state, b[at])),
    sharedByClones: false,
  }),
  includes: property({
    ...NOT_STORED,
    value: z.array(targetSchema),
    label: "included sets",
    compare: "exact",
    sharedByClones: false,
  }),
  /** `groups` lists all that there were, so that going back removes those that the move made. */
  grouping: property({
    ...NOT_STORED,
    value: z.object({
      path: z.string().nullable(),
      index: z.int().optional(),
      groups: z.array(z.string()).optional(),
    }),
    label: "group",
    compare: (a, b) => a.path === b.path,
    sharedByClones: false,
  }),
  /** A node's transform variants. */
  poses: property({
    ...NOT_STORED,
    value: z.array(z.object({ name: z.string(), transform: components })),
    label: "poses",
    compare: "exact",
    sharedByClones: true,
  }),
};

export const creations = {
  variant_set: {
    kind: "variant_set",
    spec: z.object({
      name: z.string(),
      group: z.string().nullish(),
      includes: z.array(targetSchema).optional(),
      states: z.array(z.object({ type: z.string(), item: targetSchema, value: z.string() })),
    }),
  },
} as const;
