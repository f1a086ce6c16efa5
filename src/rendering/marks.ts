import { Box2, Vector2, type Vector3 } from "three";
import type { Session } from "../changes/session.ts";
import { openImage } from "../lib/images/images.ts";
import { first } from "../lib/lists.ts";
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

/** Where a label may go, in label sizes from its point, and in the order of preference. */
const LABEL_OFFSETS = [1.5, 2.7, 3.9].flatMap((rise) =>
  [0, -1.2, 1.2].flatMap((aside) => [new Vector2(aside, -rise), new Vector2(aside, rise)]),
);

/** Gives each label a box near its point that lies in the picture and, if there is room, covers no earlier label. */
export function labelPlacer(picture: Vector2): (point: Vector2, size: Vector2) => Box2 {
  const frame = new Box2(new Vector2(), picture);
  const taken: Box2[] = [];
  return (point, size) => {
    const boxes = LABEL_OFFSETS.map((offset) =>
      new Box2().setFromCenterAndSize(offset.clone().multiply(size).add(point), size),
    );
    const inside = boxes.filter((box) => frame.containsBox(box));
    const free = inside.find((box) => !taken.some((other) => other.intersectsBox(box)));
    const box = free ?? inside[0] ?? first(boxes);
    taken.push(box);
    return box;
  };
}

/** A label stands beside its point, on a line, so that it does not cover what it is about. */
function markup(
  { label, color = RED }: Mark,
  point: Vector2,
  size: number,
  place: ReturnType<typeof labelPlacer>,
): { pin: string; tag?: string } {
  const paint = `fill="${escapeMarkup(color)}" stroke="#fff" stroke-width="${size / 9}"`;
  const dot = `<circle cx="${point.x}" cy="${point.y}" r="${size / 3}" ${paint}/>`;
  if (label === undefined) return { pin: dot };
  const extent = new Vector2(Math.max(1, 0.4 + 0.35 * label.length), 1).multiplyScalar(2 * size);
  const box = place(point, extent);
  const { x, y } = box.getCenter(new Vector2());
  return {
    pin: `<path d="M${point.x} ${point.y}L${x} ${y}" ${paint}/>${dot}`,
    tag: `<rect x="${box.min.x}" y="${box.min.y}" width="${extent.x}" height="${extent.y}" rx="${size}" ${paint}/>
<text x="${x}" y="${y + 0.4 * size}" font-size="${1.1 * size}">${escapeMarkup(label)}</text>`,
  };
}

/** Gives a PNG. A mark shows even if a part hides its point. */
async function drawMarks({ bytes, camera }: Picture, marks: Mark[]): Promise<Buffer> {
  const image = await openImage(bytes);
  const { width, height } = await image.metadata();
  const sight = new Sight(camera, width / height);
  const size = Math.max(7, Math.min(width, height) / 36);
  const place = labelPlacer(new Vector2(width, height));
  const drawn = marks.flatMap((mark) => {
    const at = sight.placeOf(mark.position);
    return at ? markup(mark, new Vector2(at.x * width, at.y * height), size, place) : [];
  });
  const shapes = [...drawn.map(({ pin }) => pin), ...drawn.map(({ tag }) => tag)];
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
