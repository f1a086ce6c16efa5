import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { unzipSync, Zip, ZipDeflate, ZipPassThrough } from "fflate";
import pptxgenjs from "pptxgenjs";
import { unique } from "../../../lib/lists.ts";
import { printable } from "../../../lib/markup.ts";
import { type Box, type Deck, layOut, SLIDE, type Text } from "./layout.ts";

// Its types describe a CommonJS module, whose class would lie one `default` deeper.
const Presentation = pptxgenjs as unknown as typeof pptxgenjs.default;

const POINTS_PER_INCH = 72;
const FONT = "Arial";
const STARTS_RIGHT_TO_LEFT = /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}]/u;

function inches({ x, y, w, h }: Box): Box {
  return { x: x / POINTS_PER_INCH, y: y / POINTS_PER_INCH, w: w / POINTS_PER_INCH, h: h / POINTS_PER_INCH };
}

function frame(box: Box) {
  return { ...inches(box), margin: 0, valign: "top", align: "left" } as const;
}

function paragraphs({ text, size, color, bold }: Text) {
  return text.split("\n").map((line) => ({
    text: line,
    options: { fontSize: size, color, bold, breakLine: true, rtlMode: STARTS_RIGHT_TO_LEFT.test(line) },
  }));
}

/** The library keeps all media in memory, so it gets each picture's path in place of its bytes. */
async function withoutPictures(deck: Deck): Promise<Uint8Array> {
  const { background, accent, logo, text } = deck.brand;
  const slides = layOut(deck);
  const pptx = new Presentation();
  pptx.defineLayout({ name: "Wide", width: SLIDE.w / POINTS_PER_INCH, height: SLIDE.h / POINTS_PER_INCH });
  Object.assign(pptx, { layout: "Wide", title: slides[0]?.title.text, author: "", company: "", subject: "" });
  pptx.theme = { headFontFace: FONT, bodyFontFace: FONT };
  const logoData = `image/png;base64,${logo?.png.toString("base64")}`;
  for (const master of unique(slides.map((slide) => slide.master))) {
    const { number } = master;
    const title = { name: "title", type: "title", color: text, ...frame(master.title) } as const;
    pptx.defineSlideMaster({
      title: master.name,
      background: { color: background },
      slideNumber: number && { ...frame(number), align: "right", fontSize: number.size, color: number.color },
      objects: [
        { rect: { ...inches(master.bar), fill: { color: accent } } },
        { placeholder: { options: title, text: "" } },
        ...(master.logo ? [{ image: { ...inches(master.logo), data: logoData, altText: "Logo" } }] : []),
      ],
    });
  }
  for (const { master, title, texts, pictures, speakerNotes } of slides) {
    const slide = pptx.addSlide({ masterName: master.name });
    slide.addText(paragraphs(title), { placeholder: "title" });
    for (const picture of pictures) {
      const data = `image/jpeg;base64,${Buffer.from(picture.file).toString("base64")}`;
      slide.addImage({ ...inches(picture), data, altText: printable(picture.description) });
    }
    for (const each of texts) slide.addText(paragraphs(each), frame(each));
    if (speakerNotes) slide.addNotes(printable(speakerNotes));
  }
  return (await pptx.write({ outputType: "uint8array" })) as Uint8Array;
}

export async function writePptx(file: string, deck: Deck): Promise<void> {
  writeFileSync(file, "");
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    appendFileSync(file, chunk);
  });
  for (const [name, content] of Object.entries(unzipSync(await withoutPictures(deck)))) {
    if (name.endsWith("/")) continue;
    const isPicture = name.endsWith(".jpeg");
    const entry = isPicture ? new ZipPassThrough(name) : new ZipDeflate(name);
    zip.add(entry);
    entry.push(isPicture ? readFileSync(Buffer.from(content).toString()) : content, true);
  }
  zip.end();
}
