/** Depth of field, imitated by blurring each pixel by its distance from the plane in focus. */
import type { Picture } from "../picture.ts";

const MAX_RADIUS = 48;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const TAPS = Array.from({ length: 24 }, (_, i) => {
  const reach = Math.sqrt(i / 24);
  return { reach, across: reach * Math.cos(i * GOLDEN_ANGLE), down: reach * Math.sin(i * GOLDEN_ANGLE) };
});

/** The radius in pixels of the widest blur, which is 0 without depth of field. */
export function blurRadius({ height, options }: Picture): number {
  if (options.focus_distance <= 0 || options.render_pass !== "beauty") return 0;
  return Math.min(height / 30 / Math.max(options.f_stop, 1), MAX_RADIUS);
}

export function defocus(
  picture: Picture,
  band: Float32Array,
  distanceAt: (x: number, line: number) => number,
): Float32Array {
  const { width, options } = picture;
  const [lines, widest] = [band.length / 4 / width, blurRadius(picture)];
  const radii = new Float32Array(width * lines).map((_, i) => {
    const error = Math.abs(1 - options.focus_distance / distanceAt(i % width, Math.floor(i / width)));
    return widest * Math.min(2 * error, 1);
  });
  const blurred = new Float32Array(band.length);
  radii.forEach((radius, i) => {
    let count = 0;
    for (const { reach, across, down } of TAPS) {
      const x = Math.round((i % width) + radius * across);
      const line = Math.round(Math.floor(i / width) + radius * down);
      const other = line * width + x;
      // What is sharp does not spread into the blur around it.
      if (x < 0 || x >= width || line < 0 || line >= lines || radii[other]! < radius * reach) continue;
      for (let channel = 0; channel < 4; channel++) blurred[4 * i + channel]! += band[4 * other + channel]!;
      count++;
    }
    for (let channel = 0; channel < 4; channel++) blurred[4 * i + channel]! /= count;
  });
  return blurred;
}
