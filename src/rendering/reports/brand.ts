import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Settings } from "../../config/settings.ts";
import { invalid, messageOf } from "../../lib/errors.ts";
import { openImage } from "../../lib/images/images.ts";

/** A studio's look for its pages and decks. Colours are `#RRGGBB`. */
export interface Brand {
  background: string;
  accent: string;
  text: string;
  muted: string;
  warning: string;
  logo?: { png: Buffer; aspect: number };
}

const ON_DARK = { text: "#F2F3F5", muted: "#B0B6C0", warning: "#FFB454" };
const ON_LIGHT = { text: "#14161A", muted: "#555C66", warning: "#9A4A00" };

function isDark(color: string): boolean {
  const [red = 0, green = 0, blue = 0] = Buffer.from(color.slice(1), "hex");
  return 0.299 * red + 0.587 * green + 0.114 * blue < 140;
}

async function readLogo(file: string): Promise<Brand["logo"]> {
  try {
    const image = (await openImage(readFileSync(file))).rotate().resize(800, 240, { fit: "inside" });
    const { data, info } = await image.png().toBuffer({ resolveWithObject: true });
    return { png: data, aspect: info.width / info.height };
  } catch (error) {
    throw invalid(`VRED_BRAND_LOGO must be a PNG, JPEG or SVG file, and ${file} is not: ${messageOf(error)}`);
  }
}

export async function loadBrand(settings: Settings): Promise<Brand> {
  const { VRED_BRAND_BACKGROUND: background, VRED_BRAND_COLOR: accent, VRED_BRAND_LOGO: logo } = settings;
  return {
    background,
    accent,
    ...(isDark(background) ? ON_DARK : ON_LIGHT),
    logo: logo ? await readLogo(resolve(settings.VRED_MCP_HOME, logo)) : undefined,
  };
}
