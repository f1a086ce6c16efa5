/** The model's shadow on the ground: a blurred view of it from beneath, in which low parts count most. */
import { type Box3, MathUtils, Vector3 } from "three";
import type { Lens, Picture } from "../picture.ts";
import type { RowPainter } from "./backdrop.ts";
import { Camera } from "./camera.ts";
import { EMPTY, type Part, place, Raster, SAMPLES } from "./raster.ts";

/** A square of the ground, with how dark each of its cells is. */
interface Shadow {
  middle: Vector3;
  cell: number;
  cells: number;
  shade: Float32Array;
}

function blurred(values: Float32Array, cells: number, times: number): Float32Array {
  let [from, to] = [values.slice(), values.slice()];
  for (let pass = 0; pass < 2 * times; pass++, [from, to] = [to, from]) {
    const step = pass % 2 ? cells : 1;
    for (let i = cells; i < from.length - cells; i++)
      to[i] = (from[i - step]! + from[i]! + from[i + step]!) / 3;
  }
  return from;
}

function castShadow(picture: Picture, parts: Part[], bounds: Box3): Shadow {
  const size = bounds.getSize(new Vector3());
  const cells = MathUtils.clamp(Math.round(picture.height / 6), 20, 96);
  // The grid is snapped, so that a small change to the model leaves the rest of its shadow as it was.
  const cell = 2 ** (Math.ceil(2 * Math.log2((1.3 * Math.max(size.x, size.y)) / (cells - 4))) / 2);
  const middle = bounds
    .getCenter(new Vector3())
    .divideScalar(cell)
    .round()
    .multiplyScalar(cell)
    .setZ(bounds.min.z);
  const lens: Lens = {
    ...picture.lens,
    projection: "ProjectionOrthographic",
    eye: middle.toArray(),
    at: [middle.x, middle.y, middle.z + 1],
    up: [0, -1, 0],
    height: cells * cell,
    near: -cell,
    far: 2 * size.z,
  };
  const beneath = new Camera(lens, cells, cells, picture.clipping);
  const raster = new Raster(place(parts, beneath), beneath, cells);
  raster.draw(0, cells);
  const cover = new Float32Array(cells * cells).map((_, i) => {
    const nearness = raster.nearness[Math.floor(i / cells) * cells * SAMPLES + (i % cells)]!;
    return nearness === EMPTY ? 0 : Math.exp((4 * nearness) / (cells * cell));
  });
  const wide = blurred(cover, cells, Math.ceil(cells ** 2 / 600));
  const strength = picture.options.raytraced ? 0.62 : 0.54;
  const shade = blurred(cover, cells, 1).map((value, i) => Math.min(strength * (value + wide[i]!), 0.97));
  return { middle, cell, cells, shade };
}

export function groundShadow(picture: Picture, camera: Camera, parts: Part[], bounds: Box3): RowPainter {
  const size = bounds.getSize(new Vector3());
  if (!(size.z > 0 && size.x + size.y > 0) || picture.lens.eye[2] <= bounds.min.z) return () => {};
  const { middle, cell, cells, shade } = castShadow(picture, parts, bounds);

  // A pixel's ray starts at `from` and runs `along`, in cells. Both change linearly across the picture.
  const pointAt = (x: number, y: number, distance: number) =>
    camera
      .unproject(x, y, distance, new Vector3())
      .applyMatrix4(camera.toWorld)
      .sub(middle)
      .divideScalar(cell);
  const rayAt = (x: number, y: number) => [pointAt(x, y, 0), pointAt(x, y, 1).sub(pointAt(x, y, 0))] as const;
  const [[first, firstAlong], [next, nextAlong]] = [rayAt(0, 0), rayAt(1, 0)];
  const [shift, turn] = [next.sub(first), nextAlong.sub(firstAlong)];
  const last = cells - 1;
  return (row, y) => {
    const [from, along] = rayAt(0.5, y + 0.5);
    if (along.z >= 0 && along.z + camera.width * turn.z >= 0) return;
    for (let x = 0; x < camera.width; x++) {
      const reach = -(from.z + x * shift.z) / (along.z + x * turn.z);
      const u = from.x + x * shift.x + reach * (along.x + x * turn.x) + last / 2;
      const v = from.y + x * shift.y + reach * (along.y + x * turn.y) + last / 2;
      if (!(reach > 0 && u > 0 && v > 0 && u < last && v < last)) continue;
      const i = (v | 0) * cells + (u | 0);
      const upper = shade[i]! + (u - (u | 0)) * (shade[i + 1]! - shade[i]!);
      const lower = shade[i + cells]! + (u - (u | 0)) * (shade[i + cells + 1]! - shade[i + cells]!);
      const light = 1 - upper - (v - (v | 0)) * (lower - upper);
      for (let channel = 0; channel < 3; channel++) row[4 * x + channel]! *= light;
    }
  };
}
