import { writeFileSync } from "node:fs";
import * as z from "zod";
import { packageFile } from "../src/config/package.ts";
import { recipeSchema } from "../src/macros/plans/format.ts";

export const RECIPE_SCHEMA_FILE = packageFile("examples", "recipes", "recipe.schema.json");

export function recipeJsonSchema(): object {
  return z.toJSONSchema(recipeSchema, { io: "input", target: "draft-7" });
}

if (process.argv[1] === import.meta.filename) {
  writeFileSync(RECIPE_SCHEMA_FILE, `${JSON.stringify(recipeJsonSchema(), null, 2)}\n`);
}
