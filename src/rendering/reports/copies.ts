import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { asJpeg } from "../../lib/images/images.ts";

/** Two JPEG files of a picture. Reports read these one at a time, so each original is decoded only once. */
export interface Copies {
  large: string;
  small: string;
}

const SMALL_SIDE = 520;

/** `copy` makes the files, which last until `use` ends. */
export async function withCopies<T>(
  longestSide: number,
  use: (copy: (image: string | Buffer) => Promise<Copies>) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "vred-mcp-copies-"));
  let made = 0;
  try {
    return await use(async (image) => {
      const stem = join(folder, String(made++));
      const copies = { large: `${stem}.jpg`, small: `${stem}-small.jpg` };
      writeFileSync(copies.large, await asJpeg(image, longestSide));
      writeFileSync(copies.small, await asJpeg(copies.large, SMALL_SIDE, 80));
      return copies;
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
