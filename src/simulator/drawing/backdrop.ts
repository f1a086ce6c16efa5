/** What lies behind the model: the environment or a backplate. */
import { openImage } from "../../lib/images/images.ts";
import { LINEAR } from "../../lib/images/srgb.ts";
import type { Picture } from "../picture.ts";

/** Writes row `y` of the picture as RGBA. */
export type RowPainter = (row: Float32Array, y: number) => void;

const MAX_PLATE_SIDE = 4096;

/** Repeats one pixel along a row. */
export function fillRow(row: Float32Array, pixel: number[]): void {
  row.set(pixel);
  for (let filled = 4; filled < row.length; filled *= 2) row.copyWithin(filled, 0, filled);
}

export function environment({ sky, height, options }: Picture): RowPainter {
  return (row, y) =>
    fillRow(row, [...sky.map((part) => part * options.exposure * (1 - (0.4 * y) / height)), 1]);
}

export async function backplate({ width, height, options }: Picture): Promise<RowPainter> {
  const scale = Math.min(1, MAX_PLATE_SIDE / Math.max(width, height));
  const [columns, rows] = [Math.ceil(width * scale), Math.ceil(height * scale)];
  const image = (await openImage(options.backplate)).resize(columns, rows);
  const plate = await image.flatten().toColourspace("srgb").raw().toBuffer();
  return (row, y) => {
    for (let x = 0; x < width; x++) {
      const from = 3 * (Math.floor(y * scale) * columns + Math.floor(x * scale));
      for (let channel = 0; channel < 3; channel++) row[4 * x + channel] = LINEAR[plate[from + channel]!]!;
      row[4 * x + 3] = 1;
    }
  };
}
