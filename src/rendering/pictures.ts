import { writeFileSync } from "node:fs";
import { extname } from "node:path";
import { createFresh, hostPath } from "../config/folders.ts";
import type { Json } from "../lib/errors.ts";
import { extensionOf, forAgent, inspect, openImage } from "../lib/images/images.ts";
import { name } from "../tool/inputs.ts";
import type { Context } from "../tool/tool.ts";
import { BLANK_WARNING } from "./shots.ts";

export const path = name
  .optional()
  .describe("A .png or .jpg file in the output folder; a taken name gets a number");

/** Writes a picture in the format that the path names, never over an earlier file. */
export async function savePicture(bytes: Buffer, path: string): Promise<string> {
  const extension = extname(path);
  const format = extension.toLowerCase() === ".png" ? ".png" : ".jpg";
  const encoded =
    format === extensionOf(bytes)
      ? bytes
      : await (await openImage(bytes)).toFormat(format === ".png" ? "png" : "jpeg").toBuffer();
  return createFresh(path.slice(0, -extension.length), extension, (fresh) =>
    writeFileSync(fresh, encoded, { flag: "wx" }),
  );
}

/** Shows a picture to the agent, and saves it if there is a path. */
export async function presentPicture(
  context: Context,
  bytes: Buffer,
  path?: string,
  warnings: string[] = [],
): Promise<Json> {
  const { width, height, blank } = await inspect(bytes);
  context.attach(await forAgent(bytes));
  const all = [...warnings, ...(blank ? [BLANK_WARNING] : [])];
  return {
    width,
    height,
    path: path && hostPath(context.settings, await savePicture(bytes, path)),
    blank: blank || undefined,
    warnings: all.length > 0 ? all : undefined,
  };
}
