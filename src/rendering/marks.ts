import type { Vector3 } from "three";
import { openImage } from "../lib/images/images.ts";
import { escapeMarkup } from "../lib/markup.ts";
import { Sight } from "../scene/sight.ts";
import type { Camera } from "../vred/protocol.ts";

export interface Mark {
  /** In the world. */
  position: Vector3;
  /** A number or a few letters. Without one, the mark is a dot. */
  label?: string;
  /** `#RRGGBB`, dark enough for a white label. */
  color?: string;
}

const RED = "#D92D20";

/** A label stands beside its point, on a line, so that it does not cover what it is about. */
function markup({ label, color = RED }: Mark, x: number, y: number, size: number): string {
  const paint = `fill="${escapeMarkup(color)}" stroke="#fff" stroke-width="${size / 9}"`;
  const dot = `<circle cx="${x}" cy="${y}" r="${size / 3}" ${paint}/>`;
  if (label === undefined) return dot;
  const halfWidth = size * Math.max(1, 0.4 + 0.35 * label.length);
  const labelY = y + (y > 4 * size ? -3 : 3) * size;
  return `<path d="M${x} ${y}V${labelY}" ${paint}/>${dot}
<rect x="${x - halfWidth}" y="${labelY - size}" width="${2 * halfWidth}" height="${2 * size}" rx="${size}" ${paint}/>
<text x="${x}" y="${labelY + 0.4 * size}" font-size="${1.1 * size}">${escapeMarkup(label)}</text>`;
}

/** Draws marks on a picture that this camera took, as a PNG. A mark shows even if a part hides its point. */
export async function drawMarks<M extends Mark>(
  picture: Buffer | string,
  camera: Camera,
  marks: M[],
): Promise<{ bytes: Buffer; outOfView: M[] }> {
  const image = await openImage(picture);
  const { width, height } = await image.metadata();
  const sight = new Sight(camera, width / height);
  const placed = marks.map((mark) => ({ mark, at: sight.placeOf(mark.position) }));
  const size = Math.max(7, Math.min(width, height) / 36);
  const shapes = placed.map(({ mark, at }) => (at ? markup(mark, at.x * width, at.y * height, size) : ""));
  const overlay = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-weight="bold" text-anchor="middle" fill="#fff">${shapes.join("")}</svg>`;
  return {
    bytes: await image
      .composite([{ input: Buffer.from(overlay) }])
      .png()
      .toBuffer(),
    outOfView: placed.flatMap(({ mark, at }) => (at ? [] : mark)),
  };
}
