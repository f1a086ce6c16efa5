import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/processes.ts";

const LAYERS = [
  "cli",
  "mcp",
  "router",
  "macros",
  "atomic",
  "rendering",
  "scene",
  "tool",
  "changes",
  "vred",
  "simulator",
  "config",
  "lib",
];

test("imports point down the layers, and only src/mcp imports the SDK", () => {
  const folders = readdirSync(join(ROOT, "src"), { withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  expect(folders.map(({ name }) => name).sort()).toEqual(LAYERS.toSorted());
  const files = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".ts"),
  );
  const rankOf = (file: string) => LAYERS.indexOf(file.split(sep)[0]!);
  const isForbidden = (from: string, to: string) => {
    const [own, other] = [rankOf(from), rankOf(to)];
    return (other >= 0 && other < own) || (LAYERS[own] === "macros" && LAYERS[other] === "atomic");
  };
  const upward = files.flatMap((file) => {
    const source = readFileSync(join(ROOT, "src", file), "utf8");
    const imports = [...source.matchAll(/(?:from |import\()"([^"]+)"/g)].map((found) => found[1]!);
    const isWrong = (path: string) =>
      path.endsWith(".ts")
        ? isForbidden(file, join(dirname(file), path))
        : path.startsWith("@modelcontextprotocol/") && LAYERS[rankOf(file)] !== "mcp";
    return imports.filter(isWrong).map((path) => `${file} imports ${path}`);
  });
  expect(upward).toEqual([]);
});

test("atomic/ declares tools, and leaves their functions to the layers below", () => {
  const folder = join(ROOT, "src", "atomic");
  const definesFunction = (file: string) =>
    /^(export )?(async )?function/m.test(readFileSync(join(folder, file), "utf8"));
  expect(readdirSync(folder).filter(definesFunction)).toEqual([]);
});
