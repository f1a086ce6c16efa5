import * as z from "zod";
import { NOT_STORED, property } from "./rows.ts";

/** A node's own tags and entries. Those of a shared metadata set belong to other objects too. */

const entry = z
  .object({
    key: z.string(),
    value: z.unknown(),
    /** Where JSON loses it: a whole number that is a `float`, or some `other` value given as its text. */
    stored_as: z.enum(["float", "other"]).optional(),
  })
  .meta({ title: "MetadataEntry" });
export type Entry = z.infer<typeof entry>;

/** In any order, and without rounding: a part number is no measurement. */
function sameMembers<T>(textOf: (item: T) => string) {
  const texts = (items: T[]) => JSON.stringify(items.map(textOf).sort());
  return (a: T[], b: T[]) => texts(a) === texts(b);
}

const COLUMNS = { ...NOT_STORED, sharedByClones: true } as const;

export const properties = {
  own_tags: property({
    ...COLUMNS,
    value: z.array(z.string()),
    label: "tags",
    compare: sameMembers<string>((tag) => tag),
  }),
  own_entries: property({
    ...COLUMNS,
    value: z.array(entry),
    label: "metadata",
    compare: sameMembers<Entry>(({ key, value }) => JSON.stringify([key, value])),
  }),
};
