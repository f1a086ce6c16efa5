import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { packageFile } from "../config/package.ts";
import { unique } from "../lib/lists.ts";
import { bridgeSources, ENTRY } from "./plugin-files.ts";
import { findPython } from "./python.ts";

export const SANDBOX_NOTE =
  "VRED's Python sandbox is on by default, and will stop most first runs: in one report from VRED 2027.1, " +
  "no plug-in loaded under it at all, and nothing said so. Start VRED with `vred-mcp launch`, which lifts the " +
  "sandbox for that one process. Scripts in its scenes can then use your files and the network without asking.";

export const ALLOW_LIST_NOTE =
  "The alternative, which nobody has tried, is to keep the sandbox and add every module that the bridge " +
  "loads to Allowed Modules in Edit > Preferences > Script. That opens those modules to the scripts of any " +
  "scene, for good. `vred-mcp doctor --allow-list` prints them, one a line.";

export const EDITION_NOTE = "VRED Design cannot run plug-ins, so the bridge needs VRED Pro or Core.";

const IMPORT = /^ *(?:import ([\w.]+)|from (\w[\w.]*) import ([\w, ]*))|import_module\("([\w.]+)"\)/gm;
const LIST_LOADED = `
import sys
for name, *members in (each.replace(",", " ").split() for each in sys.argv[1:]):
    if name.partition(".")[0] in sys.stdlib_module_names: __import__(name, fromlist=members)
print(*(name for name in sys.modules if name != "__main__"))`;

/** What those of the standard library import in turn. VRED's own Python cannot be asked, so another is. */
function loadedWith(imports: string[]): string[] {
  try {
    const python = findPython(process.env.VRED_PYTHON);
    const { stdout } = spawnSync(python, ["-I", "-S", "-c", LIST_LOADED, ...imports], { encoding: "utf8" });
    return stdout.match(/\S+/g) ?? [];
  } catch {
    console.error(
      "vred-mcp: without Python 3.11 here, the list lacks what the standard modules import in turn.",
    );
    return [];
  }
}

/** Every module that the bridge is made of or imports. */
export function allowList(): string[] {
  const sources = bridgeSources();
  const own = sources.map(([file]) => file.replace(/(\/__init__)?\.py$/, "").replaceAll("/", "."));
  const code = [readFileSync(packageFile("vred_bridge", ENTRY)), ...sources.map(([, source]) => source)];
  // Each is a module's name, and then what is taken from it.
  const imports = unique([...code.join("\n").matchAll(IMPORT)].map(([, ...parts]) => parts.join(" ").trim()));
  const imported = imports.map((each) => each.replace(/ .*/, ""));
  // zipimport and zlib read the installed bridge.
  return unique([...own, ...imported, ...loadedWith(imports), "zipimport", "zlib"]).sort();
}
