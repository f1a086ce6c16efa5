import { existsSync, statSync } from "node:fs";
import { join, parse } from "node:path";
import type { Settings } from "../../config/settings.ts";
import { messageOf } from "../../lib/errors.ts";
import { namesIn } from "../../lib/storage/disk.ts";
import type { Fault } from "../../tool/naming.ts";

const MAX_FILES = 200;

export interface RecipeFile {
  name: string;
  file: string;
  size: number;
  /** Differs once the file has been written again. */
  stamp: string;
}

export function ownRecipeFolder({ VRED_MCP_HOME }: Settings): string {
  return join(VRED_MCP_HOME, "recipes");
}

function filesIn(folder: string): RecipeFile[] {
  const names = namesIn(folder).filter((name) => /^[^.~].*\.ya?ml$/i.test(name));
  if (names.length > MAX_FILES) throw new Error(`a folder holds at most ${MAX_FILES} recipes`);
  return names.sort().flatMap((each) => {
    const file = join(folder, each);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return [];
    const name = parse(each).name.toLowerCase().replace(/[ -]+/g, "_");
    return { name, file, size: stats.size, stamp: `${stats.mtimeMs} ${stats.ctimeMs}` };
  });
}

/** The user's own recipes, then the team's. It opens no file. */
export function listRecipeFiles(settings: Settings): { files: RecipeFile[]; faults: Fault[] } {
  const team = settings.VRED_RECIPES_DIR;
  const faults: Fault[] = [];
  const files = [...new Set([ownRecipeFolder(settings), team])].flatMap((folder) => {
    try {
      if (folder && folder === team && !existsSync(team)) throw new Error("VRED_RECIPES_DIR does not exist");
      return folder ? filesIn(folder) : [];
    } catch (error) {
      faults.push({ name: "", file: folder ?? "", message: messageOf(error) });
      return [];
    }
  });
  return { files, faults };
}
