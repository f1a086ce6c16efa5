import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { createFresh, hostPath, outputPath } from "../config/folders.ts";
import type { Json } from "../lib/errors.ts";
import { forAgent, inFormatOf, PICTURE_EXTENSIONS } from "../lib/images/images.ts";
import { unlessEmpty } from "../lib/lists.ts";
import { name } from "../tool/inputs.ts";
import type { Context } from "../tool/tool.ts";
import type { Picture } from "./capture.ts";
import { areVerified, checkPicture, remarksOn } from "./checks.ts";

/** Saves and shows single pictures. */

const inOutputFolder = (endings: string) =>
  name.optional().describe(`A ${endings} file in the output folder; a taken name gets a number`);
export const imagePath = inOutputFolder(".png, .jpg, .tif, .exr or .webp");
export const screenshotPath = inOutputFolder(".png, .jpg, .tif or .webp");
export const SCREENSHOT_EXTENSIONS = PICTURE_EXTENSIONS.filter((extension) => extension !== ".exr");

export function checkedPath(
  { settings }: Context,
  given: string | undefined,
  extensions = PICTURE_EXTENSIONS,
): string | undefined {
  return given === undefined ? undefined : outputPath(settings, given, extensions);
}

/** Writes a picture in the format that the path names, never over an earlier file. */
export async function savePicture(bytes: Buffer, path: string): Promise<string> {
  const encoded = await inFormatOf(path, bytes);
  return createFresh(path, (fresh) => writeFileSync(fresh, encoded, { flag: "wx" }));
}

export function renamedTo(saved: string | undefined, wanted: string | undefined): string[] {
  return wanted && saved && saved !== wanted
    ? [`The name was taken, so the file is '${basename(saved)}'.`]
    : [];
}

/** Checks a picture, shows it to the agent, and saves it if there is a path. */
export async function presentPicture(context: Context, picture: Picture, path?: string): Promise<Json> {
  const checked = await checkPicture(context.vred, picture);
  context.attach(await forAgent(picture.bytes));
  const saved = path && (await savePicture(picture.bytes, path));
  return {
    verified: saved ? areVerified(checked) : undefined,
    warnings: unlessEmpty([...remarksOn(checked), ...renamedTo(saved, path)]),
    width: checked.width,
    height: checked.height,
    path: saved && hostPath(context.settings, saved),
    blank: checked.blank || undefined,
  };
}
