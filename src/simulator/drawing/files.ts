/** Writes pictures as their rows arrive, so that no size needs more memory than a band. */
import { createWriteStream } from "node:fs";
import { mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { crc32, createDeflate, deflateSync } from "node:zlib";
import { encodedAs, openImage } from "../../lib/images/images.ts";
import { LEVELS, STEPS } from "../../lib/images/srgb.ts";

export interface Pixels {
  width: number;
  height: number;
  channels: 3 | 4;
  dpi: number;
  /** Whole rows of linear RGBA, with the colour multiplied by alpha. A band is valid until the next is read. */
  bands: Iterable<Float32Array>;
}

function bigEndian(...numbers: number[]): Buffer {
  return Buffer.from(Uint32Array.from(numbers).buffer).swap32();
}

function pngChunk(type: string, ...content: Uint8Array[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...content]);
  return Buffer.concat([bigEndian(body.length - 4), body, bigEndian(crc32(body))]);
}

function pngRows(band: Float32Array, width: number, channels: number): Buffer {
  const bytes = Buffer.alloc((band.length / 4 / width) * (1 + width * channels));
  for (let from = 0, to = 0; from < band.length; ) {
    to++; // Each row starts with its filter, which is none.
    for (const end = from + 4 * width; from < end; from += 4) {
      const alpha = band[from + 3]!;
      const scale = alpha === 1 ? STEPS : alpha > 0 ? STEPS / alpha : 0;
      for (let channel = 0; channel < 3; channel++) {
        const step = band[from + channel]! * scale;
        bytes[to++] = step >= STEPS ? 255 : step > 0 ? LEVELS[(step + 0.5) | 0]! : 0;
      }
      if (channels === 4) bytes[to++] = alpha * 255 + 0.5;
    }
  }
  return bytes;
}

/** sharp takes only whole pictures, and takes longer to load than a small one takes to draw. */
function writePng(path: string, { width, height, channels, dpi, bands }: Pixels): Promise<void> {
  const perMetre = Math.round(dpi / 0.0254);
  return pipeline(
    function* () {
      for (const band of bands) yield pngRows(band, width, channels);
    },
    createDeflate({ level: 2, chunkSize: 1 << 18 }),
    async function* (compressed: AsyncIterable<Buffer>) {
      yield Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
      yield pngChunk("IHDR", bigEndian(width, height), Buffer.of(8, channels === 4 ? 6 : 2, 0, 0, 0));
      if (dpi > 0) yield pngChunk("pHYs", bigEndian(perMetre, perMetre), Buffer.of(1));
      for await (const data of compressed) yield pngChunk("IDAT", data);
      yield pngChunk("IEND");
    },
    createWriteStream(path),
  );
}

async function writeThroughPng(path: string, pixels: Pixels): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "vred-mcp-"));
  try {
    const png = join(folder, "picture.png");
    await writePng(png, pixels);
    await encodedAs(path, await openImage(png), pixels.dpi || undefined).toFile(path);
  } finally {
    await rm(folder, { recursive: true });
  }
}

const ints = (...numbers: number[]) => Buffer.from(Int32Array.from(numbers).buffer);
const floats = (...numbers: number[]) => Buffer.from(Float32Array.from(numbers).buffer);

function exrHeader(width: number, height: number, names: string[]): Buffer {
  const [FLOAT, ZIPS] = [2, 2];
  const window = ints(0, 0, width - 1, height - 1);
  const channels = names.flatMap((name) => [Buffer.from(`${name}\0`), ints(FLOAT, 0, 1, 1)]);
  const attributes: [string, string, Buffer][] = [
    ["channels", "chlist", Buffer.concat([...channels, Buffer.of(0)])],
    ["compression", "compression", Buffer.of(ZIPS)],
    ["dataWindow", "box2i", window],
    ["displayWindow", "box2i", window],
    ["lineOrder", "lineOrder", Buffer.of(0)],
    ["pixelAspectRatio", "float", floats(1)],
    ["screenWindowCenter", "v2f", floats(0, 0)],
    ["screenWindowWidth", "float", floats(1)],
  ];
  const encoded = attributes.flatMap(([name, type, value]) => [
    Buffer.from(`${name}\0${type}\0`),
    ints(value.length),
    value,
  ]);
  return Buffer.concat([ints(20000630, 2), ...encoded, Buffer.of(0)]);
}

/** One row, channel by channel. ZIPS deflates the differences of its even bytes and then its odd ones. */
function exrRow(row: Float32Array, names: string[]): Uint8Array {
  const width = row.length / 4;
  const planes = new Float32Array(width * names.length);
  names.forEach((name, plane) => {
    const channel = "RGBA".indexOf(name);
    for (let x = 0; x < width; x++) planes[plane * width + x] = row[4 * x + channel]!;
  });
  const raw = new Uint8Array(planes.buffer);
  const split = new Uint8Array(raw.length);
  for (let i = 0; i < raw.length; i++) split[(i >> 1) + (i & 1) * (raw.length / 2)] = raw[i]!;
  for (let i = raw.length - 1; i > 0; i--) split[i]! += 128 - split[i - 1]!;
  const packed = deflateSync(split, { level: 1 });
  return packed.length < raw.length ? packed : raw;
}

async function writeExr(path: string, { width, height, channels, bands }: Pixels): Promise<void> {
  const names = ["A", "B", "G", "R"].slice(-channels);
  const header = exrHeader(width, height, names);
  const offsets = new BigUint64Array(height);
  let [y, position] = [0, header.length + offsets.byteLength];
  const file = await open(path, "w");
  try {
    for (const band of bands) {
      const [start, blocks]: [number, Uint8Array[]] = [position, []];
      for (let from = 0; from < band.length; from += 4 * width, y++) {
        const data = exrRow(band.subarray(from, from + 4 * width), names);
        blocks.push(ints(y, data.length), data);
        offsets[y] = BigInt(position);
        position += 8 + data.length;
      }
      await file.writev(blocks, start);
    }
    await file.writev([header, offsets], 0);
  } finally {
    await file.close();
  }
}

export const WRITERS: Record<string, (path: string, pixels: Pixels) => Promise<void>> = {
  ".png": writePng,
  ".jpg": writeThroughPng,
  ".jpeg": writeThroughPng,
  ".tif": writeThroughPng,
  ".tiff": writeThroughPng,
  ".exr": writeExr,
};
