import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../../lib/storage/disk.ts";

/** The value of VRED_EXECUTABLE that starts the simulator with VRED's command line. */
export const SIMULATOR = "simulator";

/** VRED's own number is the year less 2008, so this is VRED 2025. */
export const FIRST_VERSION = 17;

/** Pro comes first, since Core has no window. */
const PROGRAMS = ["VREDPro.exe", "VREDCore.exe", "VREDCore"];

interface Installation {
  version: number;
  /** The folder that holds the program. */
  folder: string;
}

function inUsualFolders(): Installation[] {
  const { ProgramFiles } = process.env;
  const [root, bin] = ProgramFiles ? [ProgramFiles, join("bin", "WIN64")] : ["/opt", "bin"];
  return namesIn(join(root, "Autodesk")).map((name) => ({
    version: Number(/^VRED(?:Pro|Core|Cluster)-(\d+\.\d+)$/.exec(name)?.[1]),
    folder: join(root, "Autodesk", name, bin),
  }));
}

/** Only the registry knows of an installation on another drive. */
function inRegistry(): Installation[] {
  if (process.platform !== "win32") return [];
  const query = ["query", "HKLM\\SOFTWARE\\Autodesk\\VREDPro", "/s", "/v", "VREDLocation"];
  return parseRegistry(spawnSync("reg.exe", query, { encoding: "utf8", timeout: 15_000 }).stdout ?? "");
}

export function parseRegistry(listing: string): Installation[] {
  const entries = listing.matchAll(/\\(\d+\.\d+)[^\\\n]*\n\s+VREDLocation\s+REG_SZ\s+(.*\S)/g);
  return [...entries].map(([, version, folder = ""]) => ({ version: Number(version), folder }));
}

/** The newest VRED Pro on this machine, or else the newest Core. */
export function findExecutable(): string | undefined {
  const installations = [...inUsualFolders(), ...inRegistry()]
    .filter(({ version }) => version >= FIRST_VERSION)
    .sort((a, b) => b.version - a.version);
  return PROGRAMS.flatMap((name) => installations.map(({ folder }) => join(folder, name))).find((file) =>
    existsSync(file),
  );
}
