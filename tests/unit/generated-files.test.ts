import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RECIPE_SCHEMA_FILE, recipeJsonSchema } from "../../scripts/recipe-schema.ts";
import { toolReference } from "../../scripts/tool-reference.ts";
import { ROOT } from "../support/processes.ts";

test("the tool reference is current; `npm run docs` writes it", () => {
  expect(readFileSync(join(ROOT, "_docs/tools.md"), "utf8")).toBe(toolReference());
});

test("the JSON Schema for editors is current; `npm run docs` writes it", () => {
  expect(JSON.parse(readFileSync(RECIPE_SCHEMA_FILE, "utf8"))).toEqual(recipeJsonSchema());
});
