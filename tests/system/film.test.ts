import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mp4 } from "../../src/rendering/film/mp4.ts";
import { connect, studio, tempFolder } from "../support/studio.ts";

const FILM = { width: 160, height: 90, fps: 12 };

test("an MP4 has every frame, and a damaged frame is noticed", async () => {
  const { vred, agent } = await studio();
  const output = tempFolder();
  const without = await connect({
    env: { ...vred.env, PATH: tempFolder(), VRED_ALLOWED_OUTPUT_DIR: output },
  });
  const { message } = await without.fail("render_film", { ...FILM, format: "mp4" });
  expect([message, readdirSync(output)]).toEqual([expect.stringContaining("needs FFmpeg"), []]);

  const film = await agent.call("render_film", { ...FILM, seconds: 1, path: "100% spin.mp4" });
  expect([film.verified, film.frames, existsSync(film.path)]).toEqual([true, 12, true]);
  const entries = ["-count_frames", "-show_entries", "stream=codec_name,pix_fmt,nb_read_frames,duration"];
  const { streams } = JSON.parse(
    `${execFileSync("ffprobe", ["-v", "error", ...entries, "-of", "json", film.path])}`,
  );
  expect(streams).toMatchObject([
    { codec_name: "h264", pix_fmt: "yuv420p", nb_read_frames: "12", duration: "1.000000" },
  ]);

  writeFileSync(join(film.frames_folder, "00007.png"), "");
  const short = join(output, "short.mp4");
  const found = await mp4.write(FILM, { folder: film.frames_folder, total: 12 }, short).then(
    () => mp4.measure(short),
    () => ({ frames: 0 }),
  );
  expect(found.frames).toBeLessThan(12);
});
