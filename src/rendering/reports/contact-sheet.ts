import { MAX_PIXELS, openImage } from "../../lib/images/images.ts";
import { escapeMarkup } from "../../lib/markup.ts";
import { shortLabels, type Titled, titlesWithin } from "./short-labels.ts";

export interface Tile extends Titled {
  /** A file, or its bytes. */
  image: string | Buffer;
  caption: string;
  warning?: string;
}

/** More would be too small to judge. */
export const MAX_TILES = 36;

const GAP = 12;
const LABEL_HEIGHT = 44;

/** The widest tile that lets the grid fit a reply. */
function tileWidth(tiles: number, columns: number, aspect: number): number {
  const rows = Math.ceil(tiles / columns);
  const byHeight = ((MAX_PIXELS - GAP) / rows - GAP - LABEL_HEIGHT) * aspect;
  return Math.floor(Math.min(720, (MAX_PIXELS - GAP) / columns - GAP, byHeight));
}

/** A labelled grid. Its rows hold whole multiples of `perRow` tiles where that wastes little room. */
export async function contactSheet(all: Tile[], perRow: number, aspect: number): Promise<Buffer> {
  const tiles = all.slice(0, MAX_TILES);
  const score = (columns: number) => tileWidth(tiles.length, columns, aspect) * (columns % perRow ? 1 : 1.6);
  const columns = tiles.map((_, index) => index + 1).reduce((a, b) => (score(b) >= score(a) ? b : a));
  const pictureWidth = Math.max(1, tileWidth(tiles.length, columns, aspect));
  const height = Math.max(1, Math.floor(pictureWidth / aspect));
  const place = (index: number) => ({
    left: GAP + (index % columns) * (pictureWidth + GAP),
    top: GAP + Math.floor(index / columns) * (height + LABEL_HEIGHT + GAP),
  });

  // Bold letters are wider than their size suggests.
  const titles = titlesWithin(tiles, pictureWidth / 17).map(escapeMarkup);
  const details = shortLabels(
    tiles.map(({ caption, warning }) => (warning ? `${caption} · ${warning}` : caption)),
    pictureWidth / 13,
  ).map(escapeMarkup);
  const labels = tiles.map(({ warning }, index) => {
    const { left, top } = place(index);
    return `<text x="${left}" y="${top + height + 19}" font-size="15" font-weight="bold" fill="#f2f3f5">${titles[index]}</text>
<text x="${left}" y="${top + height + 37}" font-size="13" fill="${warning ? "#ffb454" : "#a9afb9"}">${details[index]}</text>`;
  });
  const sheetWidth = GAP + columns * (pictureWidth + GAP);
  const sheetHeight = place(tiles.length - 1).top + height + LABEL_HEIGHT + GAP;
  const backdrop = `<svg xmlns="http://www.w3.org/2000/svg" width="${sheetWidth}" height="${sheetHeight}" font-family="sans-serif">
<rect width="100%" height="100%" fill="#16181c"/>${labels.join("")}</svg>`;

  const pictures = [];
  for (const [index, { image }] of tiles.entries()) {
    const resized = (await openImage(image)).resize(pictureWidth, height, { fit: "contain" });
    const { data, info } = await resized.raw().toBuffer({ resolveWithObject: true });
    pictures.push({ input: data, raw: info, ...place(index) });
  }
  return (await openImage(Buffer.from(backdrop))).composite(pictures).jpeg({ quality: 88 }).toBuffer();
}
