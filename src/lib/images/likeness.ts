import { makeRoom } from "../heap.ts";
import { colorDifferences, differencePicture, type Raster, rasterOf, type Size } from "./difference.ts";
import { openImage } from "./images.ts";
import { extentOf, type Mask, outlineOf, overlapOf } from "./outline.ts";

/** How alike a view and a reference image are. */

export interface Likeness {
  outline_overlap: number;
  /** The mean ΔE where both show the subject, or over the whole picture if the outlines do not meet. */
  colour_difference: number;
  /** The view's subject against the reference's: its size as a factor, its offset in shares of the picture. */
  framing?: { size: number; right: number; down: number };
  difference: Buffer;
  aspect: number;
  warnings: string[];
}

const LONGEST_SIDE = 640;
const ONLY_REFERENCE = [60, 150, 255];
const ONLY_VIEW = [255, 110, 220];

const rounded = (value: number, digits: number) => Number(value.toFixed(digits));

async function aspectOf(bytes: Buffer): Promise<number> {
  const { width, height } = await (await openImage(bytes)).metadata();
  return width / height;
}

/** Scaled to the frame's height and centred in it. A cut-out's transparency is its outline. */
async function framed(bytes: Buffer, frame: Size): Promise<{ raster: Raster; mask: Mask; isPlain: boolean }> {
  const width = Math.min(frame.width, Math.round((await aspectOf(bytes)) * frame.height));
  const left = Math.floor((frame.width - width) / 2);
  const image = await (await openImage(bytes))
    .resize(width, frame.height, { fit: "fill" })
    .extend({ left, right: frame.width - width - left, extendWith: "copy" })
    .ensureAlpha()
    .png({ compressionLevel: 0 })
    .toBuffer();
  const raster = await rasterOf(image);
  const alpha = await (await openImage(image)).extractChannel("alpha").raw().toBuffer();
  const opaque = new Uint8Array(alpha).map((level) => Number(level >= 128));
  const isCutOut = extentOf(opaque, frame).area < 0.98 * opaque.length;
  return { raster, ...(isCutOut ? { mask: opaque, isPlain: true } : outlineOf(raster)) };
}

export async function likenessOf(referenceBytes: Buffer, viewBytes: Buffer): Promise<Likeness> {
  makeRoom();
  const aspects = [await aspectOf(referenceBytes), await aspectOf(viewBytes)];
  const aspect = Math.max(...aspects);
  const height = Math.round(LONGEST_SIDE / Math.max(1, aspect));
  const frame = { width: Math.round(height * aspect), height };
  const [reference, view] = [await framed(referenceBytes, frame), await framed(viewBytes, frame)];

  const colours = colorDifferences(reference.raster, view.raster);
  const shared = colours.filter((_, pixel) => reference.mask[pixel] && view.mask[pixel]);
  const compared = shared.length > 0 ? shared : colours;
  const [wanted, seen] = [extentOf(reference.mask, frame), extentOf(view.mask, frame)];
  const onSubject = colours.map((difference, pixel) => difference * (view.mask[pixel] ?? 0));
  const mark = (pixel: number) => {
    if (reference.mask[pixel] === view.mask[pixel]) return undefined;
    return reference.mask[pixel] ? ONLY_REFERENCE : ONLY_VIEW;
  };

  const warnings = Object.entries({ reference, view })
    .filter(([, { isPlain, mask }]) => !isPlain || !mask.includes(1))
    .map(([which]) => `The ${which} has no clear subject on a plain backdrop, so the figures are rough.`);
  if (aspect / Math.min(...aspects) > 1.02)
    warnings.push("The pictures differ in shape, and were compared centred at the same height.");
  const framing = {
    size: rounded(Math.sqrt(seen.area / wanted.area), 2),
    right: rounded(seen.x - wanted.x, 2),
    down: rounded(seen.y - wanted.y, 2),
  };
  return {
    outline_overlap: rounded(overlapOf(reference.mask, view.mask), 3),
    colour_difference: rounded(compared.reduce((sum, each) => sum + each, 0) / compared.length, 1),
    framing: seen.area > 0 && wanted.area > 0 ? framing : undefined,
    difference: await differencePicture(view.raster, onSubject, mark),
    aspect,
    warnings,
  };
}
