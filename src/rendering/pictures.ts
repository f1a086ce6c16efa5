import { writeFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { createFresh, hostPath, outputPath } from "../config/folders.ts";
import type { Json } from "../lib/errors.ts";
import { forAgent, inFormatOf, PICTURE_EXTENSIONS } from "../lib/images/images.ts";
import { unlessEmpty } from "../lib/lists.ts";
import { name } from "../tool/inputs.ts";
import type { Context } from "../tool/tool.ts";
import type { Picture } from "./capture.ts";
import { areVerified, checkPicture, remarksOn } from "./checks.ts";
import type { Shot } from "./shots.ts";

/** Saves and shows single pictures. */

export const path = name
  .optional()
  .describe("A .png, .jpg, .tif or .webp file in the output folder; a taken name gets a number");

export function checkedPath({ settings }: Context, given: string | undefined): string | undefined {
  return given === undefined ? undefined : outputPath(settings, given, PICTURE_EXTENSIONS);
}

/** Writes a picture in the format that the path names, never over an earlier file. */
export async function savePicture(bytes: Buffer, path: string): Promise<string> {
  const [extension, encoded] = [extname(path), await inFormatOf(path, bytes)];
  return createFresh(path.slice(0, -extension.length), extension, (fresh) =>
    writeFileSync(fresh, encoded, { flag: "wx" }),
  );
}

interface Presentation {
  /** The user's own. */
  path?: string;
  /** Where to save it without one. */
  fallback?: string;
  shot?: Shot;
  warnings?: string[];
}

/** Checks a picture, shows it to the agent, and saves it if there is a path. */
export async function presentPicture(
  context: Context,
  picture: Picture,
  { path, fallback, shot, warnings = [] }: Presentation = {},
): Promise<Json> {
  const checked = await checkPicture(context.vred, picture, shot);
  context.attach(await forAgent(picture.bytes));
  const file = path ?? fallback;
  const saved = file && (await savePicture(picture.bytes, file));
  const renamed =
    path && saved && saved !== path ? [`The name was taken, so the file is '${basename(saved)}'.`] : [];
  return {
    verified: saved ? areVerified(checked) : undefined,
    warnings: unlessEmpty([...remarksOn(checked), ...renamed, ...warnings]),
    skipped: unlessEmpty(shot?.skipped ?? []),
    width: checked.width,
    height: checked.height,
    path: saved && hostPath(context.settings, saved),
    blank: checked.blank || undefined,
  };
}
