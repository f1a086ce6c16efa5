import fc from "fast-check";
import { expect, test } from "vitest";
import { pythonLiteral } from "../../src/cli/plugin-files.ts";
import { pythonJson } from "../support/python.ts";

test("Python reads any path back from its literal", () => {
  const paths = fc.sample(fc.string({ unit: "binary" }), { seed: 6, numRuns: 300 });
  paths.push("C:\\Users\\new\\U0001\\", '"; import os #', "line\nbreak");
  const code = "import ast, json, sys; print(json.dumps([ast.literal_eval(line) for line in sys.stdin]))";
  expect(pythonJson(code, paths.map(pythonLiteral).join("\n"))).toEqual(paths);
});
