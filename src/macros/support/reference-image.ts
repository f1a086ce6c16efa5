import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { readInput } from "../../config/folders.ts";
import type { Settings } from "../../config/settings.ts";
import { invalid, messageOf, ToolError } from "../../lib/errors.ts";
import { openImage } from "../../lib/images/images.ts";
import { inspect } from "../../lib/images/inspection.ts";
import { writeWhole } from "../../lib/storage/disk.ts";

/** A flow's reference image. It is a file in the flow's folder, so that no record or reply ever holds it. */

const IMAGE_EXTENSIONS = [".png", ".jpg", ".jpeg", ".webp"];

const MAX_BASE64 = 8 * 2 ** 20;
const MAX_MEGAPIXELS = 50;
const KEPT_SIDE = 960;
const SHORTEST_SIDE = 16;
const MAX_ASPECT = 8;
// Checked before the decoder sees the bytes: it would also take SVG, which can name other files.
const SIGNATURE = /^(89504e47|ffd8ff|52494646.{8}57454250)/;

export function referenceFile(folder: string): string {
  return join(folder, "reference.png");
}

function fromBase64(text: string): Buffer {
  if (text.length > MAX_BASE64)
    throw new ToolError(
      "LIMIT_EXCEEDED",
      `image_base64 is longer than ${MAX_BASE64 / 2 ** 20} MiB. Give a path.`,
    );
  return Buffer.from(text.replace(/^data:[\w/+.-]*;base64,/, ""), "base64");
}

function damaged(error: unknown): never {
  throw invalid(`The reference image is damaged: ${messageOf(error).split("\n")[0]}`);
}

/** Upright, in sRGB, and no larger than the comparison needs. */
async function normalised(bytes: Buffer): Promise<Buffer> {
  if (!SIGNATURE.test(bytes.toString("hex", 0, 12)))
    throw invalid("The reference is not a PNG, JPEG or WebP image.");
  const image = await openImage(bytes, { limitInputPixels: false });
  const { width, height } = await image.metadata().catch(damaged);
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  if (width * height > MAX_MEGAPIXELS * 1e6 || short < SHORTEST_SIDE || long > MAX_ASPECT * short) {
    const limits = `at most ${MAX_MEGAPIXELS} megapixels, at least ${SHORTEST_SIDE} pixels a side, and sides within ${MAX_ASPECT} to 1`;
    throw new ToolError("LIMIT_EXCEEDED", `The reference is ${width} × ${height}. It must have ${limits}.`);
  }
  const fit = { width: KEPT_SIDE, height: KEPT_SIDE, fit: "inside", withoutEnlargement: true } as const;
  return image.rotate().resize(fit).toColourspace("srgb").png().toBuffer().catch(damaged);
}

/** Stores the image if one is given, in place of the flow's earlier one. */
export async function keepReference(
  settings: Settings,
  folder: string,
  { path, image_base64 }: { path?: string; image_base64?: string },
): Promise<void> {
  if (path && image_base64) throw invalid("Give path or image_base64, not both.");
  const bytes = path ? readInput(settings, path, IMAGE_EXTENSIONS) : image_base64 && fromBase64(image_base64);
  if (!bytes) return;
  const image = await normalised(bytes);
  if ((await inspect(image)).blank) throw invalid("The reference is one flat colour, so it has no outline.");
  mkdirSync(folder, { recursive: true });
  writeWhole(referenceFile(folder), image);
}
