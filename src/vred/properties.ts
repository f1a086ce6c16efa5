import type * as z from "zod";
import * as backdrops from "./editable/backdrops.ts";
import * as branches from "./editable/branches.ts";
import * as cameras from "./editable/cameras.ts";
import * as lights from "./editable/lights.ts";
import * as materials from "./editable/materials.ts";
import * as metadata from "./editable/metadata.ts";
import * as nodes from "./editable/nodes.ts";
import * as reviewAids from "./editable/review-aids.ts";
import type { CreationRow, PropertyRow } from "./editable/rows.ts";
import * as variants from "./editable/variants.ts";

/** Everything that an edit can set. The bridge's `properties.py` has a getter and a setter for each. */
export const PROPERTIES = {
  ...nodes.properties,
  ...metadata.properties,
  ...materials.properties,
  ...lights.properties,
  ...cameras.properties,
  ...backdrops.properties,
  ...reviewAids.properties,
  ...variants.properties,
};
export type Property = keyof typeof PROPERTIES;
export type Properties = { [P in Property]: z.infer<(typeof PROPERTIES)[P]["value"]> };

/** Everything that an edit can create. The bridge's `creations.py` makes and removes each. */
export const CREATIONS = {
  ...nodes.creations,
  ...branches.creations,
  ...materials.creations,
  ...cameras.creations,
  ...reviewAids.creations,
  ...variants.creations,
} satisfies Record<string, CreationRow>;
export type Creation = keyof typeof CREATIONS;
export type Specs = { [C in Creation]: z.infer<(typeof CREATIONS)[C]["spec"]> };

export function propertiesWhere(test: (row: PropertyRow) => boolean = () => true): Property[] {
  return (Object.keys(PROPERTIES) as Property[]).filter((name) => test(PROPERTIES[name]));
}

/** Each property can be read as a field of the same name. */
export const propertyFields = Object.fromEntries(
  propertiesWhere().map((name) => [name, PROPERTIES[name].value]),
) as {
  [P in Property]: (typeof PROPERTIES)[P]["value"];
};
