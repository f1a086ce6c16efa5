import { isBuiltin } from "node:module";
import { build } from "esbuild";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };

test("`dependencies` lists exactly the packages that the product imports", async () => {
  const { metafile } = await build({
    entryPoints: ["src/**/*.ts"],
    outdir: "unused",
    write: false,
    metafile: true,
    format: "esm",
  });
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports.map(({ path }) => path))
    .filter((path) => !path.startsWith(".") && !isBuiltin(path))
    .map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)![0]);
  expect([...new Set(imported)].sort()).toEqual(Object.keys(manifest.dependencies).sort());
});

test("each dependency has one exact version, so that an audit sees the version that is compiled in", () => {
  for (const [name, version] of Object.entries(manifest.dependencies))
    expect(version, name).toMatch(/^\d+\.\d+\.\d+$/);
});
