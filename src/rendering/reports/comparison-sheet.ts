import { datedStem, hostPath } from "../../config/folders.ts";
import { forAgent } from "../../lib/images/images.ts";
import type { Context } from "../../tool/tool.ts";
import { savePicture } from "../pictures.ts";
import { contactSheet, type Tile } from "./contact-sheet.ts";

/** Saves two pictures and their difference as one sheet, shows it to the agent, and gives its path. */
export async function presentComparison(
  context: Context,
  label: string,
  tiles: Tile[],
  aspect: number,
): Promise<string> {
  const sheet = await contactSheet(tiles, 2, aspect);
  const file = await savePicture(sheet, `${datedStem(context.settings, label)}.jpg`);
  context.attach({ ...(await forAgent(sheet)), file });
  return hostPath(context.settings, file);
}
