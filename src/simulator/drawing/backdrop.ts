/** What lies behind the model: the environment or a backplate, and the model's shadow on the ground. */
import { type Box3, Color, Vector3 } from "three";
import { openImage } from "../../lib/images/images.ts";
import type { Lens, Picture } from "../picture.ts";
import { Camera } from "./camera.ts";
import { EMPTY, type Part, place, Raster, SAMPLES } from "./raster.ts";

/** Writes row `y` of the picture as RGBA. */
export type RowPainter = (row: Float32Array, y: number) => void;

const MAX_PLATE_SIDE = 4096;
const CELLS = 96;

export const LINEAR = Float32Array.from({ length: 256 }, (_, level) => new Color(level).b);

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

function blurred(cells: Float32Array, times: number): Float32Array {
  let [from, to] = [cells.slice(), cells.slice()];
  for (let pass = 0; pass < 2 * times; pass++, [from, to] = [to, from]) {
    const step = pass % 2 ? CELLS : 1;
    for (let i = CELLS; i < from.length - CELLS; i++)
      to[i] = (from[i - step]! + from[i]! + from[i + step]!) / 3;
  }
  return from;
}

/** Darkens a row by a blurred view of the model from beneath, in which low parts count most. */
export function groundShadow(picture: Picture, camera: Camera, parts: Part[], bounds: Box3): RowPainter {
  const size = bounds.getSize(new Vector3());
  const ground = bounds.min.z;
  if (!(size.z > 0 && size.x + size.y > 0) || picture.lens.eye[2] <= ground) return () => {};
  // The grid is snapped, so that a small change to the model leaves the rest of its shadow as it was.
  const cell = 2 ** (Math.ceil(2 * Math.log2((1.3 * Math.max(size.x, size.y)) / CELLS)) / 2);
  const { x: middleX, y: middleY } = bounds
    .getCenter(new Vector3())
    .divideScalar(cell)
    .round()
    .multiplyScalar(cell);
  const lens: Lens = {
    ...picture.lens,
    projection: "ProjectionOrthographic",
    eye: [middleX, middleY, ground],
    at: [middleX, middleY, ground + 1],
    up: [0, -1, 0],
    height: CELLS * cell,
    near: -cell,
    far: 2 * size.z,
  };
  const beneath = new Camera(lens, CELLS, CELLS, picture.clipping);
  const raster = new Raster(place(parts, beneath), beneath, CELLS);
  raster.draw(0, CELLS);
  const cover = new Float32Array(CELLS * CELLS);
  for (let i = 0; i < cover.length; i++) {
    const nearness = raster.nearness[Math.floor(i / CELLS) * CELLS * SAMPLES + (i % CELLS)]!;
    if (nearness !== EMPTY) cover[i] = Math.exp(nearness / (20 * cell));
  }
  const [tight, wide] = [blurred(cover, 2), blurred(cover, 16)];
  const strength = picture.options.raytraced ? 0.6 : 0.52;
  const shade = tight.map((value, i) => Math.min(strength * (value + wide[i]!), 0.97));

  const [start, end] = [new Vector3(), new Vector3()];
  const rayAt = (x: number, y: number) => {
    camera.unproject(x, y, 0, start).applyMatrix4(camera.toWorld);
    camera.unproject(x, y, 1, end).applyMatrix4(camera.toWorld);
    return [start.clone(), end.clone().sub(start)] as const;
  };
  return (row, y) => {
    const [[from, along], [nextFrom, nextAlong]] = [rayAt(0.5, y + 0.5), rayAt(1.5, y + 0.5)];
    const [shift, turn] = [nextFrom.sub(from), nextAlong.sub(along)];
    if (along.z >= 0 && along.z + camera.width * turn.z >= 0) return;
    for (let x = 0; x < camera.width; x++) {
      const reach = (ground - from.z - x * shift.z) / (along.z + x * turn.z);
      const u = (from.x + x * shift.x + reach * (along.x + x * turn.x) - middleX) / cell + (CELLS - 1) / 2;
      const v = (from.y + x * shift.y + reach * (along.y + x * turn.y) - middleY) / cell + (CELLS - 1) / 2;
      if (!(reach > 0 && u > 0 && v > 0 && u < CELLS - 1 && v < CELLS - 1)) continue;
      const i = (v | 0) * CELLS + (u | 0);
      const upper = shade[i]! + (u - (u | 0)) * (shade[i + 1]! - shade[i]!);
      const lower = shade[i + CELLS]! + (u - (u | 0)) * (shade[i + CELLS + 1]! - shade[i + CELLS]!);
      const light = 1 - upper - (v - (v | 0)) * (lower - upper);
      for (let channel = 0; channel < 3; channel++) row[4 * x + channel]! *= light;
    }
  };
}
