import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { invalid } from "../../lib/errors.ts";
import { MAX_WEBP_SIDE, openImage } from "../../lib/images/images.ts";
import { type Encoder, frameName } from "./encoder.ts";

/**
 * Animated WebP. sharp would hold all frames in memory at once and merge equal ones, so it encodes each
 * alone, and they are joined here: https://developers.google.com/speed/webp/docs/riff_container
 */

const [ANIMATED, HAS_ALPHA, NO_BLENDING] = [0x02, 0x10, 0x02];
/** The encoder uses one thread for a frame. Several go at once, up to Node's four threads and one 4K image. */
const [MAX_AT_ONCE, PIXELS_AT_ONCE] = [4, 3840 * 2160];

function littleEndian(value: number, bytes: number): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntLE(value, 0, bytes);
  return buffer;
}

/** All chunks here have an even length, so none needs padding. */
function chunk(tag: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(tag), littleEndian(body.length, 4), body]);
}

/** The chunks of a still that hold its pixels. */
function pixelChunks(still: Buffer): Buffer[] {
  const found: Buffer[] = [];
  for (let start = 12, end = 0; start < still.length; start = end) {
    end = start + 8 + 2 * Math.ceil(still.readUInt32LE(start + 4) / 2);
    if (["ALPH", "VP8 ", "VP8L"].includes(still.toString("latin1", start, start + 4)))
      found.push(still.subarray(start, end));
  }
  return found;
}

async function encodeStill(file: string): Promise<Buffer> {
  // More effort takes a third longer, for a file that is 8% smaller.
  return (await openImage(file)).webp({ quality: 90, effort: 2, smartSubsample: true }).toBuffer();
}

export const webp: Encoder = {
  async check({ width, height }) {
    if (Math.max(width, height) > MAX_WEBP_SIDE)
      throw invalid(`WebP has at most ${MAX_WEBP_SIDE} pixels a side.`);
  },

  async write({ width, height, fps, alpha }, { folder, total }, file) {
    const size = [littleEndian(width - 1, 3), littleEndian(height - 1, 3)];
    // Times are whole milliseconds, and their rounding must not add up.
    const timeOf = (index: number) => Math.round((1000 * index) / fps);
    const output = openSync(file, "w");
    let length = 0;
    const append = (bytes: Buffer) => {
      writeFileSync(output, bytes);
      length += bytes.length;
    };
    try {
      append(chunk("RIFF", Buffer.from("WEBP")));
      append(chunk("VP8X", littleEndian(ANIMATED | (alpha ? HAS_ALPHA : 0), 4), ...size));
      // A clear background, and an endless loop.
      append(chunk("ANIM", Buffer.alloc(6)));
      const atOnce = Math.min(MAX_AT_ONCE, Math.ceil(PIXELS_AT_ONCE / (width * height)));
      for (let start = 0; start < total; start += atOnce) {
        const indexes = Array.from({ length: Math.min(atOnce, total - start) }, (_, at) => start + at);
        const frames = indexes.map(async (index) => {
          const pixels = pixelChunks(await encodeStill(join(folder, frameName(index))));
          const duration = littleEndian(timeOf(index + 1) - timeOf(index), 3);
          return chunk("ANMF", Buffer.alloc(6), ...size, duration, Buffer.of(NO_BLENDING), ...pixels);
        });
        for (const frame of await Promise.all(frames)) append(frame);
      }
      writeSync(output, littleEndian(length - 8, 4), 0, 4, 4);
    } finally {
      closeSync(output);
    }
  },

  async measure(file) {
    const { width, height, pages = 1 } = await (await openImage(file)).metadata();
    return { width, height, frames: pages };
  },
};
