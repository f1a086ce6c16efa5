import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { StartError } from "../lib/errors.ts";
import { unique } from "../lib/lists.ts";
import { namesIn } from "../lib/storage/disk.ts";
import { FIRST_VERSION } from "../vred/launch/executable.ts";

const ASK_WINDOWS =
  "[Console]::OutputEncoding = [Text.Encoding]::UTF8; [Environment]::GetFolderPath('MyDocuments')";

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function existingFolder(path: string, option: string): string {
  if (!path.trim() || !isFolder(path))
    throw new StartError(`${option} needs a folder, and '${path}' is none.`);
  return resolve(path);
}

/** Only Windows knows where Documents has been moved, and what it is called in the user's language. */
function windowsDocuments(): string[] {
  if (process.platform !== "win32") return [];
  try {
    const options = { encoding: "utf8", timeout: 15_000, stdio: "pipe" } as const;
    return [execFileSync("powershell.exe", ["-NoProfile", "-Command", ASK_WINDOWS], options).trim()];
  } catch {
    // Many studios block PowerShell; the usual places remain.
    return [];
  }
}

export function documentFolders(): string[] {
  const { OneDrive, OneDriveCommercial } = process.env;
  const usual = [homedir(), OneDrive, OneDriveCommercial].map((base) => base && join(base, "Documents"));
  return unique([...windowsDocuments(), ...usual].flatMap((folder) => folder || []));
}

/** The ScriptPlugins folder of each VRED, 2025 or later, that has been started by this user. */
export function findPluginFolders(documents: string[]): string[] {
  return documents
    .map((folder) => join(folder, "Autodesk"))
    .filter(isFolder)
    .flatMap((autodesk) =>
      namesIn(autodesk)
        .filter((name) => Number(/^VRED-(\d+)\.\d+$/.exec(name)?.[1]) >= FIRST_VERSION)
        .map((name) => join(autodesk, name, "ScriptPlugins")),
    );
}
