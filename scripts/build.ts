import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });

await build({
  entryPoints: { "vred-mcp": "src/cli/main.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  // Node prints the whole line of an uncaught error.
  lineLimit: 200,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["sharp"],
  // three's own bundle is one module; its sources let each chunk take only the classes it uses.
  alias: { three: "three/src/Three.js" },
  // The CommonJS dependencies need `require`, and write-file-atomic a `__filename` to hash.
  define: { __filename: "import.meta.url" },
  banner: {
    js: '#!/usr/bin/env node\nimport{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
  logLevel: "warning",
});

chmodSync("dist/vred-mcp.js", 0o755);
