import * as z from "zod";
import { propertyFields } from "./properties.ts";
import { markFields } from "./topics/marks.ts";
import { materialFields } from "./topics/materials.ts";
import { nodeFields } from "./topics/nodes.ts";
import { sceneFields } from "./topics/scene.ts";
import { variantFields } from "./topics/variants.ts";

/** What a query can ask of each row. An optional field is absent where it does not apply. */
export const fieldsSchema = z.object({
  ...markFields,
  ...propertyFields,
  ...materialFields,
  ...nodeFields,
  ...sceneFields,
  ...variantFields,
});

export type Fields = z.output<typeof fieldsSchema>;
export type Field = keyof Fields;
