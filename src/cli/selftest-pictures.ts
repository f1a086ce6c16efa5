import { openImage } from "../lib/images/images.ts";
import { type Facts, factsOf, inspect } from "../lib/images/inspection.ts";
import type { Pair, Screenshot } from "../vred/topics/selftest.ts";
import type { Finding } from "./report.ts";

// Above the noise of ray tracing and of JPEG.
const LEVELS_APART = 40;
const PIXELS_OFF = 3;

const decode = (image: string) => Buffer.from(image, "base64");
const describe = ({ format, width, height }: Facts) => `${format}, ${width} x ${height}`;

async function judged(
  name: string,
  judge: () => Promise<[holds: boolean, detail: string]>,
): Promise<Finding> {
  const [holds, detail] = await judge().catch(() => [false, "the image cannot be read"] as const);
  return { name, status: holds ? "passed" : "failed", detail };
}

/** Its size is not judged: a scaled display makes it differ from the window's. */
export function judgeScreenshot({ image, width, height }: Screenshot): Promise<Finding> {
  return judged("A screenshot shows something", async () => {
    const { blank, ...facts } = await inspect(decode(image));
    const found = `${describe(facts)}, of a window of ${width} x ${height}`;
    return [!blank, blank ? `one colour only; ${found}` : found];
  });
}

async function middleColumn(image: string): Promise<Buffer> {
  const picture = await openImage(decode(image));
  const { width, height } = await picture.metadata();
  const column = { left: Math.floor(width / 2), top: 0, width: 1, height };
  return picture.extract(column).removeAlpha().toColourspace("srgb").raw().toBuffer();
}

function judgeHeight(name: string, pair: Pair): Promise<Finding> {
  return judged(name, async () => {
    const [shown, hidden] = await Promise.all([middleColumn(pair.shown), middleColumn(pair.hidden)]);
    const rows = new Set<number>();
    for (const [index, level] of shown.entries()) {
      if (Math.abs(level - (hidden[index] ?? 0)) > LEVELS_APART) rows.add(Math.floor(index / 3));
    }
    const wanted = Math.round((pair.share * shown.length) / 3);
    return [Math.abs(rows.size - wanted) <= PIXELS_OFF, `the box is ${rows.size} pixels high, for ${wanted}`];
  });
}

export async function judgePictures({
  perspective,
  orthographic,
}: Record<string, Pair | undefined>): Promise<Finding[]> {
  if (!perspective || !orthographic)
    return [{ name: "Measuring pictures", status: "not_run", detail: "none were taken" }];
  return Promise.all([
    judged("A snapshot has the size asked for", async () => {
      const facts = await factsOf(decode(perspective.shown));
      return [facts.width === perspective.width && facts.height === perspective.height, describe(facts)];
    }),
    judgeHeight("A vertical field of view spans the snapshot's height", perspective),
    judgeHeight("The orthographic size is the view's full height", orthographic),
  ]);
}
