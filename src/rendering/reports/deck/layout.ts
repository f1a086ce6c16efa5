import { printable } from "../../../lib/markup.ts";
import type { Brand } from "../brand.ts";
import type { Copies } from "../copies.ts";
import { shortLabels, type Titled, textWidth, titlesWithin } from "../short-labels.ts";

/** Where everything goes on a deck's slides, in points. PowerPoint and PDF both draw from this. */

export const SLIDE = { w: 960, h: 540 };
export const LINE_HEIGHT = 1.25;

export interface Box {
  x: number;
  y: number;
  w: number;
  h: number;
}

export interface Text extends Box {
  text: string;
  size: number;
  color: string;
  bold?: boolean;
  align?: "right";
}

/** What a kind of slide always has. */
export interface Master {
  name: string;
  title: Box;
  bar: Box;
  logo?: Box;
  number?: Omit<Text, "text">;
}

export interface Slide {
  master: Master;
  title: Text;
  texts: Text[];
  pictures: (Box & { file: string; description: string })[];
  speakerNotes?: string;
}

export interface Figure extends Titled {
  copies: Copies;
  aspect: number;
  caption: string;
  /** Longer text, which stands beside the picture. */
  body?: string;
  /** Why the picture cannot be trusted. */
  warning?: string;
  speakerNotes?: string;
}

export interface Deck {
  title: string;
  /** Lines under the title. */
  facts: string[];
  brand: Brand;
  figures: Figure[];
}

const STAGE = { x: 88, y: 26, w: 784, h: 441 };
const GAP = 14;
const TILE_LABELS = 28;

export function longDate(): string {
  return new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
}

/** The largest box of this shape inside another. `across` runs from 0 at the left to 1 at the right. */
function contained(box: Box, aspect: number, across = 0.5): Box {
  const w = Math.min(box.w, box.h * aspect);
  return { x: box.x + (box.w - w) * across, y: box.y + (box.h - w / aspect) / 2, w, h: w / aspect };
}

/** Text at the given size, or as much smaller as its box needs. */
function fitted(box: Box, given: string, style: Omit<Text, keyof Box | "text">): Text {
  const paragraphs = given.split(/\r?\n/).map(printable);
  const widths = paragraphs.map(textWidth);
  const lines = (size: number) => widths.reduce((sum, w) => sum + Math.ceil((w * size) / box.w || 1), 0);
  let { size } = style;
  while (size > 2 && lines(size) * size * LINE_HEIGHT > box.h) size -= 0.5;
  return { ...box, ...style, size, text: paragraphs.join("\n") };
}

function mastersOf({ logo, muted }: Brand): Record<"cover" | "content", Master> {
  return {
    cover: {
      name: "Cover",
      title: { x: 48, y: 176, w: 290, h: 130 },
      bar: { x: 48, y: 156, w: 44, h: 4 },
      logo: logo && contained({ x: 48, y: 44, w: 160, h: 44 }, logo.aspect, 0),
    },
    content: {
      name: "Picture",
      title: { x: 100, y: 476, w: 660, h: 24 },
      bar: { x: STAGE.x, y: 479, w: 3, h: 35 },
      logo: logo && contained({ x: 776, y: 483, w: 96, h: 28 }, logo.aspect, 1),
      number: { x: 888, y: 500, w: 44, h: 16, size: 10, color: muted, align: "right" },
    },
  };
}

function placed(figure: Figure, box: Box, size: keyof Copies, across?: number): Slide["pictures"][number] {
  const description = `${figure.title}, ${figure.caption}`;
  return { ...contained(box, figure.aspect, across), file: figure.copies[size], description };
}

function grid(figures: Figure[], perSlide: number, brand: Brand): Pick<Slide, "pictures" | "texts"> {
  const aspect = figures[0]?.aspect ?? 1;
  const shapes = Array.from({ length: Math.min(perSlide, 5) }, (_, index) => {
    const [columns, rows] = [index + 1, Math.ceil(perSlide / (index + 1))];
    const w = (STAGE.w + GAP) / columns - GAP;
    const h = Math.min(w / aspect, (STAGE.h + GAP) / rows - GAP - TILE_LABELS);
    return { columns, rows, w, h };
  });
  const { columns, rows, w, h } = shapes.reduce((best, shape) => (shape.h > best.h ? shape : best));
  const top = STAGE.y + (STAGE.h + GAP - rows * (h + TILE_LABELS + GAP)) / 2;
  const titles = titlesWithin(figures, w / 9);
  const captions = shortLabels(
    figures.map(({ caption }) => caption),
    w / 9,
  );
  const tiles = figures.map((figure, index) => {
    const x = STAGE.x + (index % columns) * (w + GAP);
    const y = top + Math.floor(index / columns) * (h + TILE_LABELS + GAP);
    const line = (offset: number) => ({ x, y: y + h + offset, w, h: 12 });
    const caption = `${figure.warning ? "Not verified: " : ""}${captions[index]}`;
    return {
      picture: placed(figure, { x, y, w, h }, columns > 2 ? "small" : "large", 0),
      texts: [
        fitted(line(4), titles[index] ?? "", { size: 9, bold: true, color: brand.text }),
        fitted(line(16), caption, { size: 9, color: figure.warning ? brand.warning : brand.muted }),
      ],
    };
  });
  return { pictures: tiles.map(({ picture }) => picture), texts: tiles.flatMap(({ texts }) => texts) };
}

/** A cover, an overview, and a slide for each picture. */
export function layOut({ title, facts, brand, figures }: Deck): Slide[] {
  const { cover, content } = mastersOf(brand);
  const heading = { bold: true, color: brand.text };
  const captioned = (name: string, caption: string, rest: Pick<Slide, "pictures" | "texts">): Slide => ({
    ...rest,
    master: content,
    title: fitted(content.title, name, { ...heading, size: 18 }),
    texts: [
      fitted({ ...content.title, y: 500, h: 16 }, caption, { size: 12, color: brand.muted }),
      ...rest.texts,
    ],
  });

  const hero = figures.find(({ warning }) => !warning);
  const opening: Slide = {
    master: cover,
    title: fitted(cover.title, title, { ...heading, size: 34 }),
    texts: [fitted({ ...cover.title, y: 322, h: 70 }, facts.join("\n"), { size: 13, color: brand.muted })],
    pictures: hero ? [placed(hero, { x: 360, y: 0, w: 600, h: SLIDE.h }, "large", 1)] : [],
  };

  const perSlide = Math.min(figures.length, figures.length > 48 ? 20 : 12);
  const overviews = Array.from({ length: figures.length > 1 ? Math.ceil(figures.length / perSlide) : 0 });
  const overview = overviews.map((_, index) => {
    const shown = figures.slice(index * perSlide, (index + 1) * perSlide);
    const firstSlide = 2 + overviews.length + index * perSlide;
    const range = `Slides ${firstSlide} to ${firstSlide + shown.length - 1}`;
    return captioned("Overview", range, grid(shown, perSlide, brand));
  });

  const single = figures.map((figure) => {
    const { body, warning, speakerNotes } = figure;
    const picture = placed(figure, body ? { ...STAGE, w: 540 } : STAGE, "large");
    const beside = { x: 652, y: picture.y, w: 260, h: STAGE.y + STAGE.h - picture.y };
    const below = { ...content.title, y: 517, w: 772, h: 20 };
    const texts = [
      ...(body ? [fitted(beside, body, { size: 15, color: brand.text })] : []),
      ...(warning ? [fitted(below, warning, { size: 10, color: brand.warning })] : []),
    ];
    return { ...captioned(figure.title, figure.caption, { pictures: [picture], texts }), speakerNotes };
  });
  return [opening, ...overview, ...single];
}
