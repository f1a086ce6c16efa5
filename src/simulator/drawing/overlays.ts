/** What is drawn over a picture: annotations, and the word SIMULATED. */
import { Vector3 } from "three";
import { openImage } from "../../lib/images/images.ts";
import type { Picture } from "../picture.ts";
import type { RowPainter } from "./backdrop.ts";
import type { Camera } from "./camera.ts";

const MARK = [
  "                                             ",
  "  ### ### #   # #  # #     ##  ### #### ###  ",
  " #     #  ## ## #  # #    #  #  #  #    #  # ",
  "  ##   #  # # # #  # #    ####  #  ###  #  # ",
  "    #  #  #   # #  # #    #  #  #  #    #  # ",
  " ###  ### #   #  ##  #### #  #  #  #### ###  ",
  "                                             ",
];
const DARK = [0.03, 0.034, 0.042];
const LIGHT = [0.81, 0.81, 0.81];
const PIN = [1, 0.5, 0.02];
const MAX_TEXT = 200;
/** More labels than these would hide the model, so the rest are pins alone. */
const MAX_LABELS = 50;

/** A rectangle in which `colorAt` gives each pixel's colour, or nothing to leave it. */
function patch(
  [left, top, width, height]: [number, number, number, number],
  colorAt: (x: number, y: number) => number[] | undefined,
): RowPainter {
  return (row, y) => {
    if (y < top || y >= top + height) return;
    for (let x = Math.max(left, 0); x < Math.min(left + width, row.length / 4); x++) {
      const color = colorAt(x - left, y - top);
      if (!color) continue;
      row.set(color, 4 * x);
      row[4 * x + 3] = 1;
    }
  };
}

export function mark({ height }: Picture): RowPainter {
  const size = Math.max(1, Math.floor(height / 240));
  return patch([2 * size, height - 9 * size, MARK[0]!.length * size, MARK.length * size], (x, y) =>
    MARK[Math.floor(y / size)]![Math.floor(x / size)] === "#" ? LIGHT : DARK,
  );
}

async function label(words: string, x: number, bottom: number, size: number, camera: Camera) {
  const text = words.slice(0, MAX_TEXT).replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const image = await openImage({
    text: { text, font: `sans ${size}`, width: 18 * size, wrap: "word-char" },
  });
  const { data, info } = await image.extractChannel(0).raw().toBuffer({ resolveWithObject: true });
  const pad = Math.round(size / 2);
  const [width, height] = [info.width + 2 * pad, info.height + 2 * pad];
  const left = Math.max(0, Math.min(x - pad, camera.width - width));
  return patch([left, Math.max(0, bottom - height), width, height], (across, down) => {
    const isText = across >= pad && across < pad + info.width;
    const ink = isText ? (data[(down - pad) * info.width + across - pad] ?? 0) / 255 : 0;
    return DARK.map((part) => part + ink * ink * (1 - part));
  });
}

export async function annotations(picture: Picture, camera: Camera): Promise<RowPainter[]> {
  const size = Math.max(9, Math.round(camera.height / 42));
  const [radius, stem, thickness] = [Math.round(size / 3), 3 * size, Math.ceil(size / 12)];
  const [pins, labels]: [RowPainter[], RowPainter[]] = [[], []];
  const screen = new Float64Array(3);
  for (const { text, position } of picture.annotations) {
    const point = new Vector3(...position).applyMatrix4(camera.toView);
    camera.project(point.x, point.y, point.z, screen, 0);
    const [x, y] = [Math.round(screen[0]!), Math.round(screen[1]!)];
    if (!(point.z < 0 && x >= 0 && y >= 0 && x < camera.width && y < camera.height)) continue;
    pins.push(
      patch([x - (thickness >> 1), y - stem, thickness, stem], () => PIN),
      patch([x - radius, y - radius, 2 * radius, 2 * radius], (across, down) =>
        Math.hypot(across + 0.5 - radius, down + 0.5 - radius) <= radius ? PIN : undefined,
      ),
    );
    if (labels.length === MAX_LABELS) continue;
    // Text with nothing to print, or a machine without fonts, leaves the pin alone.
    labels.push(await label(text, x, y - stem, size, camera).catch(() => () => {}));
  }
  return [...pins, ...labels];
}
