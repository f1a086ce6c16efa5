import { join } from "node:path";
import sharp from "sharp";
import { connect, startVred, tempFolder } from "../tests/support/processes.ts";
import { against, completed, figure, GOAL_HEADER, peakMiB, printTable } from "./measure.ts";

const MAX_MIB = 300;
const UHD = { width: 3840, height: 2160 };
const UHD_8K = { width: 7680, height: 4320 };

/** The simulator's own pictures compress far better than a render's, which has grain. */
async function grainyPicture(size: typeof UHD) {
  const file = join(tempFolder(), "grain.png");
  const noise = { type: "gaussian", mean: 128, sigma: 1 } as const;
  const grain = await sharp({ create: { width: 3840, height: 270, channels: 3, background: "#888", noise } })
    .png()
    .toBuffer();
  await sharp({ create: { ...size, channels: 3, background: "#888" } })
    .composite([{ input: grain, tile: true }])
    .removeAlpha()
    .linear(3, -256)
    .png({ compressionLevel: 1 })
    .toFile(file);
  return file;
}

async function memoryRow(name: string, images: number, args: typeof UHD & { format?: string }) {
  const vred = await startVred();
  if (args.format !== "exr") {
    const picture = JSON.stringify(await grainyPicture(args));
    await vred.py(
      `vrMovieExport.createSnapshotFast = lambda path: __import__("shutil").copy(${picture}, path)`,
    );
  }
  const agent = await connect({ env: vred.env, elicit: () => true });
  const shots = Array.from({ length: images }, (_, index) => ({ viewpoint: "Hero", file: `shot ${index}` }));
  await completed(agent, "stage_variant_review", { shots, ...args });
  const mib = peakMiB(agent.pid);
  await Promise.all([agent.client.close(), vred.stop()]);
  return against(`The server's peak memory for ${name}`, `${figure(mib)} MiB`, mib, MAX_MIB, " MiB");
}

export async function images() {
  const cases = [
    ["six JPEGs at 8K", 6, { ...UHD_8K, format: "jpg" }],
    ["200 PNGs at 4K", 200, UHD],
    ["one EXR at 8K", 1, { ...UHD_8K, format: "exr" }],
  ] as const;
  const rows = [];
  for (const [name, count, args] of cases) rows.push(await memoryRow(name, count, args));
  printTable("Large reviews", GOAL_HEADER, rows);
}
