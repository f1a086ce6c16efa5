import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { BUILT_IN } from "../src/router/catalog/built-in.ts";
import { Catalog, listingOf } from "../src/router/catalog/catalog.ts";
import { jsonSchemas } from "../src/router/payloads.ts";
import { EXTERNAL } from "./bundled.ts";
import { licencesOf } from "./licences.ts";

rmSync("dist", { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: {
    "vred-mcp": "src/cli/main.ts",
    subprocess: "src/rendering/subprocess-main.ts",
    supervisor: "src/rendering/engines/farm/supervisor.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  // Names are kept and positions are mapped, so that a stack trace reads like the source.
  minifyWhitespace: true,
  minifySyntax: true,
  sourcemap: true,
  sourcesContent: false,
  metafile: true,
  // Node prints the whole line of an uncaught error.
  lineLimit: 200,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(EXTERNAL),
  // three's own bundle is one module; its sources let each chunk take only the classes it uses.
  alias: { three: "three/src/Three.js", "three/examples": "three/examples" },
  // The CommonJS dependencies need `require`.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  logLevel: "warning",
});

// esbuild escapes all but regular expressions, and V8 holds a file with one wide character at twice its size.
for (const file of Object.keys(metafile.outputs).filter((name) => name.endsWith(".js"))) {
  const escaped = (wide: string) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0100-\uffff]/g, escaped));
}

// The review page's parts, which each page then holds inline.
await build({
  entryPoints: ["main.ts", "style.css", "viewer.html"].map((file) => `src/rendering/reports/page/${file}`),
  outdir: "dist/page",
  bundle: true,
  minify: true,
  loader: { ".html": "copy" },
  logLevel: "warning",
});

chmodSync("dist/vred-mcp.js", 0o755);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licencesOf(metafile));

const guidedTools = new Catalog(BUILT_IN).listed("llm-guided").map(listingOf);
writeFileSync("dist/guided-tools.json", JSON.stringify(guidedTools));

// The library entry leaves zod outside, so that its schemas combine with a consumer's own.
await build({
  entryPoints: ["src/router/payloads.ts"],
  outdir: "dist",
  bundle: true,
  format: "esm",
  packages: "external",
  logLevel: "warning",
});

mkdirSync("dist/schemas");
for (const [name, schema] of Object.entries(jsonSchemas()))
  writeFileSync(`dist/schemas/${name}.json`, JSON.stringify(schema, null, 2));
