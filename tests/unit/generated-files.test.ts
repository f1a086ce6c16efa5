import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RECIPE_SCHEMA_FILE, recipeJsonSchema } from "../../scripts/recipe-schema.ts";
import { SKILL_FILE, skill } from "../../scripts/skill.ts";
import { toolReference } from "../../scripts/tool-reference.ts";
import { VERSION } from "../../src/config/package.ts";
import { ROOT } from "../support/processes.ts";

test("the tool reference is current; `npm run docs` writes it", () => {
  expect(readFileSync(join(ROOT, "_docs/tools.md"), "utf8")).toBe(toolReference());
});

test("the JSON Schema for editors is current; `npm run docs` writes it", () => {
  expect(JSON.parse(readFileSync(RECIPE_SCHEMA_FILE, "utf8"))).toEqual(recipeJsonSchema());
});

test("the plug-in's skill is current; `npm run docs` writes it", async () => {
  expect(readFileSync(SKILL_FILE, "utf8")).toBe(await skill());
  for (const file of [".claude-plugin/plugin.json", "gemini-extension.json"])
    expect(JSON.parse(readFileSync(join(ROOT, "plugin", file), "utf8")).version, file).toBe(VERSION);
});
