import { openImage } from "./images.ts";

/** Compares pictures of one size, pixel by pixel, in CIELAB. */

export interface Size {
  width: number;
  height: number;
}

export interface Raster extends Size {
  /** L, a and b of each pixel. */
  lab: Float32Array;
}

/** A colour difference that anyone sees, and that JPEG noise stays under. */
export const VISIBLE_DIFFERENCE = 5;
const STRONG_DIFFERENCE = 40;

export async function rasterOf(bytes: Buffer): Promise<Raster> {
  const opaque = (await openImage(bytes)).flatten({ background: "#fff" });
  const { data, info } = await opaque
    .toColourspace("lab")
    .raw({ depth: "float" })
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, lab: new Float32Array(new Uint8Array(data).buffer) };
}

export function colorAt({ lab }: Raster, pixel: number): [number, number, number] {
  return [lab[3 * pixel] ?? 0, lab[3 * pixel + 1] ?? 0, lab[3 * pixel + 2] ?? 0];
}

/** CIE76 ΔE. */
export function colorDistance(a: [number, number, number], b: [number, number, number]): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

export function colorDifferences(a: Raster, b: Raster): Float32Array {
  return new Float32Array(a.width * a.height).map((_, pixel) =>
    colorDistance(colorAt(a, pixel), colorAt(b, pixel)),
  );
}

/** A dim copy of `base`, from amber to red where it differs. `mark` can give a pixel a colour of its own. */
export async function differencePicture(
  base: Raster,
  differences: Float32Array,
  mark?: (pixel: number) => number[] | undefined,
): Promise<Buffer> {
  const pixels = Buffer.alloc(3 * differences.length);
  differences.forEach((difference, pixel) => {
    const grey = 20 + 0.9 * colorAt(base, pixel)[0];
    const heat = Math.min(1, difference / STRONG_DIFFERENCE);
    const plain = difference < VISIBLE_DIFFERENCE ? [grey, grey, grey] : [255, 200 - 150 * heat, 40];
    pixels.set(mark?.(pixel) ?? plain, 3 * pixel);
  });
  const raw = { width: base.width, height: base.height, channels: 3 } as const;
  return (await openImage(pixels, { raw })).png().toBuffer();
}
