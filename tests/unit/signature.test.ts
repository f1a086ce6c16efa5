import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import * as z from "zod";
import { inputSchemaOf } from "../../src/router/catalog/catalog.ts";
import { signaturesOf } from "../../src/tool/signature.ts";
import { catalog } from "../support/language.ts";

test("a signature has choices, ranges, defaults, nested shapes and units", () => {
  const input = z.strictObject({
    name: z.string(),
    mode: z.enum(["a", "b"]).default("a"),
    color: z.array(z.number().min(0).max(1)).length(3).optional(),
    rows: z.array(z.strictObject({ pattern: z.string(), on: z.boolean().optional() })),
    gap: z.number().describe("Millimetres"),
  });
  expect(signaturesOf({ input }).annotated).toBe(
    "name, mode:a|b=a, color?:[0..1×3], rows:[{pattern, on?:bool}], gap:num (Millimetres)",
  );
});

test("every signature costs under half of its JSON Schema", () => {
  for (const tool of catalog.tools) {
    const schema = JSON.stringify(inputSchemaOf(tool));
    expect.soft(countTokens(signaturesOf(tool).annotated), tool.name).toBeLessThan(countTokens(schema) / 2);
  }
});
