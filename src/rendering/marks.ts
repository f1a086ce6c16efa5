import type { Vector3 } from "three";
import type { Session } from "../changes/session.ts";
import { openImage } from "../lib/images/images.ts";
import { escapeMarkup } from "../lib/markup.ts";
import { Sight } from "../scene/sight.ts";
import type { Camera } from "../vred/protocol.ts";
import { type Picture, takeShot } from "./capture.ts";
import { checkPicture, type Findings } from "./checks.ts";
import type { Shot } from "./shots.ts";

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

/** Gives a PNG. A mark shows even if a part hides its point. */
async function drawMarks({ bytes, camera }: Picture, marks: Mark[]): Promise<Buffer> {
  const image = await openImage(bytes);
  const { width, height } = await image.metadata();
  const sight = new Sight(camera, width / height);
  const placed = marks.map((mark) => ({ mark, at: sight.placeOf(mark.position) }));
  const size = Math.max(7, Math.min(width, height) / 36);
  const shapes = placed.map(({ mark, at }) => (at ? markup(mark, at.x * width, at.y * height, size) : ""));
  const overlay = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-weight="bold" text-anchor="middle" fill="#fff">${shapes.join("")}</svg>`;
  return image
    .composite([{ input: Buffer.from(overlay) }])
    .png()
    .toBuffer();
}

export const MARKED_SIZE = { width: 1280, height: 960 };
export const MARKED_ASPECT = MARKED_SIZE.width / MARKED_SIZE.height;

/** Takes a planned shot from another pose, checks the picture, and draws marks on it. */
export async function takeMarkedPicture(
  session: Session,
  planned: Shot,
  pose: Camera,
  marks: Mark[],
): Promise<Findings & { bytes: Buffer }> {
  const shot = { ...planned, job: { ...planned.job, view: { ...planned.job.view, pose } } };
  const picture = await takeShot(session, shot);
  const { faults, warnings } = await checkPicture(session.vred, picture, shot);
  return { bytes: await drawMarks(picture, marks), faults, warnings };
}
