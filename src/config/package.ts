import { join } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

// Bundled code runs from dist/, one level below the root; this source file lies two below.
const ROOT = fileURLToPath(new URL(import.meta.url.endsWith(".ts") ? "../.." : "..", import.meta.url));

/** A file that ships with the package. */
export function packageFile(...parts: string[]): string {
  return join(ROOT, ...parts);
}
