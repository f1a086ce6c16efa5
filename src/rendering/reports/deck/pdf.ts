import { appendFileSync, writeFileSync } from "node:fs";
import PDFDocument from "pdfkit";
import { fontsFor } from "./fonts.ts";
import { type Deck, LINE_HEIGHT, layOut, SLIDE, type Slide, type Text } from "./layout.ts";
import { linesOf, widthOf } from "./pdf-text.ts";

function textsOf({ master, title, texts }: Slide, index: number): Text[] {
  return [title, ...texts, ...(master.number ? [{ ...master.number, text: String(index + 1) }] : [])];
}

export async function writePdf(file: string, deck: Deck): Promise<void> {
  const { background, accent, logo } = deck.brand;
  const slides = layOut(deck);
  const fonts = await fontsFor(slides.flatMap(textsOf).map(({ text }) => text));
  const pdf = new PDFDocument({ autoFirstPage: false, displayTitle: true, info: { Title: deck.title } });
  const logoData = `data:image/png;base64,${logo?.png.toString("base64")}`;

  function write({ text, size, color, bold, align, x, y, w }: Text): void {
    const lines = text
      .split("\n")
      .flatMap((each) => linesOf(each, fonts[bold ? "bold" : "regular"], w / size));
    for (const [index, runs] of lines.entries()) {
      let left = align === "right" ? x + w - widthOf(runs) * size : x;
      for (const run of runs) {
        // With `features`, the run is shaped whole. Word by word, Arabic would come out in the wrong order.
        const options = { lineBreak: false, baseline: "alphabetic" as const, features: [] };
        // It takes an open font, which its types do not say.
        pdf
          .font(run.font as unknown as Buffer)
          .fontSize(size)
          .fillColor(color);
        pdf.text(run.text, left, y + size * (0.95 + index * LINE_HEIGHT), options);
        left += run.width * size;
      }
    }
  }
  function flush(): void {
    for (let chunk = pdf.read(); chunk; chunk = pdf.read()) appendFileSync(file, chunk);
  }

  writeFileSync(file, "");
  for (const [index, slide] of slides.entries()) {
    const { bar, logo: place } = slide.master;
    pdf.addPage({ size: [SLIDE.w, SLIDE.h], margin: 0 });
    pdf.outline.addItem(slide.title.text);
    pdf.rect(0, 0, SLIDE.w, SLIDE.h).fill(background).rect(bar.x, bar.y, bar.w, bar.h).fill(accent);
    if (place) pdf.image(logoData, place.x, place.y, { width: place.w, height: place.h });
    for (const { file, x, y, w, h } of slide.pictures) pdf.image(file, x, y, { width: w, height: h });
    textsOf(slide, index).forEach(write);
    flush();
  }
  pdf.end();
  for await (const chunk of pdf) appendFileSync(file, chunk);
}
