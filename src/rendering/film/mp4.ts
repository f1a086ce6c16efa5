import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { failureOutput } from "../../lib/commands.ts";
import { invalid, systemCode, ToolError } from "../../lib/errors.ts";
import { type Encoder, FRAME_PATTERN } from "./encoder.ts";

/** H.264 through FFmpeg, in the pixel format and colour space that every player takes. */

const CODEC = [
  ...["-vf", "scale=out_color_matrix=bt709,format=yuv420p", "-c:v", "libx264", "-crf", "18"],
  ...["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"],
];

async function ffmpeg(purpose: string, args: string[], cwd?: string): Promise<string> {
  try {
    return (await promisify(execFile)("ffmpeg", ["-nostdin", "-v", "error", ...args], { cwd })).stdout;
  } catch (error) {
    const otherwise = 'or ask for format "webp", which needs nothing.';
    if (systemCode(error) === "ENOENT") {
      const message = `MP4 needs FFmpeg on the server's PATH. Install it and restart the server, ${otherwise}`;
      throw new ToolError("UNSUPPORTED_OPERATION", message);
    }
    throw new ToolError(
      "UNSUPPORTED_OPERATION",
      `FFmpeg could not ${purpose}: ${failureOutput(error)}. Mend that, ${otherwise}`,
    );
  }
}

export const mp4: Encoder = {
  async check({ width, height, alpha }) {
    if (alpha) throw invalid('MP4 has no transparency. Leave out alpha, or ask for format "webp".');
    if (width % 2 || height % 2)
      throw invalid(
        `MP4 needs an even width and height, such as ${width + (width % 2)} × ${height + (height % 2)}.`,
      );
    const trial = ["-f", "lavfi", "-i", `color=size=${width}x${height}`, "-frames:v", "1"];
    await ffmpeg(`encode H.264 at ${width} × ${height}`, [...trial, ...CODEC, "-f", "null", "-"]);
  },

  async write({ fps }, { folder, total }, file) {
    // It runs in the folder, since it would read a % in the path as part of the pattern.
    const input = ["-framerate", `${fps}`, "-i", FRAME_PATTERN, "-frames:v", `${total}`];
    const output = ["-movflags", "+faststart", "-f", "mp4", "-y", `file:${file}`];
    await ffmpeg("write the film", [...input, ...CODEC, ...output], folder);
  },

  /** FFmpeg ends a film at a frame that it cannot read, and reports no failure. */
  async measure(file) {
    const listing = await ffmpeg("read the film", ["-i", `file:${file}`, "-f", "framecrc", "-"]);
    const [, width, height] = /^#dimensions 0: (\d+)x(\d+)/m.exec(listing) ?? [];
    return { width: Number(width), height: Number(height), frames: listing.match(/^0,/gm)?.length ?? 0 };
  },
};
