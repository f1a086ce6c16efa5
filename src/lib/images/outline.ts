import { colorAt, colorDistance, type Raster, type Size } from "./difference.ts";

/** Tells a subject from a plain or evenly graded backdrop, and compares two such outlines. */

/** 1 for each pixel of the subject. */
export type Mask = Uint8Array;

const BACKDROP_TOLERANCE = 6;
const EDGE_ROWS = 2;
/** Smaller patches, as a share of the largest, are captions, logos and specks. */
const SMALLEST_PATCH = 0.1;
const MAX_BUSY_BORDER = 0.15;

/** Visits the pixels joined to `seeds` for which `open` is 1, and sets it to 0 for them. */
function flood({ width }: Size, open: Mask, seeds: number[]): number[] {
  const reached: number[] = [];
  const visit = (pixel: number) => {
    if (!open[pixel]) return;
    open[pixel] = 0;
    reached.push(pixel);
  };
  seeds.forEach(visit);
  for (const pixel of reached) {
    if (pixel % width > 0) visit(pixel - 1);
    if (pixel % width < width - 1) visit(pixel + 1);
    visit(pixel - width);
    visit(pixel + width);
  }
  return reached;
}

function borderOf({ width, height }: Size): number[] {
  return [
    ...Array.from({ length: width }, (_, x) => [x, (height - 1) * width + x]),
    ...Array.from({ length: height }, (_, y) => [y * width, (y + 1) * width - 1]),
  ].flat();
}

/** The median colour around one row of an edge column, which evens out noise. */
function edgeColor(raster: Raster, x: number, y: number): [number, number, number] {
  const samples = Array.from({ length: 2 * EDGE_ROWS + 1 }, (_, step) => {
    const row = Math.min(raster.height - 1, Math.max(0, y + step - EDGE_ROWS));
    return colorAt(raster, row * raster.width + x);
  });
  const median = (channel: 0 | 1 | 2) =>
    samples.map((sample) => sample[channel]).sort((a, b) => a - b)[EDGE_ROWS] ?? 0;
  return [median(0), median(1), median(2)];
}

/** `isPlain` is false where the picture's border is too busy for the outline to be trusted. */
export function outlineOf(raster: Raster): { mask: Mask; isPlain: boolean } {
  const { width, height } = raster;
  const likeBackdrop = new Uint8Array(width * height);
  let unevenRows = 0;
  for (let y = 0; y < height; y++) {
    const [left, right] = [edgeColor(raster, 0, y), edgeColor(raster, width - 1, y)];
    if (colorDistance(left, right) > 2 * BACKDROP_TOLERANCE) unevenRows++;
    for (let x = 0; x < width; x++) {
      const share = x / width;
      const distance = colorDistance(colorAt(raster, y * width + x), [
        left[0] + (right[0] - left[0]) * share,
        left[1] + (right[1] - left[1]) * share,
        left[2] + (right[2] - left[2]) * share,
      ]);
      likeBackdrop[y * width + x] = Number(distance < BACKDROP_TOLERANCE);
    }
  }
  const border = borderOf(raster);
  const busyBorder = border.filter((pixel) => !likeBackdrop[pixel]).length / border.length;

  // Only what the border reaches is backdrop, so a grey door within the outline stays subject.
  const subject = new Uint8Array(width * height).fill(1);
  for (const pixel of flood(raster, likeBackdrop, border)) subject[pixel] = 0;
  const patches: number[][] = [];
  subject.forEach((isOpen, pixel) => {
    if (isOpen) patches.push(flood(raster, subject, [pixel]));
  });
  const largest = patches.reduce((most, patch) => Math.max(most, patch.length), 0);
  const mask = new Uint8Array(width * height);
  for (const patch of patches.filter(({ length }) => length >= SMALLEST_PATCH * largest))
    for (const pixel of patch) mask[pixel] = 1;
  return { mask, isPlain: Math.max(busyBorder, unevenRows / height) < MAX_BUSY_BORDER };
}

/** The area in pixels, and the centre in shares of the picture's width and height. */
export function extentOf(mask: Mask, { width, height }: Size): { area: number; x: number; y: number } {
  let [area, x, y] = [0, 0, 0];
  for (let pixel = 0; pixel < mask.length; pixel++) {
    if (!mask[pixel]) continue;
    area++;
    x += pixel % width;
    y += Math.floor(pixel / width);
  }
  return { area, x: x / area / width, y: y / area / height };
}

/** Intersection over union: 1 for the same outline, 0 for outlines that do not meet. */
export function overlapOf(a: Mask, b: Mask): number {
  let [both, either] = [0, 0];
  a.forEach((inA, pixel) => {
    both += inA & (b[pixel] ?? 0);
    either += inA | (b[pixel] ?? 0);
  });
  return either > 0 ? both / either : 0;
}
