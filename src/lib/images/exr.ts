import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { FloatType } from "three";
import { EXRLoader } from "three/examples/jsm/loaders/EXRLoader.js";
import { LEVELS, STEPS } from "./srgb.ts";

/** Reads OpenEXR files, which sharp cannot, one block of lines at a time. */

const MAX_HEADER_BYTES = 2 ** 20;
const IS_TILED_OR_IN_PARTS = 0x1a00;
/** By the number of the compression: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA, DWAB. */
const LINES_IN_BLOCK = [1, 1, 1, 16, 32, 16, 32, 32, 32, 256];
const MIN_BAND_LINES = 16;

function readAt(handle: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, readSync(handle, bytes, 0, length, position));
}

function readHeader(handle: number) {
  const start = readAt(handle, 0, MAX_HEADER_BYTES);
  const values = new Map<string, Buffer>();
  let at = 8;
  while (start[at]) {
    const nameEnd = start.indexOf(0, at);
    const valueAt = start.indexOf(0, nameEnd + 1) + 5;
    const end = valueAt + start.readUInt32LE(valueAt - 4);
    values.set(start.toString("latin1", at, nameEnd), start.subarray(valueAt, end));
    at = end;
  }
  const [window, list, compression] = ["dataWindow", "channels", "compression"].map((name) =>
    values.get(name),
  );
  if (!window || !list || !compression) throw new Error("the EXR file has no complete header");
  const channels: string[] = [];
  for (let next = 0; list[next]; next = list.indexOf(0, next) + 17)
    channels.push(list.toString("latin1", next, list.indexOf(0, next)));
  const top = window.readInt32LE(4);
  return {
    bytes: start.subarray(0, at + 1),
    window,
    top,
    width: window.readInt32LE(8) - window.readInt32LE(0) + 1,
    height: window.readInt32LE(12) - top + 1,
    hasAlpha: channels.includes("A"),
    blockLines:
      start.readUInt32LE(4) & IS_TILED_OR_IN_PARTS ? undefined : LINES_IN_BLOCK[compression.readUInt8()],
  };
}

export function exrFacts(file: string): { width: number; height: number; hasAlpha: boolean } {
  const handle = openSync(file, "r");
  try {
    const { width, height, hasAlpha } = readHeader(handle);
    return { width, height, hasAlpha };
  } finally {
    closeSync(handle);
  }
}

/** Blocks are compressed one by one, so a few of them under a shortened header are a small EXR file. */
function* bandsOf(file: string): Generator<Buffer> {
  const handle = openSync(file, "r");
  try {
    const { bytes, window, top, height, blockLines } = readHeader(handle);
    if (!blockLines) return yield readFileSync(file);
    const offsets = readAt(handle, bytes.length, 8 * Math.ceil(height / blockLines));
    const bandLines = Math.max(blockLines, MIN_BAND_LINES);
    for (let line = 0; line < height; line += bandLines) {
      const lines = Math.min(bandLines, height - line);
      const blocks = Array.from({ length: Math.ceil(lines / blockLines) }, (_, index) => {
        const position = Number(offsets.readBigUInt64LE(8 * (line / blockLines + index)));
        return readAt(handle, position, 8 + readAt(handle, position, 8).readUInt32LE(4));
      });
      window.writeInt32LE(top + line, 4);
      window.writeInt32LE(top + line + lines - 1, 12);
      // The loader reads blocks in order, and skips their table.
      yield Buffer.concat([bytes, Buffer.alloc(8 * blocks.length), ...blocks]);
    }
  } finally {
    closeSync(handle);
  }
}

/** The picture as 8-bit sRGB with straight alpha, shrunk by a whole factor. What is brighter than white is clipped. */
export async function shrunkExr(file: string, longestSide: number) {
  const loader = new EXRLoader().setDataType(FloatType);
  const full = exrFacts(file);
  const factor = Math.ceil(Math.max(full.width, full.height) / longestSide);
  const [width, height] = [Math.ceil(full.width / factor), Math.ceil(full.height / factor)];
  const data = Buffer.alloc(4 * width * height);
  const sums = new Float64Array(4 * width);

  function writeRow(row: number): void {
    const lines = Math.min(factor, full.height - row * factor);
    for (let x = 0; x < width; x++) {
      const pixels = lines * Math.min(factor, full.width - x * factor);
      const cover = full.hasAlpha ? (sums[4 * x + 3] ?? 0) : pixels;
      const at = 4 * (row * width + x);
      for (let channel = 0; channel < 3; channel++) {
        const linear = Math.min(1, Math.max(0, (sums[4 * x + channel] ?? 0) / cover));
        data[at + channel] = LEVELS[Math.round(STEPS * linear)] ?? 0;
      }
      data[at + 3] = Math.round(255 * Math.min(1, cover / pixels));
    }
    sums.fill(0);
  }

  let y = 0;
  for (const band of bandsOf(file)) {
    const floats = loader.parse(new Uint8Array(band).buffer).data as Float32Array;
    // The loader gives the bottom line first.
    for (let line = floats.length / (4 * full.width) - 1; line >= 0; line--) {
      for (let x = 0, from = 4 * line * full.width; x < full.width; x++) {
        const to = 4 * Math.floor(x / factor);
        for (let at = to; at < to + 4; at++) sums[at] = (sums[at] ?? 0) + (floats[from++] ?? 0);
      }
      if (++y % factor === 0 || y === full.height) writeRow(Math.ceil(y / factor) - 1);
    }
    await setImmediate();
  }
  return { data, info: { width, height, channels: 4 as const } };
}
