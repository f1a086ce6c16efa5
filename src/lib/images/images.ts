import { extname } from "node:path";
import type { Sharp, SharpOptions } from "sharp";

export interface Image {
  bytes: Buffer;
  mimeType: "image/png" | "image/jpeg";
}

export const MAX_SIDE = 16_384;
export const MAX_WEBP_SIDE = 16_383;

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
  return Buffer.isBuffer(input) || typeof input === "string"
    ? sharp(input, { limitInputPixels: MAX_SIDE ** 2, ...options })
    : sharp(input);
}

export function extensionOf(bytes: Buffer): ".png" | ".jpg" {
  return bytes.toString("latin1", 1, 4) === "PNG" ? ".png" : ".jpg";
}

const FORMATS: Record<string, string> = {
  ".png": "png",
  ".jpg": "jpeg",
  ".jpeg": "jpeg",
  ".tif": "tiff",
  ".tiff": "tiff",
  ".webp": "webp",
  ".exr": "exr",
};
export const PICTURE_EXTENSIONS = Object.keys(FORMATS);
const MM_PER_INCH = 25.4;

/** The format that a file's name calls for. */
export function formatOf(file: string): string | undefined {
  return FORMATS[extname(file).toLowerCase()];
}

export function encodedAs(file: string, image: Sharp, dpi?: number): Sharp {
  if (dpi) image.withDensity(dpi);
  const perMm = (dpi ?? 72) / MM_PER_INCH;
  switch (formatOf(file)) {
    case "png":
      return image.png();
    case "jpeg":
      // Optimised coding would hold the whole image in memory.
      return image.jpeg({ quality: 95, optimiseCoding: false });
    case "tiff":
      return image.tiff({ compression: "lzw", xres: perMm, yres: perMm });
    case "webp":
      return image.webp({ lossless: true });
    default:
      throw new Error(`only VRED can write ${file}`);
  }
}

/** A PNG or a JPEG, in the format that a file's name calls for. */
export async function inFormatOf(file: string, bytes: Buffer): Promise<Buffer> {
  const isRight = formatOf(file) === FORMATS[extensionOf(bytes)];
  return isRight ? bytes : encodedAs(file, await openImage(bytes)).toBuffer();
}

export async function asJpeg(input: Buffer | string, longestSide: number, quality = 85): Promise<Buffer> {
  const fit = { width: longestSide, height: longestSide, fit: "inside", withoutEnlargement: true } as const;
  return (await openImage(input)).resize(fit).flatten({ background: "#fff" }).jpeg({ quality }).toBuffer();
}

/** The picture itself if a client would take it, or else a smaller copy. */
export async function forAgent(bytes: Buffer): Promise<Image> {
  const { width, height, format } = await (await openImage(bytes)).metadata();
  const isShowable = format === "png" || format === "jpeg";
  if (isShowable && Math.max(width, height) <= MAX_PIXELS && bytes.length <= MAX_BYTES) {
    return { bytes, mimeType: extensionOf(bytes) === ".png" ? "image/png" : "image/jpeg" };
  }
  for (let side = MAX_PIXELS; ; side = Math.round(side * 0.75)) {
    const smaller = await asJpeg(bytes, side);
    if (smaller.length <= MAX_BYTES) return { bytes: smaller, mimeType: "image/jpeg" };
  }
}
