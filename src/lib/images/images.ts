import { createHash } from "node:crypto";
import { extname } from "node:path";
import type { Sharp, SharpOptions } from "sharp";

export interface Image {
  bytes: Buffer;
  mimeType: "image/png" | "image/jpeg";
}

export const MAX_SIDE = 16_384;

// What clients accept in a reply, before base64.
export const MAX_PIXELS = 1500;
const MAX_BYTES = 700_000;

/** sharp is native and takes long to load, so only a call that handles a picture pays for it. */
export async function openImage(
  input: Buffer | string | SharpOptions,
  options?: SharpOptions,
): Promise<Sharp> {
  const { default: sharp } = await import("sharp");
  sharp.cache(false);
  return Buffer.isBuffer(input) || typeof input === "string" ? sharp(input, options) : sharp(input);
}

export function extensionOf(bytes: Buffer): ".png" | ".jpg" {
  return bytes.toString("latin1", 1, 4) === "PNG" ? ".png" : ".jpg";
}

const FORMATS: Record<string, (image: Sharp) => Sharp> = {
  ".png": (image) => image.png(),
  ".jpg": (image) => image.jpeg({ quality: 95 }),
  ".jpeg": (image) => image.jpeg({ quality: 95 }),
  ".tif": (image) => image.tiff({ compression: "lzw" }),
  ".tiff": (image) => image.tiff({ compression: "lzw" }),
  ".webp": (image) => image.webp({ lossless: true }),
};
export const PICTURE_EXTENSIONS = Object.keys(FORMATS);

/** A PNG or a JPEG, in the format that a file's name calls for. */
export async function inFormatOf(file: string, bytes: Buffer): Promise<Buffer> {
  const extension = extname(file).toLowerCase();
  const encode = FORMATS[extension];
  if (!encode) throw new Error(`no format is known for ${file}`);
  return extension === extensionOf(bytes) ? bytes : encode(await openImage(bytes)).toBuffer();
}

export async function asJpeg(input: Buffer | string, longestSide: number, quality = 85): Promise<Buffer> {
  const fit = { width: longestSide, height: longestSide, fit: "inside", withoutEnlargement: true } as const;
  return (await openImage(input)).resize(fit).flatten({ background: "#fff" }).jpeg({ quality }).toBuffer();
}

/** The picture itself if a client would take it, or else a smaller copy. */
export async function forAgent(bytes: Buffer): Promise<Image> {
  const { width, height } = await (await openImage(bytes)).metadata();
  if (Math.max(width, height) <= MAX_PIXELS && bytes.length <= MAX_BYTES) {
    return { bytes, mimeType: extensionOf(bytes) === ".png" ? "image/png" : "image/jpeg" };
  }
  for (let side = MAX_PIXELS; ; side = Math.round(side * 0.75)) {
    const smaller = await asJpeg(bytes, side);
    if (smaller.length <= MAX_BYTES) return { bytes: smaller, mimeType: "image/jpeg" };
  }
}

export interface Inspection {
  width: number;
  height: number;
  /** One colour throughout, as a covered or minimised window gives. */
  blank: boolean;
  /** Equal for pictures with the same pixels. */
  digest: string;
}

export async function inspect(bytes: Buffer): Promise<Inspection> {
  const { data, info } = await (await openImage(bytes)).raw().toBuffer({ resolveWithObject: true });
  const blank = data.every((level, index) => Math.abs(level - (data[index % info.channels] ?? 0)) <= 2);
  return {
    width: info.width,
    height: info.height,
    blank,
    digest: createHash("sha1").update(data).digest("hex"),
  };
}
