import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { join, sep } from "node:path";
import { zipSync } from "fflate";
import { packageFile } from "../config/package.ts";
import { namesIn, writeWhole } from "../lib/storage/disk.ts";

const PACKAGE = "vred_mcp_bridge";
export const ENTRY = "vred_mcp_plugin.py";
// In the entry file's first line, and the name of an empty member of the zip: no other file is ever touched.
const MARK = "written-by-vred-mcp-install";

export type FileState = "current" | "outdated" | "missing" | "foreign";

/** ASCII only, since the encoding in which VRED reads a plug-in is not documented. */
export function pythonLiteral(text: string): string {
  const escaped = text
    .replace(/["\\]/g, "\\$&")
    .replace(/[^ -~]/gu, (character) => `\\U${character.codePointAt(0)?.toString(16).padStart(8, "0")}`);
  return `"${escaped}"`;
}

export function bridgeSources(): [file: string, source: Buffer][] {
  const folder = packageFile("vred_bridge", PACKAGE);
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".py"))
    .sort()
    .map((name) => [`${PACKAGE}/${name.replaceAll(sep, "/")}`, readFileSync(join(folder, name))]);
}

/** VRED runs every loose .py below its plug-in folder, so the package goes in a zip. */
function zippedBridge(): Buffer {
  // With a fixed date, the same source gives the same bytes.
  const options = { mtime: new Date(2027, 0, 1) };
  return Buffer.from(zipSync({ [MARK]: new Uint8Array(), ...Object.fromEntries(bridgeSources()) }, options));
}

/** The two files that `install` puts below one of VRED's plug-in folders. */
export class PluginFiles {
  readonly folder: string;
  readonly entry: string;
  readonly zip: string;

  constructor(
    plugins: string,
    private readonly home: string,
  ) {
    this.folder = join(plugins, "vred-mcp");
    this.entry = join(this.folder, ENTRY);
    this.zip = join(this.folder, `${PACKAGE}.zip`);
  }

  /** The line for VRED's Terminal that loads the bridge by hand. */
  get terminalLine(): string {
    return `import runpy; _ = runpy.run_path(${pythonLiteral(this.entry)})`;
  }

  states(): { file: string; state: FileState }[] {
    return this.contents().map(([file, wanted]) => {
      if (!existsSync(file)) return { file, state: "missing" };
      const found = readFileSync(file);
      if (!found.includes(MARK)) return { file, state: "foreign" };
      return { file, state: found.equals(wanted) ? "current" : "outdated" };
    });
  }

  write(): void {
    mkdirSync(this.folder, { recursive: true });
    for (const [file, content] of this.contents()) writeWhole(file, content);
  }

  /** Returns the files removed. */
  remove(): string[] {
    const own = this.states().filter(({ state }) => state === "current" || state === "outdated");
    for (const { file } of own) rmSync(file);
    if (own.length > 0 && namesIn(this.folder).length === 0) rmdirSync(this.folder);
    return own.map(({ file }) => file);
  }

  private contents(): [file: string, content: Buffer][] {
    const values: Record<string, string> = { PACKAGE_PATH: this.zip, HOME: this.home };
    const source = readFileSync(packageFile("vred_bridge", ENTRY), "utf8").replace(
      /^(PACKAGE_PATH|HOME) = ""/gm,
      (_, name) => `${name} = ${pythonLiteral(values[name] ?? "")}`,
    );
    return [
      [this.zip, zippedBridge()],
      [this.entry, Buffer.from(`# ${MARK}: the next install replaces this file.\n${source}`)],
    ];
  }
}
