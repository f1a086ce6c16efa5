/** Draws a picture in bands of rows, and writes each before it draws the next. */
import { extname } from "node:path";
import { Matrix4 } from "three";
import { MAX_SIDE } from "../../lib/images/images.ts";
import { type Mesh, unpack } from "../mesh.ts";
import type { Picture } from "../picture.ts";
import { backplate, environment, fillRow, type RowPainter } from "./backdrop.ts";
import { Camera } from "./camera.ts";
import { WRITERS } from "./files.ts";
import { blurRadius, defocus } from "./focus.ts";
import { ModelPainter } from "./model-painter.ts";
import { annotations, mark } from "./overlays.ts";
import { boundsOf, type Part, place } from "./raster.ts";
import { shaderFor } from "./shading.ts";
import { groundShadow } from "./shadow.ts";

const BAND_PIXELS = 100_000;
const MIN_BAND_ROWS = 32;
const NUMBERS_PER_PART = 14;

function partsOf(picture: Picture, meshes: Map<number, Mesh>): Part[] {
  const numbers = new Float64Array(unpack(picture.parts));
  const parts: Part[] = [];
  for (let i = 0; i < numbers.length; i += NUMBERS_PER_PART) {
    const mesh = meshes.get(numbers[i]!)!;
    const world = new Matrix4();
    for (let k = 0; k < 12; k++) world.elements[4 * (k % 4) + (k >> 2)] = numbers[i + 2 + k]!;
    if (mesh.indices.length > 0) parts.push({ mesh, material: numbers[i + 1]!, world });
  }
  return parts;
}

function* bandsOf(
  picture: Picture,
  rows: number,
  model: ModelPainter,
  under: RowPainter[],
  over: RowPainter[],
) {
  const { width, height } = picture;
  const margin = Math.ceil(blurRadius(picture));
  const stride = 4 * width;
  const buffer = new Float32Array(stride * (rows + 2 * margin));
  for (let top = 0; top < height; top += rows) {
    const bottom = Math.min(top + rows, height);
    const [first, end] = [Math.max(top - margin, 0), Math.min(bottom + margin, height)];
    let band: Float32Array = buffer.subarray(0, stride * (end - first));
    const between = (from: number, to: number) =>
      band.subarray(stride * (from - first), stride * (to - first));
    model.prepare(first, end);
    for (let y = first; y < end; y++) {
      for (const paint of under) paint(between(y, y + 1), y);
      model.paint(between(y, y + 1), y);
    }
    if (margin > 0) band = defocus(picture, band, (x, line) => model.distanceAt(x, first + line));
    for (let y = top; y < bottom; y++) for (const paint of over) paint(between(y, y + 1), y);
    yield between(top, bottom);
  }
}

export async function draw(picture: Picture, meshes: Map<number, Mesh>): Promise<void> {
  const { path, width, height, options } = picture;
  const extension = extname(path).toLowerCase();
  const write = WRITERS[extension];
  if (!write) throw new Error(`The simulator cannot write ${extension} pictures.`);
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_SIDE)
    throw new Error(`A picture's sides must be from 1 to ${MAX_SIDE} pixels.`);

  const hasAlpha = options.alpha && !extension.startsWith(".jp");
  const isBeauty = options.render_pass === "beauty" && !options.blank;
  const camera = new Camera(picture.lens, width, height, picture.clipping);
  const parts = options.blank ? [] : partsOf(picture, meshes);
  const bounds = boundsOf(parts);

  const under: RowPainter[] = [];
  if (isBeauty && !hasAlpha) {
    const plate = options.backplate && (await backplate(picture).catch(() => undefined));
    under.push(plate || environment(picture), groundShadow(picture, camera, parts, bounds));
  } else under.push((row) => fillRow(row, [0, 0, 0, hasAlpha ? 0 : 1]));
  const over = isBeauty && options.annotations ? await annotations(picture, camera) : [];
  if (!options.blank) over.push(mark(picture));

  const rows = Math.min(height, Math.max(MIN_BAND_ROWS, Math.floor(BAND_PIXELS / width)));
  const shader = await shaderFor(picture, camera, bounds, extension === ".exr");
  const rowsWithMargin = rows + 2 * Math.ceil(blurRadius(picture));
  const model = new ModelPainter(picture, camera, place(parts, camera), shader, rowsWithMargin);
  const bands = bandsOf(picture, rows, model, under, over);
  await write(path, { width, height, channels: hasAlpha ? 4 : 3, dpi: options.dpi, bands });
}
