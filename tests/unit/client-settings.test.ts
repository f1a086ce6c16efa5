import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readArguments } from "../../src/cli/call-arguments.ts";
import { readSetting, removeSetting, writeSetting } from "../../src/cli/clients/json-settings.ts";
import { BUILT_IN } from "../../src/router/catalog/built-in.ts";
import { Catalog } from "../../src/router/catalog/catalog.ts";
import { tempFolder } from "../support/cleanup.ts";

function fileWith(content: string | Buffer) {
  const file = join(tempFolder(), "file.json");
  writeFileSync(file, content);
  return file;
}

test.each([
  "",
  "// nothing yet",
  '\ufeff{"servers": {}}',
  '{\n  "servers": {\n    // "old": {}\n  }\n}\n',
  '{\r\n\t"servers": {\r\n\t\t"a": 1, // one\r\n\t\t/* two */ "b": 2, // last\r\n\t},\r\n}',
  '{"servers": {"a": 1 // one\n}, "inputs": []}',
  '{"servers": { // first\n"vred": 0, "a": 1}}',
])("adding and removing a server keeps the rest of %j", (text) => {
  const file = fileWith(text);
  const other = readSetting(file, ["servers", "a"]);
  for (const value of [{ command: "C:\\a b" }, undefined]) {
    if (value) writeSetting(file, ["servers", "vred"], value);
    else removeSetting(file, ["servers", "vred"]);
    expect(readSetting(file, ["servers", "vred"])).toEqual(value);
    expect(readSetting(file, ["servers", "a"])).toBe(other);
    for (const comment of text.match(/\/\/[^\r\n]*|\/\*.*\*\//g) ?? [])
      expect(readFileSync(file, "utf8")).toContain(comment);
  }
});

const catalog = new Catalog(BUILT_IN);
const read = (tool: string, ...words: string[]) => readArguments(words, catalog.get(tool), catalog);

test("arguments come as pairs, as JSON, and as files that PowerShell wrote", async () => {
  for (const list of ["a,b c", "[a, b c]", '["a","b c"]'])
    expect(await read("hide_nodes", `unique_paths=${list}`)).toEqual({ unique_paths: ["a", "b c"] });
  expect(
    await read(
      "rename_nodes",
      "unique_paths=a,b",
      "unique_paths=c",
      "where.name=007",
      "find=x=y",
      "replace=",
    ),
  ).toEqual({
    unique_paths: ["a,b", "c"],
    where: { name: "007" },
    find: "x=y",
    replace: "",
  });
  const json = '{"name": "Tür=車"}\r\n';
  const files = (["utf8", "utf16le"] as const).map(
    (encoding) => `@${fileWith(Buffer.from(`\ufeff${json}`, encoding))}`,
  );
  for (const first of [json, `@${fileWith(json)}`, ...files])
    expect(await read("find_nodes", first, "limit=5")).toEqual({ name: "Tür=車", limit: "5" });

  for (const [words, cause] of [
    [[`@${fileWith(Buffer.from('{"name": "Tür"}', "latin1"))}`], "-Encoding utf8"],
    [["@missing.json"], "cannot be read"],
    [["'{name:", "Door}'"], "name=Door"],
    [["where.name=Front", "Door"], "'Door' is not key=value"],
    [["where.type=Geometry", "where.subtree="], "where.subtree is empty"],
    [['{"where": {"name": "a"}}', "where.name=b"], "given twice"],
    [["__proto__.x=1"], "cannot be an argument"],
  ] as const)
    await expect(read("hide_nodes", ...words)).rejects.toThrow(cause);
});
