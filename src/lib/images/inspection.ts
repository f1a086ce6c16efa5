import { hash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { openImage } from "./images.ts";

/** Looks at an image of any size through a small copy, so that it is never in memory whole. */

export const PREVIEW_SIDE = 2048;
const FLAT_LEVELS = 2;
const EXR_MAGIC = 20_000_630;

const exr = () => import("./exr.ts");

export interface Facts {
  /** By the content: png, jpeg, tiff, webp or exr. */
  format: string;
  width: number;
  height: number;
  hasAlpha: boolean;
  dpi?: number;
}

export interface Inspection extends Facts {
  /** One colour throughout, as a covered or minimised window gives. */
  blank: boolean;
  isOpaque: boolean;
  /** Equal for pictures with the same pixels. */
  digest: string;
  /** A small copy, if one was asked for and the image is large or an EXR. */
  preview?: string;
}

function isExr(file: string): boolean {
  const [handle, start] = [openSync(file, "r"), Buffer.alloc(4)];
  try {
    readSync(handle, start);
  } finally {
    closeSync(handle);
  }
  return start.readUInt32LE() === EXR_MAGIC;
}

/** Reads only the header. */
export async function factsOf(input: Buffer | string): Promise<Facts> {
  if (typeof input === "string" && isExr(input)) return { format: "exr", ...(await exr()).exrFacts(input) };
  const { format, width, height, hasAlpha, density } = await (await openImage(input)).metadata();
  return { format, width, height, hasAlpha, dpi: density };
}

/** Files store it in whole pixels a metre or an inch, and one that states none is taken to have 72. */
export function hasDpi({ dpi = 72 }: Facts, wanted: number | undefined): boolean {
  return wanted === undefined || Math.abs(dpi - wanted) < 1;
}

async function shrunk(input: Buffer | string, { format }: Facts) {
  if (format === "exr") return (await exr()).shrunkExr(String(input), PREVIEW_SIDE);
  const image = (await openImage(input)).resize(PREVIEW_SIDE, PREVIEW_SIDE, {
    fit: "inside",
    withoutEnlargement: true,
  });
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { data, info: { width: info.width, height: info.height, channels: info.channels } };
}

/** `previewStem` is the path, without an ending, for the small copy. */
export async function inspect(input: Buffer | string, previewStem?: string): Promise<Inspection> {
  const facts = await factsOf(input);
  const { data, info } = await shrunk(input, facts);
  const { channels } = info;
  const isOpaque =
    !facts.hasAlpha || data.every((level, index) => level === 255 || (index + 1) % channels !== 0);
  const needsPreview = facts.format === "exr" || Math.max(facts.width, facts.height) > PREVIEW_SIDE;
  const preview = previewStem && needsPreview ? `${previewStem}.${isOpaque ? "jpg" : "png"}` : undefined;
  if (preview) {
    const copy = await openImage(data, { raw: info });
    await (isOpaque ? copy.jpeg({ quality: 95 }) : copy.png()).toFile(preview);
  }
  return {
    ...facts,
    blank: data.every((level, index) => Math.abs(level - (data[index % channels] ?? 0)) <= FLAT_LEVELS),
    isOpaque,
    digest: hash("sha1", data),
    preview,
  };
}
