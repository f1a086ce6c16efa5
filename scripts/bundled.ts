/**
 * The dependencies that are compiled into the command, because it needs them to start or to answer its first
 * call, and loading their many files would double that time. The others load from node_modules when needed.
 */
import manifest from "../package.json" with { type: "json" };

const BUNDLED = [
  "@modelcontextprotocol/client",
  "@modelcontextprotocol/server",
  "commander",
  "env-paths",
  "fastest-levenshtein",
  "lru-cache",
  "minisearch",
  "pino",
  "proper-lockfile",
  "stemmer",
  "three",
  "three-mesh-bvh",
  "xstate",
  "zod",
];

/** The dependencies that the built command loads from node_modules, with their versions. */
export const EXTERNAL = Object.fromEntries(
  Object.entries(manifest.dependencies).filter(([name]) => !BUNDLED.includes(name)),
);
